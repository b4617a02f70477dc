import { cast, type Value, type Variables } from "../../expression-lang/index.ts";
import type { Json, JsonObject } from "../../utils/json.ts";
import { endLeg } from "../call/move.ts";
import type { CallContext, CallSetup } from "../call/state.ts";
import { EMPTY_LOG } from "../call/trace.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { createLeg, giveCallTo } from "../kinds/behaviour/legs.ts";
import type { CallPlan } from "../kinds/behaviour/plan.ts";
import { approachTo, briefingSteps } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import type { Progress } from "./events.ts";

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
export function beginCall(call: Call, setup: CallSetup): Progress {
  const { plan, projectContext: ctx } = call;
  Object.assign(call.context, startingContext(plan, setup));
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
  return { type: "start", step: first };
}
