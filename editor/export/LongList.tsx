import { useState, type ReactElement } from "react";
import { Button } from "../ui/Button.tsx";

interface LongListProps<Row> {
  label: string;
  rows: readonly Row[];
  /** How many rows show at first. */
  first: number;
  children: (row: Row) => ReactElement;
}

const MORE = 100;

/** A paginated list, so that thousands of rows stay cheap. */
export function LongList<Row>({ label, rows, first, children }: LongListProps<Row>): ReactElement {
  const [shown, setShown] = useState(first);
  const left = rows.length - shown;
  return (
    <>
      <ul aria-label={label}>
        {rows.slice(0, shown).map((row, index) => (
          <li key={index}>{children(row)}</li>
        ))}
      </ul>
      {left > 0 && (
        <Button className="export-more" variant="ghost" size="small" onClick={() => setShown(shown + MORE)}>
          Show {Math.min(left, MORE)} more
        </Button>
      )}
    </>
  );
}
