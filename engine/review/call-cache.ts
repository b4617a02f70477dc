import { canonicalJson } from "../../utils/json.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import type { Input } from "../call/request.ts";
import type { CallSetup, CallState } from "../call/state.ts";
import type { Program } from "../machine/program.ts";
import * as run from "../run/run.ts";

// Memoized `startCall` and `advance`. The engine is pure and test calls share long prefixes, so each prefix runs
// once.

/** The limit for each program. Further states are not cached. */
const MOST_STATES = 20_000;

interface TransitionCache {
  /** By the state before, if any, and then by the input or the set-up. */
  after: Map<CallState | undefined, Map<string, CallState>>;
  size: number;
}

const caches = new WeakCache<Program, TransitionCache>();

function cached(
  program: Program,
  from: CallState | undefined,
  key: string,
  play: () => CallState,
): CallState {
  const cache = caches.get(program, () => ({ after: new Map(), size: 0 }));
  const known = cache.after.get(from)?.get(key);
  if (known) return known;
  const state = play();
  if (cache.size++ < MOST_STATES)
    cache.after.set(from, (cache.after.get(from) ?? new Map<string, CallState>()).set(key, state));
  return state;
}

// A script does not keep the order of a set-up's fields, so its key is canonical.
export function startCall(program: Program, setup: CallSetup): CallState {
  return cached(program, undefined, canonicalJson(setup), () => run.startCall(program, setup));
}

export function advance(program: Program, state: CallState, input: Input): CallState {
  return cached(program, state, JSON.stringify(input), () => run.advance(program, state, input));
}

/** Caches a call that ran elsewhere. `states` holds its first state, then the state after each input. */
export function cacheCall(program: Program, inputs: readonly Input[], states: readonly CallState[]): void {
  const [first, ...later] = states as [CallState, ...CallState[]];
  let at = cached(program, undefined, canonicalJson(first.context.setup), () => first);
  for (const [index, input] of inputs.entries())
    at = cached(program, at, JSON.stringify(input), () => later[index] as CallState);
}
