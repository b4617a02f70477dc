import { cast, type Value, type Variables } from "../../expression-lang/index.ts";
import { CALL_LIMITS } from "../document/limits.ts";
import type { Json, JsonObject } from "../../utils/json.ts";
import { kindOf, stepName } from "../kinds/catalog.ts";
import { approachTo, briefingSteps } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { channelOf } from "../kinds/traits.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { runPhase, type Progress } from "./drive.ts";
import { createLeg, giveCallTo } from "../kinds/behaviour/legs.ts";
import { endLeg, finish } from "../kinds/behaviour/move.ts";
import type { Arrival } from "./navigate.ts";
import type { CallPlan } from "../kinds/behaviour/plan.ts";
import type { CallContext, CallSetup } from "../call/state.ts";
import { channelMark } from "../kinds/offered-tools.ts";
import { EMPTY_LOG, entriesOf, logLength } from "../call/trace.ts";

function startingVariables(plan: CallPlan, given: Variables): Variables {
  const initial = plan.ctx.project.variables.flatMap(({ name, initial: value }): [string, Value][] =>
    value === undefined ? [] : [[name, value]],
  );
  // A phone system hands over every value as text.
  const typed = Object.entries(given).map(([name, value]): [string, Value] => {
    const type = plan.variables.get(name)?.type ?? "any";
    const converted = type === "any" || value === null ? undefined : cast(value, type);
    return [name, converted?.ok ? converted.value : value];
  });
  return Object.fromEntries([...initial, ...typed]);
}

/** What each kind fixes when a call starts. */
export function startingFacts(ctx: ProjectContext, setup: CallSetup): JsonObject {
  const found = [...ctx.catalog.kinds.values()].flatMap((kind): [string, Json][] => {
    const fact = kind.atCallStart?.(ctx.project, setup);
    return fact === undefined ? [] : [[kind.kind, fact]];
  });
  return { ...Object.fromEntries(found), ...setup.facts };
}

export function startingContext(plan: CallPlan, setup: CallSetup): CallContext {
  const variables = startingVariables(plan, setup.variables ?? {});
  return {
    setup,
    facts: startingFacts(plan.ctx, setup),
    now: 0,
    leg: createLeg(0, "caller", setup.channel === "chat" ? "Visitor" : "Caller", variables, EMPTY_LOG),
    held: null,
    legsOpened: 0,
    request: null,
    requestsMade: 0,
    handOffs: 0,
    recording: true,
    privateDigits: [],
    memory: {},
    unwaited: { steps: 0, from: 0 },
    ending: null,
    log: EMPTY_LOG,
  };
}

/** Finds the step that the call begins at, and who has the call there. */
export function beginCall(call: Call): Progress {
  const { plan, setup, projectContext: ctx } = call;
  let first = setup.pointedAt ?? setup.startAt ?? plan.graph.start?.id;
  if (first === undefined) return endLeg("dead_end", "The flow has no Start step.");
  if (!plan.graph.vertices.has(first))
    return endLeg("dead_end", "The step that the call should begin at no longer exists.");
  if (first !== plan.graph.start?.id) {
    // A briefing needs a caller on hold, so a call that starts inside one starts at its transfer.
    const inside = first;
    if (briefingSteps(ctx).has(inside))
      first = [...plan.graph.briefings].find(([, { steps }]) => steps.has(inside))?.[0] ?? first;
    const { agent, subflows } = approachTo(ctx, first);
    const profile = agent === null || plan.agent(first) ? undefined : plan.agent(agent);
    call.leg.subflows = subflows;
    if (profile) giveCallTo(call, profile);
  }
  return { to: "step", step: first, arrival: {} };
}

/** Hands over the values that were waiting for the call to leave its step. */
export function applyDeferred(call: Call): void {
  const deferred = Object.entries(call.leg.deferred);
  if (deferred.length === 0) return;
  for (const [name, value] of deferred) call.setVariable(name, value);
  call.leg.deferred = {};
}

export function enterStep(call: Call, id: string, { resume, handed }: Arrival): Progress {
  const { leg, projectContext: ctx } = call;
  const step = call.plan.step(id);
  applyDeferred(call);
  leg.previousStep = leg.step;
  leg.step = id;
  if (leg.cooling.length > 0) {
    leg.cooling = leg.cooling.flatMap((entry) =>
      entry.left > 1 ? [{ ...entry, left: entry.left - 1 }] : [],
    );
  }
  call.log({
    type: "step",
    name: stepName(ctx.catalog, step),
    resumed: resume === undefined ? undefined : true,
  });
  const loop = endlessLoop(call);
  if (loop) {
    // A loop in a briefing ends only that leg, and the caller's starts its own count.
    call.context.unwaited = { steps: 0, from: logLength(call.context.log) };
    return endLeg("endless_loop", `These steps loop without waiting for anyone: ${loop.join(", ")}.`);
  }
  if (resume === "reply") return { do: "converse", from: "reply" };

  const only = channelOf(ctx, step);
  const misplaced = only !== undefined && only !== call.setup.channel;
  leg.frames = [
    { phase: misplaced ? "unavailable" : resume === "returned" ? "returned" : "start", keep: handed },
  ];
  if (!misplaced) return runPhase(call);
  call.note(
    "wrong-channel",
    `${stepName(ctx.catalog, step)} did not run. It is ${channelMark(only).toLowerCase()}.`,
  );
  const handlesIt = "unavailable" in kindOf(ctx.catalog, step).behaviour;
  return handlesIt
    ? runPhase(call)
    : finish(call.plan.vertex(id).exits.find(({ type }) => type === "outcome")?.id ?? "done");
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
