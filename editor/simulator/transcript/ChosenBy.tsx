import { Pencil } from "lucide-react";
import type { ReactElement } from "react";
import { rewindTo } from "../../run/store.ts";
import { SOURCES } from "../wording.ts";
import type { Row } from "./rows.ts";

/** Who gave the answer behind a row. A click goes back to the question, to answer it differently. */
export function ChosenBy({ row: { snapshot, position } }: { row: Row }): ReactElement | null {
  const { input, asked, state } = snapshot;
  if (!input?.by) return null;
  const sampled = asked?.type === "outside" && asked.automatic;
  const previewed = input.by === "default" && state.context.setup.mode === "preview" && !sampled;
  return (
    <button
      type="button"
      className="call-tag"
      data-by={input.by}
      title="Answer differently"
      onClick={() => rewindTo(position - 1)}
    >
      <span className="visually-hidden">Change: </span>
      {previewed ? "Quick preview" : SOURCES[input.by]}
      <Pencil size={10} />
    </button>
  );
}
