import { END_REASONS, type Entry } from "./trace.ts";

const CARRIED = { nothing: "nothing", summary: "a summary", everything: "the whole conversation" } as const;

/** One entry of a trace as a line of plain text. */
export function describeEntry(entry: Entry): string {
  switch (entry.type) {
    case "step":
      return `${entry.resumed ? "Back at" : "At"} ${entry.name}`;
    case "exit":
      return `Took ${entry.label}${entry.why ? ` because ${entry.why}` : ""}`;
    case "said":
      return `${entry.name}: ${entry.text}${entry.interrupted ? " (cut short)" : ""}`;
    case "keys":
      return `Pressed ${entry.digits}`;
    case "variable":
      return `${entry.name} is now ${JSON.stringify(entry.value)}`;
    case "tool":
      return `Called ${entry.name} with ${JSON.stringify(entry.arguments)}`;
    case "result":
      return `${entry.name} answered: ${entry.message}`;
    case "outside":
      return `${entry.question} ${entry.label}`;
    case "agent":
      if (!entry.handOff) return `${entry.name} takes the call`;
      return `Transferred to ${entry.name}, carrying over ${CARRIED[entry.carryOver ?? "summary"]}`;
    case "leg":
      return `The caller is on hold while ${entry.to} is briefed`;
    case "ended":
      return `${entry.leg === 0 ? "Call" : "Briefing"} ended (${entry.reason}): ${END_REASONS[entry.reason]}.${entry.detail ? ` ${entry.detail}` : ""}`;
    case "note":
      return entry.text;
  }
}

/** Milliseconds into a call, as a clock shows them: `1:05`. */
export function callClock(at: number): string {
  const seconds = Math.floor(at / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
