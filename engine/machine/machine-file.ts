import { isJsonObject, valueAt, type JsonObject } from "../../utils/json.ts";
import { listOf, objectOf, objectsOf } from "../../utils/loose-json.ts";
import { fail, type Result } from "../../utils/result.ts";
import { loadProject } from "../document/load.ts";
import type { Project } from "../document/project.ts";
import { CallPlan } from "../kinds/behaviour/plan.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { summaryOf } from "../kinds/traits.ts";
import { machineDefinition } from "./definition.ts";

// A statechart that stands alone: each step's settings are in its state's `meta`, and the rest in the root's.

export function machineFile(ctx: ProjectContext): object {
  const { tests: _tests, comments: _comments, layout: _layout, origin: _origin, ...project } = ctx.project;
  const definition = machineDefinition(new CallPlan(ctx), (step) => {
    const { origin: _stepOrigin, ...settings } = step;
    return { description: summaryOf(ctx, step).join("\n") || undefined, meta: { step: settings } };
  });
  const flows = project.flows.map(({ id, name, steps }) => ({
    id,
    name,
    steps: steps.map((step) => step.id),
  }));
  return { ...definition, meta: { project: { ...project, flows } } };
}

/** The project that a machine file's actions and guards work from. */
export function projectOfMachine(file: unknown): Result<Project> {
  const project = valueAt(file, ["meta", "project"]);
  if (!isJsonObject(file) || !isJsonObject(project))
    return fail("This is not an XState export that holds its flow. Export the project to XState again.");
  const children = (state: JsonObject): JsonObject[] => Object.values(objectOf(state.states)).map(objectOf);
  const steps = children(file)
    .flatMap(children)
    .map(({ meta }) => objectOf(objectOf(meta).step));
  const byId = new Map(steps.map((step) => [step.id, step]));
  const flows = objectsOf(project.flows).map((flow) => ({
    ...flow,
    steps: listOf(flow.steps).map((id) => byId.get(id)),
  }));
  return loadProject({ ...project, flows });
}
