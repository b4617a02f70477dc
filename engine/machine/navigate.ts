import { endLeg, goTo, type Move } from "../call/move.ts";
import type { Bookmark, CallContext, Leg, Wait } from "../call/state.ts";
import { CALL_LIMITS } from "../document/limits.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { stepName } from "../kinds/catalog.ts";
import type { Exit } from "../kinds/kind.ts";
import type { CallEvent, ExitEvent, Progress } from "./events.ts";
import { isConversing } from "./phases.ts";

// The bookkeeping of each way out of a step. Where it leads is the statechart's business.

function nameOfStep(call: Call): string {
  return stepName(call.projectContext.catalog, call.plan.step(call.leg.step ?? ""));
}

/** A condition may have any id, such as "done", and is never an outcome. */
export function outcomeExit({ plan, leg }: Call, id: string): Exit | undefined {
  const { exits } = plan.vertex(leg.step ?? "");
  return exits.find((exit) => exit.id === id && exit.type !== "rule" && exit.type !== "words");
}

/** `judged` means that the model or the reviewer chose it. */
export function leave(call: Call, how: Omit<NonNullable<Leg["leaving"]>, "by">, judged: boolean): undefined {
  call.leg.leaving = { ...how, by: judged ? call.by : undefined };
}

/** Follows a link. It may be the fallback of the outcome that the step came to. */
export function followLink(call: Call, event: ExitEvent, exit: string, label: string): undefined {
  if (event.failure && event.message) call.note("failed", event.message, { forModel: true });
  const why = event.exit === exit ? event.why : `the outcome was ${outcomeExit(call, event.exit)?.label}`;
  leave(call, { step: call.leg.step, exit, label, why }, false);
}

function bookmark(leg: Leg): Bookmark {
  return { step: leg.step ?? "", subflows: leg.subflows, conversing: isConversing(leg) };
}

/** Makes this step the one that a failure returns to. */
export function markWait({ leg, context }: Call): void {
  const wait: Wait = { ...bookmark(leg), interruptions: leg.interruptions };
  if (!context.recording && !wait.conversing) wait.onceRecorded = onTheRecord(leg.lastWaited);
  leg.lastWaited = wait;
}

function onTheRecord(wait: Wait | null): Wait | null {
  return wait?.onceRecorded === undefined ? wait : wait.onceRecorded;
}

/** Where a failure returns to. */
export function lastWait({ leg, recording }: CallContext): Wait | null {
  return recording ? onTheRecord(leg.lastWaited) : leg.lastWaited;
}

export function restoreWait({ leg, context }: Call): undefined {
  const { interruptions, subflows } = lastWait(context) as Wait;
  // The resumed step looks at its exits only after something new is said.
  Object.assign(leg, { interruptions, subflows, spokeEarly: false, earlyKeys: "" });
}

export function beginInterruption(call: Call, id: string, why: string): undefined {
  const { leg } = call;
  const { coolDown = 0, goBack = [], goBackWhenDone } = call.plan.step(id).anywhere ?? {};
  if (goBackWhenDone || goBack.length > 0)
    leg.interruptions = [...leg.interruptions.filter(({ by }) => by !== id), { by: id, back: bookmark(leg) }];
  // Entering the step itself takes one off.
  if (coolDown > 0) leg.cooling = [...leg.cooling, { step: id, left: coolDown + 1 }];
  leave(call, { step: leg.step, exit: null, label: "From anywhere", why }, true);
}

export function endInterruption(
  call: Call,
  { by, exit, why }: Extract<CallEvent, { type: "goBack" }>,
): undefined {
  const { leg } = call;
  const index = leg.interruptions.findLastIndex((interruption) => interruption.by === by);
  leg.subflows = leg.interruptions[index]?.back.subflows ?? [];
  leg.interruptions = leg.interruptions.slice(0, index);
  leave(call, { step: leg.step, exit, label: "Go back", why }, exit !== null);
}

export function nestedTooDeep(call: Call): Move {
  const detail = `Subflows nest more than ${CALL_LIMITS.subflowDepth} deep at ${nameOfStep(call)}.`;
  return endLeg("endless_loop", detail);
}

/** A failure with no link returns to the agent, if there is a step to return to. */
export function failUnlinked(call: Call, { failure, message = "The step failed." }: ExitEvent): Progress {
  if (!lastWait(call.context) || call.agentHasLeft) return endLeg(failure ?? "step_failed", message);
  call.note("returned", message, { forModel: true });
  return { type: "returnToAgent" };
}

/** With no link to follow, the agent stays on the line as it would in a real runtime. */
export function deadEnd(call: Call, exitId: string): Progress {
  if (call.agentHasLeft) return endLeg("call_transfer");
  const returning = call.leg.interruptions.findLast(({ by }) => call.plan.step(by).anywhere?.goBackWhenDone);
  if (returning) return { type: "goBack", by: returning.by, exit: null, why: "the interruption was over" };
  const [name, exit] = [nameOfStep(call), outcomeExit(call, exitId)];
  const text = exit ? `The exit "${exit.label}" of ${name} is not linked.` : `${name} has no way on.`;
  call.note("dead-end", text);
  if (!call.agent) return endLeg("dead_end", text);
  return goTo(call.leg.agentSpokeLast ? "listening" : "speaking");
}
