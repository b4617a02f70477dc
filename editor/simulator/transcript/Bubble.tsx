import { Grid3x3, Pencil } from "lucide-react";
import { useState, type ReactElement } from "react";
import { callClock } from "../../../engine/call/describe.ts";
import { reword } from "../../run/store.ts";
import { ChosenBy } from "./ChosenBy.tsx";
import type { Row } from "./rows.ts";
import { Wording } from "./Wording.tsx";

type Spoken = Extract<Row["entry"], { type: "said" | "keys" | "written" }>;

export function Bubble({ row, entry }: { row: Row; entry: Spoken }): ReactElement {
  const [editing, setEditing] = useState(false);
  const { snapshot, position } = row;
  const { asked, input } = snapshot;
  const agent = entry.type === "written" || entry.who === "agent";
  const placeholder = entry.type !== "keys" && entry.placeholder === true;
  const editable =
    agent &&
    input?.type === "answer" &&
    asked !== undefined &&
    "prompt" in asked &&
    asked.prompt !== undefined;
  const name = entry.type === "said" ? entry.name : entry.type === "keys" ? "Keypad" : "Written, not spoken";
  const text = entry.type === "keys" ? entry.digits : entry.text;
  const done = (words: string | undefined): void => {
    setEditing(false);
    if (words !== undefined) reword(position, words);
  };
  return (
    <div className="speech" data-side={agent ? "agent" : "person"}>
      <div className="speech-meta">
        <strong className="truncate">{name}</strong>
        <time>{callClock(entry.at)}</time>
        {entry.type === "said" && entry.interrupted && <span className="call-tag">Cut short</span>}
        {editable ? (
          <button type="button" className="call-tag" data-by={input.by} onClick={() => setEditing(true)}>
            <span className="visually-hidden">Edit: </span>
            {placeholder ? "Placeholder" : input.by === "model" ? "Real model" : "Your words"}
            <Pencil size={10} />
          </button>
        ) : (
          placeholder && <span className="call-tag">Placeholder</span>
        )}
        {!agent && input?.by !== "reviewer" && <ChosenBy row={row} />}
      </div>
      {editing ? (
        <Wording text={placeholder ? "" : text} onDone={done} />
      ) : (
        <p
          className="bubble"
          dir="auto"
          data-placeholder={placeholder || undefined}
          data-direction={(!agent && /^\(.*\)$/.test(text)) || undefined}
          data-keys={entry.type === "keys" || undefined}
        >
          {entry.type === "keys" && <Grid3x3 size={13} />}
          {text}
        </p>
      )}
    </div>
  );
}
