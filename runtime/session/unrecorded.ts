import { toText, type Value } from "../../expression-lang/index.ts";
import type { Json } from "../../utils/json.ts";
import { hideDigits } from "../../engine/call/private-digits.ts";
import type { CallState } from "../../engine/call/state.ts";
import { appendEntry, EMPTY_LOG, entriesOf, type Entry } from "../../engine/call/trace.ts";

/** Digits as they are keyed, or read out in groups. */
const NUMBER = /\d(?:[ -]?\d)*/g;
/** The fields of an entry in which a value can come back. */
const QUOTING = ["text", "digits", "value", "arguments", "message", "question", "label", "detail"] as const;

const bare = (number: string): string => number.replace(/\D/g, "");

/** Reads a trace in order, and takes out what was said, keyed or set while recording was paused. */
export class Unrecorded {
  /** Variables whose value was set during a pause. */
  readonly variables = new Set<string>();
  readonly #numbers = new Set<string>();
  #paused = false;
  #keyed = "";

  /** The entry as it may be kept, if at all. */
  pass(entry: Entry): Entry | undefined {
    this.#paused ||= entry.unrecorded === true;
    if (!this.#paused) return entry;
    // Keys come one at a time, and together make one number.
    if (entry.type !== "keys") this.#keyed = "";
    if (entry.unrecorded && this.#withhold(entry)) return undefined;
    const kept: Record<string, unknown> = { ...entry };
    for (const key of QUOTING) if (kept[key] !== undefined) kept[key] = this.mask(kept[key] as Json);
    // A reason quotes variables, and a hand-off note is written from the whole conversation.
    delete kept.why;
    delete kept.note;
    if (entry.type === "variable") {
      const wasWithheld = entry.leg === 0 ? this.variables.delete(entry.name) : true;
      kept.previous = wasWithheld ? null : this.mask(entry.previous);
    }
    return kept as unknown as Entry;
  }

  /** Whether the entry is more than the path that the call took. */
  #withhold(entry: Entry): boolean {
    if (entry.type === "keys") {
      // A number that grows replaces its beginning.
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

  /** Hides a number from a pause wherever it comes back, as when the agent reads it out. */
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
