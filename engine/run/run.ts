import {
  createActor,
  type AnyActorScope,
  type AnyEventObject,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type StateValue,
} from "xstate";
import type { Program } from "../machine/program.ts";
import { dueAt } from "../machine/receive.ts";
import type { Input } from "../call/request.ts";
import type { CallContext, CallSetup, CallState } from "../call/state.ts";
import { entriesOf, type Entry } from "../call/trace.ts";

interface Idle {
  snapshot: AnyMachineSnapshot;
  scope: AnyActorScope;
  /** By state, without a context. XState takes time in proportion to the number of steps to work one out. */
  resolved: Map<string, AnyMachineSnapshot>;
}

const idles = new WeakMap<AnyStateMachine, Idle>();

/** A scope in which nothing is carried out. XState's `transition` helper makes one each time, which costs more than the step. */
function idleOf({ machine }: Program): Idle {
  let idle = idles.get(machine);
  if (!idle) {
    const self = createActor(machine);
    const skip = (): void => {};
    const effects = { logger: skip, defer: skip, emit: skip, stopChild: skip, actionExecutor: skip };
    idle = {
      resolved: new Map(),
      snapshot: self.getSnapshot(),
      scope: { self, system: self.system, id: "", sessionId: "", ...effects },
    };
    idles.set(machine, idle);
  }
  return idle;
}

/** No state's key holds a hash. */
function keyOf(value: StateValue): string {
  return typeof value === "string" ? value : `#${JSON.stringify(value)}`;
}

function send(program: Program, from: AnyMachineSnapshot, event: AnyEventObject): CallState {
  const { scope, resolved } = idleOf(program);
  const snapshot = program.machine.transition(from, event, scope) as AnyMachineSnapshot;
  const value = snapshot.value as StateValue;
  const key = keyOf(value);
  if (!resolved.has(key) && snapshot.status === "active") resolved.set(key, { ...snapshot, context: {} });
  return { value, context: snapshot.context as CallContext };
}

function snapshotOf(program: Program, { value, context }: CallState): AnyMachineSnapshot {
  const { resolved } = idleOf(program);
  const key = keyOf(value);
  let snapshot = resolved.get(key);
  if (!snapshot)
    resolved.set(
      key,
      (snapshot = program.machine.resolveState({ value, context: {} }) as AnyMachineSnapshot),
    );
  return { ...snapshot, context };
}

/** A call at its first wait. */
export function startCall(program: Program, setup: CallSetup): CallState {
  return send(program, idleOf(program).snapshot, { type: "begin", setup });
}

/** The call after one input, and after any timers that were due by then. `state` itself never changes. */
export function advance(program: Program, state: CallState, input: Input): CallState {
  let current = state;
  while ((nextDeadline(program, current) ?? Infinity) <= input.at) {
    current = send(program, snapshotOf(program, current), { type: "timer", written: input.written });
  }
  return isOver(current) ? current : send(program, snapshotOf(program, current), { type: "input", input });
}

/** When to send a `time` input if nothing else has happened, in milliseconds since the call began. */
export function nextDeadline(program: Program, state: CallState): number | undefined {
  return dueAt(program.plan, state.context);
}

export function isOver(state: CallState): boolean {
  return state.context.request === null;
}

export function traceOf(state: CallState, from = 0): Entry[] {
  return entriesOf(state.context.log, from);
}
