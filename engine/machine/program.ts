import { createMachine, enqueueActions, type AnyEventObject, type AnyStateMachine } from "xstate";
import type { ProjectContext } from "../kinds/kind.ts";
import { Call } from "../kinds/behaviour/call.ts";
import { exitEvent, gotoEvent, machineDefinition } from "./definition.ts";
import { drive, runPhase, type Progress } from "./drive.ts";
import { applyDeferred, beginCall, enterStep, startingContext } from "./enter.ts";
import { closeSecondLeg } from "../kinds/behaviour/legs.ts";
import type { Arrival, Signal } from "./navigate.ts";
import { CallPlan } from "../kinds/behaviour/plan.ts";
import { fireTimer, receive } from "./receive.ts";
import type { Input } from "../call/request.ts";
import type { CallContext, CallSetup } from "../call/state.ts";
import type { Watcher } from "../kinds/behaviour/watch.ts";

/** A compiled project. One serves any number of calls. */
export interface Program {
  ctx: ProjectContext;
  plan: CallPlan;
  machine: AnyStateMachine;
}

function eventFor(signal: Signal): AnyEventObject {
  switch (signal.to) {
    case "exit":
      return { type: exitEvent(signal.exit), arrival: signal.arrival };
    case "step":
      return { type: gotoEvent(signal.step), arrival: signal.arrival };
    case "transfer":
      return { type: "briefingOver", reason: signal.reason };
    case "end":
      return { type: "end" };
  }
}

function closeBriefing(call: Call): undefined {
  closeSecondLeg(call, "transfer_cancelled", "The caller is no longer on the line.");
}

function finishCall(call: Call): undefined {
  closeBriefing(call);
  applyDeferred(call);
  Object.assign(call.leg, { frames: [], speech: [], pending: null });
  call.context.request = null;
}

export function compile(ctx: ProjectContext, watcher?: Watcher): Program {
  const plan = new CallPlan(ctx, watcher);

  /** An action does a step's work, then raises the event that takes the machine to the next state. */
  const action = (work: (call: Call, event: AnyEventObject, params: { step: string }) => Progress): unknown =>
    enqueueActions(({ context, event, enqueue }, params) => {
      const { setup, input } = event as { setup?: CallSetup; input?: Input };
      const call = new Call(plan, setup ? startingContext(plan, setup) : (context as CallContext), input?.by);
      const signal = drive(call, work(call, event, params as { step: string }));
      enqueue.assign(() => call.context);
      if (signal) enqueue.raise(eventFor(signal));
    });

  const actions = {
    beginCall: action(beginCall),
    receive: action((call, event) => receive(call, event.input as Input)),
    fireTimer: action((call, event) => fireTimer(call, event.written as string | undefined)),
    enterStep: action((call, event, { step }) =>
      enterStep(call, step, (event.arrival as Arrival | undefined) ?? {}),
    ),
    resumeTransfer: action((call, event) => runPhase(call, { outcome: event.reason as string })),
    closeBriefing: action(closeBriefing),
    finishCall: action(finishCall),
  };
  const machine = createMachine(machineDefinition(ctx) as never, { actions } as never) as AnyStateMachine;
  return { ctx, plan, machine };
}
