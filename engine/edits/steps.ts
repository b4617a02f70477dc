import type { JsonObject } from "../../utils/json.ts";
import { moveSteps } from "../diagram/move-steps.ts";
import { findStep, flowOfStep } from "../document/lookup.ts";
import type { Flow, Position, Project, Step } from "../document/project.ts";

// Every edit returns the same project if it changes nothing, and structurally shares whatever it leaves alone.

export function createStep(id: string, kind: string, config: JsonObject = {}, name = ""): Step {
  return { id, kind, name, config, links: {} };
}

export function updateFlow(project: Project, flowId: string, change: (flow: Flow) => Flow): Project {
  const index = project.flows.findIndex((flow) => flow.id === flowId);
  const before = project.flows[index];
  if (!before) return project;
  const after = change(before);
  return after === before ? project : { ...project, flows: project.flows.with(index, after) };
}

export function addSteps(project: Project, flowId: string, steps: readonly Step[]): Project {
  if (steps.length === 0) return project;
  return updateFlow(project, flowId, (flow) => ({ ...flow, steps: [...flow.steps, ...steps] }));
}

/** Without a position, the editor assigns one. */
export function addStep(project: Project, flowId: string, step: Step, position?: Position): Project {
  const added = addSteps(project, flowId, [step]);
  return position ? moveSteps(added, new Map([[step.id, position]])) : added;
}

export function updateStep(project: Project, id: string, change: (step: Step) => Step): Project {
  const before = findStep(project, id);
  const holder = flowOfStep(project, id);
  if (!before || !holder) return project;
  const after = change(before);
  if (after === before) return project;
  return updateFlow(project, holder.id, (flow) => ({
    ...flow,
    steps: flow.steps.with(flow.steps.indexOf(before), after),
  }));
}

/** Removes steps, with their positions and the links into them. */
export function deleteSteps(project: Project, ids: Iterable<string>): Project {
  const gone = new Set([...ids].filter((id) => findStep(project, id)));
  if (gone.size === 0) return project;
  const flows = project.flows.map((flow) => {
    if (!flow.steps.some((step) => gone.has(step.id))) return flow;
    const steps = flow.steps
      .filter((step) => !gone.has(step.id))
      .map((step) => redirectLinks(step, (target) => (gone.has(target) ? undefined : target)));
    return { ...flow, steps };
  });
  const positions = Object.fromEntries(
    Object.entries(project.layout.positions).filter(([id]) => !gone.has(id)),
  );
  return { ...project, flows, layout: { ...project.layout, positions } };
}

/** Points each link of a step at `to(target)`, or drops it where that is undefined. */
export function redirectLinks(step: Step, to: (target: string) => string | undefined): Step {
  const before = Object.entries(step.links);
  if (before.every(([, target]) => to(target) === target)) return step;
  const after = before.flatMap(([exit, target]): [string, string][] => {
    const next = to(target);
    return next === undefined ? [] : [[exit, next]];
  });
  return { ...step, links: Object.fromEntries(after) };
}
