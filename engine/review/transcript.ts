import { describeEntry } from "../call/describe.ts";
import { toolWords, withInputs } from "../call/tool-words.ts";
import { END_REASONS, type Entry } from "../call/trace.ts";

/** One line of a call, as a reviewer reads it. */
export interface TranscriptLine {
  type: "step" | "agent" | "person" | "event" | "ended";
  text: string;
  speaker?: string;
  step: string | null;
  /** It is part of a briefing, which the caller does not hear. */
  private: boolean;
}

/** Describes an entry without the log's codes and JSON. */
function eventWords(entry: Entry): string {
  switch (entry.type) {
    case "ended":
      return `${END_REASONS[entry.reason]}. ${entry.detail ?? ""}`.trim();
    case "tool":
      return `Used ${toolWords(entry.name)}${withInputs(entry.arguments)}`;
    case "result":
      return describeEntry({ ...entry, name: toolWords(entry.name) });
    case "exit":
      return describeEntry({ ...entry, label: `“${entry.label}”` });
    default:
      return describeEntry(entry);
  }
}

export function transcriptLine(entry: Entry): TranscriptLine {
  const location = { step: entry.step, private: entry.leg > 0 };
  if (entry.type === "step") return { type: "step", text: entry.name, ...location };
  if (entry.type === "said")
    return {
      type: entry.who === "agent" ? "agent" : "person",
      speaker: entry.name,
      text: entry.text,
      ...location,
    };
  const type = entry.type === "ended" ? "ended" : entry.type === "keys" ? "person" : "event";
  return { type, text: eventWords(entry), ...location };
}

/** False for an exit that involved no decision. */
export function isWorthReading(entry: Entry): boolean {
  return entry.type !== "exit" || entry.why !== undefined;
}

export function transcriptOf(trace: readonly Entry[]): TranscriptLine[] {
  return trace.filter(isWorthReading).map(transcriptLine);
}
