import type { Entry } from "../../../engine/call/trace.ts";
import type { Snapshot } from "../../run/snapshots.ts";
import { seconds, showValue } from "../wording.ts";

/** An answer that leaves no entry of its own in the trace. */
export type Aside = Pick<Entry, "at" | "leg" | "unrecorded"> &
  ({ type: "decided" | "waited"; text: string } | { type: "written"; text: string; placeholder: boolean });

export interface Row {
  key: string;
  entry: Entry | Aside;
  snapshot: Snapshot;
  /** The snapshot's position in its branch. */
  position: number;
}

/** A stretch of the call: the caller's leg alone, or a briefing with the caller on hold beside it. */
export interface Stretch {
  leg: number;
  /** Who is being briefed. */
  name: string;
  rows: Row[];
  onHold: Row[];
}

function asideFor({ input, asked, entries }: Snapshot, { state: { context } }: Snapshot): Aside | undefined {
  if (!input || !asked) return undefined;
  const place = { at: input.at, leg: context.leg.id, unrecorded: !context.recording };
  if (input.type === "time")
    return { ...place, type: "waited", text: `${seconds(input.at - context.now)} went by` };
  if (input.type !== "answer" || input.answer.error !== undefined) return undefined;
  const { text, values, choice, tool } = input.answer;
  if (asked.type === "write")
    return { ...place, type: "written", text: text ?? asked.placeholder, placeholder: text === undefined };
  if (asked.type === "choice" && choice === undefined && tool === undefined)
    return {
      ...place,
      type: "decided",
      text: asked.choices.length > 0 ? "No worded exit applied" : "No tool was used",
    };
  if (asked.type !== "extract") return undefined;
  if (asked.expression !== undefined) {
    const given = values?.answer ?? null;
    return {
      ...place,
      type: "decided",
      text: `${asked.wanted[0]?.description} ${given === null ? "No answer" : showValue(given)}`,
    };
  }
  return entries.some((entry) => entry.type === "variable" && entry.by)
    ? undefined
    : { ...place, type: "decided", text: "Nothing new was extracted" };
}

/** Whether an entry is redundant with the steps around it. */
function isRoutine(entry: Entry): boolean {
  if (entry.type === "agent") return !entry.handOff && entry.agent === entry.step;
  return (
    entry.type === "exit" && !entry.why && !entry.by && (entry.label === "Next" || entry.label === "Briefing")
  );
}

/** The last `limit` rows up to a snapshot. It reads no further back than that, however long the call. */
export function lastRows(
  snapshots: readonly Snapshot[],
  at: number,
  limit: number,
): { rows: Row[]; more: boolean } {
  const rows: Row[] = [];
  for (let position = at; position >= 0; position--) {
    const snapshot = snapshots[position] as Snapshot;
    const aside = position > 0 ? asideFor(snapshot, snapshots[position - 1] as Snapshot) : undefined;
    const told = snapshot.entries.filter((entry) => !isRoutine(entry));
    const entries = aside ? [aside, ...told] : told;
    for (let index = entries.length - 1; index >= 0; index--) {
      if (rows.length === limit) return { rows: rows.toReversed(), more: true };
      const row = { key: `${position}.${index}`, entry: entries[index] as Row["entry"], snapshot, position };
      const later = rows.at(-1)?.entry;
      // Merge consecutive keypad keys into one entry.
      if (
        row.entry.type === "keys" &&
        later?.type === "keys" &&
        later.leg === row.entry.leg &&
        later.by === row.entry.by
      )
        rows[rows.length - 1] = { ...row, entry: { ...row.entry, digits: row.entry.digits + later.digits } };
      else rows.push(row);
    }
  }
  return { rows: rows.toReversed(), more: false };
}

export function stretchesOf(rows: readonly Row[]): Stretch[] {
  const stretches: Stretch[] = [];
  let briefing = false;
  for (const row of rows) {
    const { entry, snapshot } = row;
    let stretch = stretches.at(-1);
    if (stretch && briefing && entry.leg === 0) {
      stretch.onHold.push(row);
      continue;
    }
    if (stretch?.leg !== entry.leg) {
      const { leg } = snapshot.state.context;
      const name = entry.type === "leg" ? entry.to : leg.id === entry.leg ? leg.partyName : "the destination";
      stretch = { leg: entry.leg, name, rows: [], onHold: [] };
      stretches.push(stretch);
    }
    // The lanes' own headings say that a briefing has begun.
    if (entry.type !== "leg") stretch.rows.push(row);
    briefing = entry.leg > 0 && entry.type !== "ended";
  }
  return stretches;
}
