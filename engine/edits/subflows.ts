import { CARD } from "../diagram/card.ts";
import { SPACING } from "../diagram/placement.ts";
import { freeName } from "../../utils/unique-names.ts";
import { allSteps, findFlow, mainFlow, notesOf } from "../document/lookup.ts";
import type { Project, Step } from "../document/project.ts";
import { configOf, type AnyKind, type Catalog } from "../kinds/catalog.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { subflowOf } from "../kinds/traits.ts";
import { freeExit } from "./links.ts";
import { deleteNotes } from "./notes.ts";
import { addStep, createStep, deleteSteps, updateFlow, updateStep } from "./steps.ts";

/** Finds a kind by a trait. Throws, as a catalog without one is a programming error. */
export function kindThat(catalog: Catalog, does: (kind: AnyKind) => unknown): AnyKind {
  const found = [...catalog.kinds.values()].find((kind) => kind.step && !kind.step.unlisted && does(kind));
  if (!found) throw new Error("The catalog lacks a kind that subflows need");
  return found;
}

export function boundaryStep(catalog: Catalog, boundary: "start" | "return", id: string): Step {
  const kind = kindThat(
    catalog,
    (each) => each.step?.boundary?.(configOf(each, { config: {} })) === boundary,
  );
  return createStep(id, kind.kind);
}

/** A step whose first exit is linked to `target`. */
export function leadingTo(ctx: ProjectContext, step: Step, target: string): Step {
  const exit = freeExit(ctx, step);
  return exit ? { ...step, links: { ...step.links, [exit.id]: target } } : step;
}

export function addEmptyFlow(project: Project, id: string, name: string): Project {
  const free = freeName(name, (each) => project.flows.some((flow) => flow.name === each));
  return { ...project, flows: [...project.flows, { id, name: free, steps: [] }] };
}

/** A subflow that starts and returns at once, with room on that link for a first step. */
export function addSubflow(ctx: ProjectContext, id: string, name: string, newId: () => string): Project {
  const end = boundaryStep(ctx.catalog, "return", newId());
  const start = leadingTo(ctx, boundaryStep(ctx.catalog, "start", newId()), end.id);
  const started = addStep(addEmptyFlow(ctx.project, id, name), id, start, { x: 0, y: 0 });
  return addStep(started, id, end, { x: 2 * (CARD.width + SPACING.along), y: 0 });
}

/** A step that runs the subflow, and was named after it, takes the new name too. */
export function renameFlow(ctx: ProjectContext, id: string, name: string): Project {
  const flow = findFlow(ctx.project, id);
  if (!flow || flow.name === name) return ctx.project;
  return allSteps(ctx.project)
    .filter((step) => step.name === flow.name && subflowOf(ctx, step) === flow)
    .reduce(
      (project, step) => updateStep(project, step.id, (before) => ({ ...before, name })),
      updateFlow(ctx.project, id, (before) => ({ ...before, name })),
    );
}

/** Steps that ran it stay where they are, and the checks point them out. The main flow cannot be deleted. */
export function deleteSubflow(project: Project, id: string): Project {
  const flow = findFlow(project, id);
  if (!flow || flow === mainFlow(project)) return project;
  const notes = notesOf(project, id).map((note) => note.id);
  const steps = flow.steps.map((step) => step.id);
  const emptied = deleteNotes(deleteSteps(project, steps), notes);
  return { ...emptied, flows: emptied.flows.filter((each) => each.id !== id) };
}
