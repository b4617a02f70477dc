import { assertEvent, enqueueActions, setup, type ParameterizedObject } from "xstate";
import { endLeg } from "../call/move.ts";
import { targetsIn, type CallContext } from "../call/state.ts";
import type { EndReason } from "../call/trace.ts";
import { CALL_LIMITS } from "../document/limits.ts";
import type { Channel } from "../document/project.ts";
import { Call } from "../kinds/behaviour/call.ts";
import { interrupterOf, isOpen, type Route } from "../kinds/behaviour/routes.ts";
import { closeSecondLeg } from "../kinds/behaviour/legs.ts";
import type { CallPlan } from "../kinds/behaviour/plan.ts";
import { beginCall } from "./begin.ts";
import { enterEnding, enterPhase, enterStep } from "./enter.ts";
import type { CallEvent, Progress } from "./events.ts";
import {
  beginInterruption,
  deadEnd,
  endInterruption,
  failUnlinked,
  followLink,
  lastWait,
  leave,
  nestedTooDeep,
  restoreWait,
} from "./navigate.ts";
import { perform } from "./perform.ts";
import { answerRunningPhase, isConversing } from "./phases.ts";
import { receive } from "./receive.ts";
import { askForRule, explainRoute, noRuleHeld, ruleAsksModel, ruleHolds } from "./rules.ts";
import { dueAt, fireTimer } from "./timers.ts";

export const INPUT_TYPES = ["answer", "say", "keys", "hangup", "time"] as const;

type Args = { context: CallContext; event: CallEvent };
type StepParams = { step: string };
type ExitParams = { exit: string; label: string };
/** A destination that is an agent may have one for live calls and another for all the rest. */
type Targets = { targets?: "test" | "live" };

function as<T extends CallEvent["type"]>(event: CallEvent, ...types: T[]): Extract<CallEvent, { type: T }> {
  assertEvent<CallEvent, CallEvent["type"]>(event, types);
  return event as Extract<CallEvent, { type: T }>;
}

const usesTargets = ({ setup }: CallContext, { targets }: Targets): boolean =>
  !targets || targets === targetsIn(setup);

/** Pure tests of the context and the event. With the order of a state's transitions, they pick every target. */
function guardsFor(plan: CallPlan) {
  return {
    startsAt: ({ event }: Args, { step }: StepParams) => as(event, "start").step === step,
    channelIs: ({ context }: Args, { channel }: { channel: Channel }) => context.setup.channel === channel,
    exitIs: ({ context, event }: Args, params: { exits: readonly string[] } & Targets) =>
      params.exits.includes(as(event, "exit").exit) && usesTargets(context, params),
    toolExitIs({ context, event }: Args, params: { holder: string; exit: string } & Targets) {
      const { holder, exit } = as(event, "toolExit");
      return holder === params.holder && exit === params.exit && usesTargets(context, params);
    },
    failed: ({ event }: Args) => as(event, "exit").failure !== undefined,
    hasYetToRoute: ({ context, event }: Args) => !as(event, "exit").failure && !isConversing(context.leg),
    ruleHolds: ({ context, event }: Args, rule: Route) =>
      ruleHolds(new Call(plan, context), as(event, "decide"), rule),
    ruleAsksModel: ({ context, event }: Args, rule: Route) =>
      ruleAsksModel(new Call(plan, context), as(event, "decide"), rule),
    modelChose({ context, event }: Args, route: Route) {
      const { condition, routing } = as(event, "choose");
      return condition === route.id && isOpen(new Call(plan, context), route, routing);
    },
    mayNest: ({ context }: Args) => context.leg.subflows.length < CALL_LIMITS.subflowDepth,
    calledFrom: ({ context }: Args, { step }: StepParams) => context.leg.subflows.at(-1) === step,
    interruptedAt({ context, event }: Args, { step }: StepParams) {
      const { by } = as(event, "goBack");
      return context.leg.interruptions.findLast((it) => it.by === by)?.back.step === step;
    },
    lastWaitedAt({ context }: Args, { step, conversing }: StepParams & { conversing: boolean }) {
      const wait = lastWait(context);
      return wait?.step === step && wait.conversing === conversing;
    },
    endsAs: ({ context, event }: Args, { reason }: { reason: EndReason }) =>
      (event.type === "endBriefing" ? event.reason : context.ending?.reason) === reason,
    timerIsDue: ({ context, event }: Args) =>
      (dueAt(plan, context) ?? Infinity) <= as(event, ...INPUT_TYPES).at,
    readyForDeferredInput: ({ context }: Args) => Boolean(context.deferredInput && context.request),
  };
}

