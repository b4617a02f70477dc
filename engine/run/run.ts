import { initialTransition, transition, type SnapshotFrom } from "xstate";
import type { Input } from "../call/request.ts";
import type { CallSetup, CallState } from "../call/state.ts";
import { entriesOf, type Entry } from "../call/trace.ts";
import type { CallEvent } from "../machine/events.ts";
import type { CallMachine } from "../machine/implementations.ts";
import type { Program } from "../machine/program.ts";
import { dueAt } from "../machine/timers.ts";

function send(machine: CallMachine, from: SnapshotFrom<CallMachine>, event: CallEvent): CallState {
  const [{ value, context }] = transition(machine, from, event);
  return { value, context };
}

/** Starts a call and runs it to its first request. */
export function startCall({ machine }: Program, setup: CallSetup): CallState {
  return send(machine, initialTransition(machine)[0], { type: "begin", setup });
}

/** The call after one input, and after any timers that were due by then. `state` itself never changes. */
export function advance({ machine }: Program, state: CallState, input: Input): CallState {
  return isOver(state) ? state : send(machine, machine.resolveState(state), input);
}

/** When to send a `time` input if nothing else has happened, in milliseconds since the call began. */
export function nextDeadline({ plan }: Pick<Program, "plan">, state: CallState): number | undefined {
  return dueAt(plan, state.context);
}

export function isOver(state: CallState): boolean {
  return state.context.request === null;
}

export function traceOf(state: CallState, from = 0): Entry[] {
  return entriesOf(state.context.log, from);
}
