import type { JsonObject } from "../../utils/json.ts";
import { CALL_LIMITS } from "../document/limits.ts";
import { flowOfStep } from "../document/lookup.ts";
import type { Step } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import { exitTarget } from "../kinds/exits.ts";
import type { Exit } from "../kinds/kind.ts";
import { routes, subflowOf } from "../kinds/traits.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { endLeg, type Finish, type Move } from "../kinds/behaviour/move.ts";
import { targetsIn, type Bookmark, type Wait } from "../call/state.ts";

// How a call leaves a step. Each way ends in a signal, on which the machine changes state.

export interface Arrival {
  /** How a step that the call has been in before picks up. */
  resume?: "reply" | "again" | "returned";
  handed?: JsonObject;
}

export type Signal =
  | { to: "exit"; exit: string; arrival: Arrival }
  | { to: "step"; step: string; arrival: Arrival }
  | { to: "transfer"; reason: string }
  | { to: "end" };

function currentStep(call: Call): Step {
  return call.plan.step(call.leg.step ?? "");
}

/** Leaves subflows until the call is in the flow that holds `step`. */
function unwindTo(call: Call, step: string): void {
  const { leg, plan } = call;
  const flow = flowOfStep(call.project, step);
  leg.subflows = leg.subflows.slice(
    0,
    leg.subflows.findLastIndex((id) => subflowOf(call.projectContext, plan.step(id)) === flow) + 1,
  );
}

export function take(call: Call, move: Extract<Move, { do: "take" }>): Signal | Move {
  const { step, exits } = call.plan.vertex(move.from ?? call.leg.step ?? "");
  const exit = exits.find(({ id }) => id === move.exit);
  const target =
    exit && !exit.never ? exitTarget(call.projectContext, step, exit, targetsIn(call.setup)) : undefined;
  if (!exit || !target) return deadEnd(call, exit);
  const judged = exit.type === "words" || exit.type === "tool";
  const entry = {
    exit: exit.id,
    label: exit.label,
    to: target.id,
    why: move.why,
    by: judged ? call.by : undefined,
  };
  call.log({ type: "exit", ...entry }, call.leg, step.id);
  const arrival = { handed: move.arrival };
  if (step.id === call.leg.step && !exit.leadsTo) return { to: "exit", exit: exit.id, arrival };
  unwindTo(call, target.id);
  return { to: "step", step: target.id, arrival };
}

export function jump(call: Call, step: string, label: string, why?: string, handed?: JsonObject): Signal {
  call.log({ type: "exit", exit: null, label, to: step, why, by: call.by });
  unwindTo(call, step);
  return { to: "step", step, arrival: { handed } };
}

function bookmark(call: Call): Bookmark {
  const { leg } = call;
  return { step: leg.step ?? "", subflows: leg.subflows, conversing: leg.frames[0]?.conversing === true };
}

/** Makes this step the one that a failure returns to. */
export function markWait(call: Call): void {
  const { leg, context } = call;
  const wait: Wait = { ...bookmark(call), interruptions: leg.interruptions };
  if (!context.recording && !wait.conversing) wait.onceRecorded = onTheRecord(leg.lastWaited);
  leg.lastWaited = wait;
}

function onTheRecord(wait: Wait | null): Wait | null {
  return wait?.onceRecorded === undefined ? wait : wait.onceRecorded;
}

function resume(call: Call, mark: Bookmark): Signal {
  call.leg.subflows = mark.subflows;
  return { to: "step", step: mark.step, arrival: { resume: mark.conversing ? "reply" : "again" } };
}

export function interrupt(call: Call, id: string, why: string): Signal {
  const { leg } = call;
  const { coolDown = 0, goBack = [], goBackWhenDone } = call.plan.step(id).anywhere ?? {};
  if (goBackWhenDone || goBack.length > 0) {
    leg.interruptions = [
      ...leg.interruptions.filter(({ by }) => by !== id),
      { by: id, back: bookmark(call) },
    ];
  }
  // Entering the step itself takes one off.
  if (coolDown > 0) leg.cooling = [...leg.cooling, { step: id, left: coolDown + 1 }];
  return jump(call, id, "From anywhere", why);
}

