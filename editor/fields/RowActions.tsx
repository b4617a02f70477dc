import { ArrowDown, ArrowUp, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../ui/IconButton.tsx";

/** An edit of a list, with the verb for its undo label and the row to focus afterwards. */
export type ChangeRows<T> = (
  verb: string,
  update: (rows: readonly T[]) => readonly T[],
  focus: number,
) => void;

interface Props<T> {
  /** As in "Delete update 2". */
  name: string;
  index: number;
  count: number;
  onChange: ChangeRows<T>;
}

export function RowActions<T>({ name, index, count, onChange }: Props<T>): ReactElement {
  const move = (to: number): void =>
    onChange(
      "Move",
      (rows) => rows.toSpliced(index, 1).toSpliced(to, 0, ...rows.slice(index, index + 1)),
      to,
    );
  const remove = (): void => onChange("Delete", (rows) => rows.toSpliced(index, 1), Math.max(0, index - 1));
  return (
    <div className="row-actions">
      {count > 1 && (
        <>
          <IconButton
            size="small"
            label={`Move ${name} up`}
            icon={<ArrowUp />}
            disabled={index === 0}
            onClick={() => move(index - 1)}
          />
          <IconButton
            size="small"
            label={`Move ${name} down`}
            icon={<ArrowDown />}
            disabled={index === count - 1}
            onClick={() => move(index + 1)}
          />
        </>
      )}
      <IconButton size="small" label={`Delete ${name}`} icon={<Trash2 />} onClick={remove} />
    </div>
  );
}
