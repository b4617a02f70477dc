import { own } from "../../../utils/json.ts";
import { findStep } from "../../document/lookup.ts";
import type { Project } from "../../document/project.ts";
import { stepName } from "../../kinds/catalog.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import type { Paint, Tone } from "../../diagram/paint.ts";
import type { Change } from "./changes.ts";

export interface RemovedStep {
  id: string;
  name: string;
  flow: string;
  x: number;
  y: number;
}

/** The steps that have been removed, with their earlier positions. */
export function removedSteps({ project, catalog }: ProjectContext, now: Project): RemovedStep[] {
  return project.flows.flatMap((flow) =>
    flow.steps.flatMap((step) => {
      const position = own(project.layout.positions, step.id);
      return position && !findStep(now, step.id)
        ? [{ id: step.id, name: stepName(catalog, step), flow: flow.id, x: position.x, y: position.y }]
        : [];
    }),
  );
}

export function changesPaint(changes: readonly Change[]): Paint {
  const steps = new Map<string, Tone>();
  const exits = new Map<string, Map<string, Tone>>();
  for (const { type, step, exit } of changes) {
    if (step === null) continue;
    steps.set(step, type);
    if (exit !== undefined) exits.set(step, (exits.get(step) ?? new Map<string, Tone>()).set(exit, type));
  }
  return { steps, exits };
}
