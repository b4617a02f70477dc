import { own, withValueAt } from "../../utils/json.ts";
import { findStep, flowOfStep } from "../document/lookup.ts";
import type { Project, Step } from "../document/project.ts";
import { exitsOf } from "../kinds/exits.ts";
import type { Exit, ProjectContext } from "../kinds/kind.ts";
import { boundaryOf } from "../kinds/traits.ts";
import { updateStep } from "./steps.ts";

/** One exit of one step, which also names the link that leaves it. */
export interface ExitRef {
  step: string;
  exit: string;
}

/** Replaces any link that the exit had. Links never leave their flow, so such a request changes nothing. */
export function link(project: Project, stepId: string, exitId: string, targetId: string): Project {
  if (flowOfStep(project, stepId) !== flowOfStep(project, targetId)) return project;
  return updateStep(project, stepId, (step) => withValueAt(step, ["links", exitId], targetId));
}

export function unlink(project: Project, stepId: string, exitId: string): Project {
  return updateStep(project, stepId, (step) => withValueAt(step, ["links", exitId], undefined));
}

export function canLeaveBy(exit: Exit): boolean {
  return exit.type !== "back";
}

export function canEnter(ctx: ProjectContext, step: Step): boolean {
  return boundaryOf(ctx, step) !== "start";
}

/** The first exit of a step that is waiting for a link. */
export function freeExit(ctx: ProjectContext, step: Step): Exit | undefined {
  const free = exitsOf(ctx, step).filter(
    (exit) =>
      canLeaveBy(exit) &&
      !exit.never &&
      !exit.leadsTo &&
      !exit.collapsible &&
      exit.type !== "briefing" &&
      !Object.hasOwn(step.links, exit.id),
  );
  // Once the agent has left, hardly any step may follow, so that exit comes last.
  return free.find((exit) => !exit.afterLeaving) ?? free[0];
}

/** Sends a link through a step of the same flow, whose first free exit carries on to the old target. */
export function insertOnLink(ctx: ProjectContext, from: ExitRef, insertedId: string): Project {
  const source = findStep(ctx.project, from.step);
  const inserted = findStep(ctx.project, insertedId);
  if (!source || !inserted) return ctx.project;
  const target = own(source.links, from.exit);
  const onward = freeExit(ctx, inserted);
  const project = link(ctx.project, from.step, from.exit, insertedId);
  return target !== undefined && target !== insertedId && onward
    ? link(project, insertedId, onward.id, target)
    : project;
}
