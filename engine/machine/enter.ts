import { endLeg, type Move } from "../call/move.ts";
import { entriesOf, logLength } from "../call/trace.ts";
import { CALL_LIMITS } from "../document/limits.ts";
import { flowOfStep } from "../document/lookup.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { stepName } from "../kinds/catalog.ts";
import { subflowOf } from "../kinds/traits.ts";
import type { CallEvent } from "./events.ts";
import { enterRunningPhase } from "./phases.ts";

// The entry actions of steps, phases and endings.

/** The events that bring the call back to a step that it was in before. */
const RESUMING: readonly CallEvent["type"][] = ["return", "goBack", "returnToAgent"];

/** Hands over the values that were waiting for the call to leave its step. */
function applyDeferred(call: Call): void {
  for (const [name, value] of Object.entries(call.leg.deferred)) call.setVariable(name, value);
  call.leg.deferred = {};
}

/** Logs the exit that led here, and leaves any subflows that it led out of. */
function arrive(call: Call, to: string): void {
  const { leg, plan } = call;
  if (!leg.leaving) return;
  const { step, exit, label, why, by } = leg.leaving;
  leg.leaving = undefined;
  call.log({ type: "exit", exit, label, to, why, by }, leg, step);
  const flow = flowOfStep(call.project, to);
  const caller = leg.subflows.findLastIndex((id) => subflowOf(plan.ctx, plan.step(id)) === flow);
  leg.subflows = leg.subflows.slice(0, caller + 1);
}

export function enterStep(call: Call, event: CallEvent, id: string): undefined {
  const { leg, context } = call;
  arrive(call, id);
  applyDeferred(call);
  context.by = undefined;
  leg.previousStep = leg.step;
  leg.step = id;
  leg.cooling = leg.cooling.flatMap((entry) => (entry.left > 1 ? [{ ...entry, left: entry.left - 1 }] : []));
  const name = stepName(call.projectContext.catalog, call.plan.step(id));
  call.log({ type: "step", name, resumed: RESUMING.includes(event.type) || undefined });
  const loop = endlessLoop(call);
  if (!loop) return;
  // A loop in a briefing ends only that leg, and the caller's starts its own count.
  context.unwaited = { steps: 0, from: logLength(context.log) };
  leg.pending = endLeg("endless_loop", `These steps loop without waiting for anyone: ${loop.join(", ")}.`);
}

export function enterPhase(call: Call, event: CallEvent, phase: string): Move {
  const { leg } = call;
  const { pending } = leg;
  leg.frames = [{ phase, data: "data" in event ? event.data : undefined }];
  leg.pending = null;
  // XState enters a step's first phase even when the step's own entry has stopped the call.
  return pending ?? enterRunningPhase(call, "arrival" in event ? event.arrival : undefined);
}

export function enterEnding(call: Call): undefined {
  applyDeferred(call);
  Object.assign(call.leg, { frames: [], speech: [], pending: null });
  Object.assign(call.context, { request: null, deferredInput: undefined });
}

/** The names of the steps in a loop that has gone on too long without listening to anyone. */
function endlessLoop({ context }: Call): string[] | undefined {
  const steps = context.unwaited.steps + 1;
  context.unwaited = { steps, from: context.unwaited.from };
  // Looking only when the count doubles keeps a long straight run linear.
  if (steps < CALL_LIMITS.unwaitedVisits || (steps & (steps - 1)) !== 0) return undefined;
  const visits = new Map<string | null, { name: string; count: number }>();
  for (const entry of entriesOf(context.log, context.unwaited.from)) {
    if (entry.type === "step")
      visits.set(entry.step, { name: entry.name, count: (visits.get(entry.step)?.count ?? 0) + 1 });
  }
  const repeated = [...visits.values()].filter(({ count }) => count > 1);
  return repeated.some(({ count }) => count > CALL_LIMITS.unwaitedVisits)
    ? repeated.map(({ name }) => name)
    : undefined;
}
