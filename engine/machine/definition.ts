import { own } from "../../utils/json.ts";
import { groupBy } from "../../utils/group-by.ts";
import { END_REASONS, type EndReason } from "../call/trace.ts";
import type { CallContext } from "../call/state.ts";
import type { Flow, Step } from "../document/project.ts";
import { firstPhase, type Behaviour, type Phase } from "../kinds/behaviour/phase.ts";
import type { CallPlan } from "../kinds/behaviour/plan.ts";
import { boundaryOf, channelOf, routes, startOf, subflowOf } from "../kinds/traits.ts";
import {
  INPUT_TYPES,
  type MachineDefinition,
  type StateDefinition,
  type Transition,
} from "./implementations.ts";
import { BRIEFING_ENDINGS, Region, stateKeysOf } from "./region.ts";
import {
  endingTransitions,
  goBackTransitions,
  linkTransitions,
  returnToAgentTransitions,
  routeTransitions,
  toolTransitions,
} from "./transitions.ts";

// The statechart of a project, as plain JSON: call › flow › step › phase, with each briefing nested in its transfer.

type States = Record<string, StateDefinition>;
type Handlers = Record<string, Transition[]>;
/** Further fields for the state of each step on the caller's leg. */
export type Annotate = (step: Step) => Pick<StateDefinition, "description" | "meta">;

const UNDECLARED: Transition = { actions: "undeclaredMove" };

function on(handlers: Handlers): StateDefinition["on"] {
  return Object.fromEntries(Object.entries(handlers).filter(([, { length }]) => length > 0));
}

function phaseState(region: Region, step: Step, name: string, phase: Phase<object>): StateDefinition {
  const siblings = region.phases.get(step.id) ?? {};
  const handlers: Handlers = {};
  for (const next of phase.next ?? []) if (siblings[next]) handlers[`phase.${next}`] = [{ target: next }];
  const ending = region.transfer === null ? "endCall" : "endBriefing";
  handlers[ending] = endingTransitions(region, phase.ends ?? []);
  if (name === "deciding" || name === "choosing") {
    const event = name === "deciding" ? "decide" : "choose";
    handlers[event] = routeTransitions(region, region.plan.routes(step.id), step)[event];
  }
  const entry = { type: "enterPhase", params: { phase: name } } as const;
  // A transfer agent cannot transfer, so briefings never nest.
  if (phase.briefs && region.transfer === null) return briefingState(region, step, entry, handlers);
  return { entry, on: on(handlers) };
}

/** The second leg's states nest here, so leaving the transfer for any reason ends that leg and its timers. */
function briefingState(
  { plan, keys }: Region,
  transfer: Step,
  entry: StateDefinition["entry"],
  handlers: Handlers,
): StateDefinition {
  const region = new Region(plan, keys, transfer.id, plan.graph.briefings.get(transfer.id)?.steps ?? []);
  const { exits, briefing: first } = plan.vertex(transfer.id);
  const exit = exits.find(({ type }) => type === "briefing");
  const opening: Transition[] =
    first && exit
      ? [
          {
            actions: { type: "followLink", params: { exit: exit.id, label: exit.label } },
            target: region.target(first.id),
          },
        ]
      : [];
  const finals = [...BRIEFING_ENDINGS, "failed"].map((key): [string, StateDefinition] => [
    key,
    {
      id: region.idOf(key),
      description: own(END_REASONS, key) ?? "The briefing failed",
      type: "final",
      entry: "resumeTransfer",
    },
  ]);
  return {
    initial: "holding",
    exit: "closeBriefing",
    on: on({
      ...handlers,
      ...(first && regionHandlers(region)),
      endBriefing: [...endingTransitions(region, BRIEFING_ENDINGS), { target: ".failed" }],
    }),
    states: {
      holding: { entry, on: on({ exit: opening }) },
      ...flowStates(region),
      ...Object.fromEntries(finals),
    },
  };
}