function actionsFor(plan: CallPlan) {
  /** Edits a copy of the context, carries out any move, and raises the event that results. */
  const action = <P extends ParameterizedObject["params"] = undefined>(
    work: (call: Call, event: CallEvent, params: P) => Progress | void,
  ) =>
    enqueueActions<CallContext, CallEvent, P, CallEvent, never, never, never, never, never>(
      ({ context, event, enqueue }, params) => {
        const call = new Call(plan, context);
        const raised = perform(call, work(call, event, params) ?? undefined);
        enqueue.assign(() => call.context);
        if (raised) enqueue.raise(raised);
      },
    );

  return {
    beginCall: action((call, event) => beginCall(call, as(event, "begin").setup)),
    receive: action((call, event) => receive(call, as(event, ...INPUT_TYPES))),
    fireTimerFirst: action((call, event) => {
      call.context.deferredInput = as(event, ...INPUT_TYPES);
      return fireTimer(call, call.context.deferredInput.written);
    }),
    raiseDeferredInput: action(({ context }) => {
      const input = context.deferredInput;
      context.deferredInput = undefined;
      return input;
    }),

    enterStep: action<StepParams>((call, event, { step }) => enterStep(call, event, step)),
    enterPhase: action<{ phase: string }>((call, event, { phase }) => enterPhase(call, event, phase)),
    enterEnding: action(enterEnding),

    followLink: action<ExitParams>((call, event, { exit, label }) =>
      followLink(call, as(event, "exit"), exit, label),
    ),
    followToolLink: action<ExitParams>((call, event, { exit, label }) =>
      leave(call, { step: as(event, "toolExit").holder, exit, label }, true),
    ),
    failUnlinked: action((call, event) => failUnlinked(call, as(event, "exit"))),
    deadEnd: action((call, event) => deadEnd(call, as(event, "exit", "toolExit").exit)),
    restoreWait: action(restoreWait),

    askForRule: action<Route>((call, event, rule) => askForRule(call, as(event, "decide"), rule)),
    noRuleHeld: action((call, event) => noRuleHeld(call, as(event, "decide"))),
    followRoute: action<Route>((call, event, route): Progress => {
      const { id: exit, label, leads, type } = route;
      const [step, why] = [call.leg.step ?? "", explainRoute(call, event, route)];
      if (leads === "back") return { type: "goBack", by: step, exit, why };
      if (leads === "anywhere") return beginInterruption(call, interrupterOf(route), why);
      return leave(call, { step, exit, label, why }, type === "words");
    }),
    endInterruption: action((call, event) => endInterruption(call, as(event, "goBack"))),

    pushSubflow: action(({ leg }) => void (leg.subflows = [...leg.subflows, leg.step ?? ""])),
    popSubflow: action(({ leg }) => void (leg.subflows = leg.subflows.slice(0, -1))),
    nestedTooDeep: action(nestedTooDeep),
    nothingToReturnTo: action(() => endLeg("agent_hangup", "There was no flow to return to.")),

    resumeTransfer: action((call, event) =>
      answerRunningPhase(call, { outcome: as(event, "endBriefing").reason }),
    ),
    closeBriefing: action((call) =>
      closeSecondLeg(call, "transfer_cancelled", "The caller is no longer on the line."),
    ),
    /** Otherwise XState would drop the event, and the call would hang with nothing to wait for. */
    undeclaredMove: action(({ leg }, { type }) => {
      throw new Error(`The step "${leg.step}" has no transition for ${type}.`);
    }),
  };
}

/** Every action and guard that a call's statechart names. */
export function implementationsFor(plan: CallPlan): {
  actions: ReturnType<typeof actionsFor>;
  guards: ReturnType<typeof guardsFor>;
} {
  return { actions: actionsFor(plan), guards: guardsFor(plan) };
}

export function machineSetup(plan: CallPlan) {
  return setup({ types: {} as { context: CallContext; events: CallEvent }, ...implementationsFor(plan) });
}

type MachineSetup = ReturnType<typeof machineSetup>;
export type MachineDefinition = Parameters<MachineSetup["createMachine"]>[0];
export type StateDefinition = Parameters<MachineSetup["createStateConfig"]>[0];
export type Transition = Extract<NonNullable<StateDefinition["always"]>, { guard?: unknown }>;
export type CallMachine = ReturnType<MachineSetup["createMachine"]>;
