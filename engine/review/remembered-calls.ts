import { canonicalJson } from "../../utils/json.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import type { Input } from "../call/request.ts";
import type { CallSetup, CallState } from "../call/state.ts";
import type { Program } from "../machine/program.ts";
import * as run from "../run/run.ts";

// Test calls mostly begin alike, and the engine is pure, so what they share is run once.

/** For each program. Past this, calls are run without being remembered. */
const MOST_STATES = 20_000;

interface Memory {
  /** By the state before, if any, and then by the input or the set-up. */
  after: Map<CallState | undefined, Map<string, CallState>>;
  size: number;
}

const memories = new WeakCache<Program, Memory>();

function remembered(
  program: Program,
  from: CallState | undefined,
  key: string,
  play: () => CallState,
): CallState {
  const memory = memories.get(program, () => ({ after: new Map(), size: 0 }));
  const known = memory.after.get(from)?.get(key);
  if (known) return known;
  const state = play();
  if (memory.size++ < MOST_STATES)
    memory.after.set(from, (memory.after.get(from) ?? new Map<string, CallState>()).set(key, state));
  return state;
}

// A script does not keep the order of a set-up's fields, so its key is canonical.
export function startCall(program: Program, setup: CallSetup): CallState {
  return remembered(program, undefined, canonicalJson(setup), () => run.startCall(program, setup));
}

export function advance(program: Program, state: CallState, input: Input): CallState {
  return remembered(program, state, JSON.stringify(input), () => run.advance(program, state, input));
}

/** Takes note of a call that has run elsewhere. `states` has its first state, and then the one after each input. */
export function remember(program: Program, inputs: readonly Input[], states: readonly CallState[]): void {
  const [first, ...later] = states as [CallState, ...CallState[]];
  let at = remembered(program, undefined, canonicalJson(first.context.setup), () => first);
  for (const [index, input] of inputs.entries())
    at = remembered(program, at, JSON.stringify(input), () => later[index] as CallState);
}