function stepState(region: Region, step: Step, phases: Behaviour<object>): StateDefinition {
  const { ctx } = region.plan;
  const states: States = {};
  const channel = channelOf(ctx, step);
  if (channel) {
    const guard = { type: "channelIs", params: { channel } } as const;
    states.checkingChannel = { always: [{ guard, target: firstPhase(phases) }, { target: "unavailable" }] };
  }
  for (const [name, phase] of Object.entries(phases)) states[name] = phaseState(region, step, name, phase);

  const handlers: Handlers = { exit: linkTransitions(region, step), toolExit: toolTransitions(region, step) };
  if (routes(ctx, step)) handlers.exit?.push({ guard: "hasYetToRoute", target: ".deciding" });
  if (phases.speaking && !phases.opening) {
    // At a dead end, the agent takes over from whichever phase came last.
    handlers["phase.speaking"] = [{ target: ".speaking" }];
    handlers["phase.listening"] = [{ target: ".listening" }];
  }
  if (phases.returned) {
    const { callee } = region.plan.vertex(step.id);
    handlers.callSubflow = callee
      ? [
          { guard: "mayNest", actions: "pushSubflow", target: region.target(callee.id) },
          { actions: "nestedTooDeep" },
        ]
      : [{ target: ".deciding" }];
  }
  return {
    id: region.target(step.id).slice(1),
    entry: { type: "enterStep", params: { step: step.id } },
    initial: Object.keys(states)[0],
    on: on(handlers),
    states,
  };
}

function flowStates(region: Region, annotate?: Annotate): States {
  const { plan, keys, phases } = region;
  const callers = groupBy(region.steps, (step) => subflowOf(plan.ctx, step));
  const flowState = (flow: Flow): [string, StateDefinition][] => {
    const states: States = {};
    for (const step of flow.steps) {
      const ownPhases = phases.get(step.id);
      if (ownPhases)
        states[keys.steps.get(step.id) ?? ""] = {
          ...annotate?.(step),
          ...stepState(region, step, ownPhases),
        };
    }
    const start = startOf(plan.ctx, flow);
    const initial = start && phases.has(start.id) ? keys.steps.get(start.id) : Object.keys(states)[0];
    const returns = (callers.get(flow) ?? []).map(({ id: step }): Transition => ({
      guard: { type: "calledFrom", params: { step } },
      actions: "popSubflow",
      target: region.target(step, "returned"),
    }));
    return initial ? [[keys.flows.get(flow.id) ?? "", { initial, on: on({ return: returns }), states }]] : [];
  };
  return Object.fromEntries(plan.ctx.project.flows.flatMap(flowState));
}

/** What can happen at any step of a leg. Each list ends in a transition without a guard, so none reaches the other leg. */
function regionHandlers(region: Region): Handlers {
  const { decide, choose } = routeTransitions(region, region.anywhere);
  const agents = region.steps.filter(({ id }) => region.plan.agent(id));
  return {
    decide: [...decide, { actions: "noRuleHeld" }],
    choose: [...choose, UNDECLARED],
    // An agent's tools go with it to the steps that follow.
    toolExit: [...agents.flatMap((step) => toolTransitions(region, step)), { actions: "deadEnd" }],
    exit: [{ guard: "failed", actions: "failUnlinked" }, { actions: "deadEnd" }],
    return: [{ actions: "nothingToReturnTo" }],
    goBack: [...goBackTransitions(region), UNDECLARED],
    returnToAgent: [...returnToAgentTransitions(region), UNDECLARED],
  };
}

export function machineDefinition(plan: CallPlan, annotate?: Annotate): MachineDefinition {
  const region = new Region(plan, stateKeysOf(plan), null, plan.graph.vertices.keys());
  const reasons = Object.keys(END_REASONS) as EndReason[];
  const input: Transition[] = [{ guard: "timerIsDue", actions: "fireTimerFirst" }, { actions: "receive" }];
  // A simulated call can start at any step.
  const isStart = (step: Step): number => Number(boundaryOf(plan.ctx, step) === "start");
  const starts = region.steps
    .toSorted((a, b) => isStart(b) - isStart(a))
    .map(({ id: step }): Transition => ({
      guard: { type: "startsAt", params: { step } },
      target: region.target(step),
    }));
  const finals = reasons.map((reason): [string, StateDefinition] => [
    reason,
    { id: reason, description: END_REASONS[reason], type: "final", entry: "enterEnding" },
  ]);
  return {
    id: "call",
    description: plan.ctx.project.name,
    // `transition` would run a context factory for every input, so the context is made on `begin`.
    context: {} as CallContext,
    initial: "idle",
    on: on({
      ...Object.fromEntries(INPUT_TYPES.map((type) => [type, input])),
      ...regionHandlers(region),
      endCall: endingTransitions(region, reasons),
      "phase.*": [UNDECLARED],
    }),
    always: { guard: "readyForDeferredInput", actions: "raiseDeferredInput" },
    states: {
      idle: { on: on({ begin: [{ actions: "beginCall" }], start: starts }) },
      ...flowStates(region, annotate),
      ...Object.fromEntries(finals),
    },
  };
}
