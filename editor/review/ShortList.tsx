import { useState, type ReactElement, type ReactNode } from "react";
import { Button } from "../ui/Button.tsx";

const PAGE = 40;

interface Props<T> {
  label: string;
  items: readonly T[];
  /** Renders one keyed list item. */
  children: (item: T, index: number) => ReactNode;
}

/** A paginated list, as it may have thousands of items. */
export function ShortList<T>({ label, items, children }: Props<T>): ReactElement {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <ul className="review-list" aria-label={label}>
        {items.slice(0, shown).map(children)}
      </ul>
      {items.length > shown && (
        <Button size="small" variant="ghost" onClick={() => setShown(shown + 2 * PAGE)}>
          Show more ({items.length - shown} left)
        </Button>
      )}
    </>
  );
}
