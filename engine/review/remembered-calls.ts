import type { Program } from "../run/program.ts";
import type { Input } from "../run/request.ts";
import * as run from "../run/run.ts";
import type { CallSetup, CallState } from "../run/state.ts";

// Test calls mostly begin alike, and the engine is pure, so what they share is run once.

/** For each program. Past this, calls are run without being remembered. */
const MOST_STATES = 20_000;

interface Memory {
  /** By the state before, if any, and then by the input or the set-up. */
  after: Map<CallState | undefined, Map<string, CallState>>;
  size: number;
  /** Where inputs led in calls that ran elsewhere. Each of these objects belongs to one place in one call. */
  known: WeakMap<Input, CallState>;
}

const memories = new WeakMap<Program, Memory>();

function memoryOf(program: Program): Memory {
  let memory = memories.get(program);
  if (!memory) memories.set(program, (memory = { after: new Map(), size: 0, known: new WeakMap() }));
  return memory;
}

export function remember(program: Program, input: Input, after: CallState): void {
  memoryOf(program).known.set(input, after);
}

function remembered(
  program: Program,
  from: CallState | undefined,
  cause: object,
  play: () => CallState,
): CallState {
  const memory = memoryOf(program);
  const key = JSON.stringify(cause);
  const known = memory.after.get(from)?.get(key);
  if (known) return known;
  const state = play();
  if (memory.size++ < MOST_STATES)
    memory.after.set(from, (memory.after.get(from) ?? new Map<string, CallState>()).set(key, state));
  return state;
}

export function startCall(program: Program, setup: CallSetup): CallState {
  return remembered(program, undefined, setup, () => run.startCall(program, setup));
}

export function advance(program: Program, state: CallState, input: Input): CallState {
  return (
    memoryOf(program).known.get(input) ??
    remembered(program, state, input, () => run.advance(program, state, input))
  );
}
