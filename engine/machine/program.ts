import { CallPlan } from "../kinds/behaviour/plan.ts";
import type { Watcher } from "../kinds/behaviour/watch.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { machineDefinition } from "./definition.ts";
import { machineSetup, type CallMachine } from "./implementations.ts";

/** A compiled project. One serves any number of calls. */
export interface Program {
  ctx: ProjectContext;
  plan: CallPlan;
  machine: CallMachine;
}

export function compile(ctx: ProjectContext, watcher?: Watcher): Program {
  const plan = new CallPlan(ctx, watcher);
  return { ctx, plan, machine: machineSetup(plan).createMachine(machineDefinition(plan)) };
}