export function goBack(call: Call, by: string, exit: string | null, why?: string): Signal | Move {
  const { leg } = call;
  const index = leg.interruptions.findLastIndex((interruption) => interruption.by === by);
  const back = leg.interruptions[index]?.back;
  if (!back) return { do: "converse", from: "reply" };
  leg.interruptions = leg.interruptions.slice(0, index);
  call.log({
    type: "exit",
    exit,
    label: "Go back",
    to: back.step,
    why,
    by: exit === null ? undefined : call.by,
  });
  return resume(call, back);
}

export function callSubflow(call: Call): Signal | Move {
  const { leg } = call;
  const { step, callee } = call.plan.vertex(leg.step ?? "");
  if (!callee) return { do: "converse", from: "route" };
  if (leg.subflows.length >= CALL_LIMITS.subflowDepth) {
    return endLeg(
      "endless_loop",
      `Subflows nest more than ${CALL_LIMITS.subflowDepth} deep at ${stepName(call.projectContext.catalog, step)}.`,
    );
  }
  leg.subflows = [...leg.subflows, step.id];
  return { to: "step", step: callee.id, arrival: {} };
}

export function returnFromSubflow(call: Call): Signal | Move {
  const { leg } = call;
  const caller = leg.subflows.at(-1);
  if (caller === undefined) return endLeg("agent_hangup", "There was no flow to return to.");
  leg.subflows = leg.subflows.slice(0, -1);
  return { to: "step", step: caller, arrival: { resume: "returned" } };
}

/** Follows a step's outcome: its link, its fallback's, the step's conditions, or back to the agent. */
export function finishStep(call: Call, { outcome, message, failure }: Finish): Signal | Move {
  const { step, exits, links } = call.plan.vertex(call.leg.step ?? "");
  // A condition may have any id, such as "done", and is never an outcome.
  const exit = exits.find(({ id, type }) => id === outcome && type !== "rule" && type !== "words");
  if (exit) call.show({ type: "outcome", exit: exit.id });
  const link =
    links.find((other) => other.exit === exit) ?? links.find((other) => other.exit.id === exit?.fallback);
  if (failure && link && message) call.note("failed", message, { forModel: true });
  if (link)
    return {
      do: "take",
      exit: link.exit.id,
      why: link.exit === exit ? undefined : `the outcome was ${exit?.label}`,
    };
  if (failure) return returnToAgent(call, message ?? "The step failed.", failure);
  const routed = call.leg.frames[0]?.conversing;
  if (!routed && routes(call.projectContext, step)) return { do: "converse", from: "route" };
  return deadEnd(call, exit);
}

function returnToAgent(call: Call, message: string, reason: NonNullable<Finish["failure"]>): Signal | Move {
  const { leg } = call;
  const wait = call.context.recording ? onTheRecord(leg.lastWaited) : leg.lastWaited;
  if (!wait || call.agentHasLeft) return endLeg(reason, message);
  call.note("returned", message, { forModel: true });
  // The resumed step looks at its exits only after something new is said.
  leg.spokeEarly = false;
  leg.earlyKeys = "";
  leg.interruptions = wait.interruptions;
  return resume(call, wait);
}

/** With no link to follow, the agent stays on the line as it would in a real runtime. */
function deadEnd(call: Call, exit: Exit | undefined): Signal | Move {
  if (call.agentHasLeft) return { to: "end" };
  const returning = call.leg.interruptions.findLast(({ by }) => call.plan.step(by).anywhere?.goBackWhenDone);
  if (returning) return goBack(call, returning.by, null, "the interruption was over");
  const name = stepName(call.projectContext.catalog, currentStep(call));
  const text = exit ? `The exit "${exit.label}" of ${name} is not linked.` : `${name} has no way on.`;
  call.note("dead-end", text);
  if (!call.agent) return endLeg("dead_end", text);
  return { do: "converse", from: call.leg.agentSpokeLast ? "spoken" : "reply" };
}
