import { toText, type Value } from "../../expression-lang/index.ts";
import type { Json } from "../../utils/json.ts";
import { hideDigits } from "../../engine/call/private-digits.ts";
import type { CallState } from "../../engine/call/state.ts";
import { appendEntry, EMPTY_LOG, entriesOf, type Entry } from "../../engine/call/trace.ts";

/** A run of digits, as entered on the keypad or read out in groups. */
const NUMBER = /\d(?:[ -]?\d)*/g;
/** The fields of an entry that can quote a value. */
const QUOTING = ["text", "digits", "value", "arguments", "message", "question", "label", "detail"] as const;

const bare = (number: string): string => number.replace(/\D/g, "");

/** Filters a trace in order, redacting what was said, entered on the keypad or set while recording was paused. */
export class Unrecorded {
  /** Variables whose value was set during a pause. */
  readonly variables = new Set<string>();
  readonly #numbers = new Set<string>();
  #paused = false;
  #keyed = "";

  /** The redacted entry, or undefined if it must be dropped. */
  pass(entry: Entry): Entry | undefined {
    this.#paused ||= entry.unrecorded === true;
    if (!this.#paused) return entry;
    // Keypad keys come one at a time, and together make one number.
    if (entry.type !== "keys") this.#keyed = "";
    if (entry.unrecorded && this.#withhold(entry)) return undefined;
    const redacted: Record<string, unknown> = { ...entry };
    for (const key of QUOTING)
      if (redacted[key] !== undefined) redacted[key] = this.mask(redacted[key] as Json);
    // A reason quotes variables, and a hand-off note is written from the whole conversation.
    delete redacted.why;
    delete redacted.note;
    if (entry.type === "variable") {
      const wasWithheld = entry.leg === 0 ? this.variables.delete(entry.name) : true;
      redacted.previous = wasWithheld ? null : this.mask(entry.previous);
    }
    return redacted as unknown as Entry;
  }

  /** Records the entry's numbers for masking. Returns false for entries that only show the call's path. */
  #withhold(entry: Entry): boolean {
    if (entry.type === "keys") {
      // Replace the partial number with the longer one.
      this.#numbers.delete(/\d*$/.exec(this.#keyed)?.[0] ?? "");
      this.#remember((this.#keyed += entry.digits));
    }
    if (entry.type === "said" && entry.who !== "agent") this.#remember(entry.text);
    if (entry.type === "variable") {
      if (entry.leg === 0) this.variables.add(entry.name);
      this.#remember(toText(entry.value));
    }
    return !["step", "exit", "agent", "leg", "ended"].includes(entry.type);
  }

  #remember(text: string): void {
    for (const number of (text.match(NUMBER) ?? []).map(bare)) this.#numbers.add(number);
  }

  /** Masks numbers from a pause wherever they recur, as when the agent reads one out. */
  mask<T extends Json>(value: T): T {
    return hideDigits(value, [...this.#numbers]);
  }
}

/** A finished call as its log and its after-call skills may see it. */
export function recordedPart(state: CallState): { state: CallState; withheld: string[] } {
  const { context } = state;
  const unrecorded = new Unrecorded();
  const log = entriesOf(context.log)
    .flatMap((entry) => unrecorded.pass(entry) ?? [])
    .reduce(appendEntry, EMPTY_LOG);
  const variables = Object.entries(context.leg.variables).flatMap(([name, value]): [string, Value][] =>
    unrecorded.variables.has(name) ? [] : [[name, unrecorded.mask(value)]],
  );
  const leg = { ...context.leg, variables: Object.fromEntries(variables), sees: { from: 0 } };
  return { state: { ...state, context: { ...context, log, leg } }, withheld: [...unrecorded.variables] };
}
