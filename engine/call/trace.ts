import type { Json } from "../../utils/json.ts";
import type { Value } from "../../expression-lang/index.ts";
import type { CarryOver } from "../document/project.ts";
import type { Party, Source } from "./request.ts";

export const END_REASONS = {
  user_hangup: "The caller hung up",
  agent_hangup: "The agent hung up",
  call_transfer: "The call was transferred",
  transfer_bridged: "The caller was put through",
  transfer_cancelled: "The transfer was cancelled",
  destination_hangup: "The destination hung up",
  briefing_timeout: "The briefing ran out of time",
  inactivity: "Nobody spoke",
  max_duration_reached: "The call reached its longest duration",
  voicemail_reached: "Voicemail answered",
  dial_busy: "The line was busy",
  dial_no_answer: "Nobody answered",
  dial_failed: "The transfer failed",
  invalid_destination: "The number could not be dialled",
  transfer_declined: "The transfer was declined",
  handoff_failed: "The hand-off failed",
  step_failed: "A step failed",
  dead_end: "The flow had nowhere to go",
  endless_loop: "The flow looped without waiting",
} as const;

export type EndReason = keyof typeof END_REASONS;

export type Event =
  /** `resumed` is a return to a step that the call was in before. */
  | { type: "step"; name: string; resumed?: boolean }
  /** `exit` belongs to the entry's step, and is null for a move without a link. `why` completes "because ...". */
  | { type: "exit"; exit: string | null; label: string; to: string | null; why?: string; by?: Source }
  | {
      type: "said";
      who: "agent" | Party;
      name: string;
      text: string;
      placeholder?: boolean;
      interrupted?: boolean;
      by?: Source;
    }
  | { type: "keys"; who: Party; digits: string; by?: Source }
  | { type: "variable"; name: string; value: Value; previous: Value; by?: Source }
  | { type: "tool"; name: string; arguments: Json; by?: Source }
  | { type: "result"; name: string; outcome: string; message: string }
  | { type: "outside"; service: string; question: string; outcome: string; label: string; by?: Source }
  | { type: "agent"; agent: string; name: string; handOff: boolean; carryOver?: CarryOver; note?: string }
  | { type: "leg"; to: string }
  | { type: "ended"; reason: EndReason; detail?: string }
  /**
   * The engine's codes: `unset-variable`, `rule-failed`, `dead-end`, `returned`, `silence`, `model-failed`,
   * `wrong-channel`, `no-agent`, `agent-left`, `bad-value`, `language`, `recording`. Kinds add their own.
   */
  | { type: "note"; code: string; text: string; variable?: string; forModel?: boolean };

export type Entry = Event & {
  /** Milliseconds since the call began. */
  at: number;
  /** 0 is the caller's leg; each briefing has the next number. */
  leg: number;
  step: string | null;
  /** It happened while recording was paused. */
  unrecorded?: boolean;
};

const CHUNK = 32;

/** A call's append-only log. It is immutable, and chunked so that an append does not copy every entry. */
export interface Log {
  full: readonly (readonly Entry[])[];
  tail: readonly Entry[];
}

export const EMPTY_LOG: Log = { full: [], tail: [] };

export function appendEntry(log: Log, entry: Entry): Log {
  if (log.tail.length < CHUNK) return { full: log.full, tail: [...log.tail, entry] };
  return { full: [...log.full, log.tail], tail: [entry] };
}

export function logLength(log: Log): number {
  return log.full.length * CHUNK + log.tail.length;
}

/** The entries from position `from` on. */
export function entriesOf(log: Log, from = 0): Entry[] {
  const skipped = Math.min(Math.floor(from / CHUNK), log.full.length);
  return ([] as Entry[]).concat(...log.full.slice(skipped), log.tail).slice(from - skipped * CHUNK);
}
