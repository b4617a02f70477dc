import { own } from "../../utils/json.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import type { Destination, Flow, LibraryItem, Note, Position, Project, Step } from "./project.ts";

interface StepLocation {
  flow: Flow;
  step: Step;
}

const indexes = new WeakCache<Project["flows"], Map<string, StepLocation>>();

function indexSteps(flows: Project["flows"]): Map<string, StepLocation> {
  const index = new Map<string, StepLocation>();
  for (const flow of flows) for (const step of flow.steps) index.set(step.id, { flow, step });
  return index;
}

function indexOf({ flows }: Project): Map<string, StepLocation> {
  return indexes.get(flows, indexSteps);
}

export function findStep(project: Project, id: string): Step | undefined {
  return indexOf(project).get(id)?.step;
}

export function flowOfStep(project: Project, id: string): Flow | undefined {
  return indexOf(project).get(id)?.flow;
}

export function allSteps({ flows }: Project): Step[] {
  return flows.flatMap(({ steps }) => steps);
}

export function mainFlow(project: Project): Flow {
  // The format requires at least one flow.
  return project.flows[0] as Flow;
}

export function findFlow(project: Project, id: string): Flow | undefined {
  return project.flows.find((flow) => flow.id === id);
}

export function findDestination(project: Project, id: string): Destination | undefined {
  return project.destinations.find((destination) => destination.id === id);
}

export function findLibraryItem(project: Project, id: string): LibraryItem | undefined {
  return project.library.find((item) => item.id === id);
}

export function positionOf(project: Project, stepId: string): Position | undefined {
  return own(project.layout.positions, stepId);
}

/** The step that an exit is linked to, if that step exists in the same flow. */
export function linkedStep(project: Project, step: Step, exitId: string): Step | undefined {
  const id = own(step.links, exitId);
  if (id === undefined) return undefined;
  const index = indexOf(project);
  const target = index.get(id);
  return target?.flow === index.get(step.id)?.flow ? target?.step : undefined;
}

/** The address to dial, or the agent to hand off to. */
export function destinationTarget(destination: Destination, numbers: "test" | "live"): string {
  return numbers === "test" && destination.test.trim() !== "" ? destination.test : destination.live;
}

export function notesOf(project: Project, flowId: string): Note[] {
  return project.layout.notes.filter((note) => note.flow === flowId);
}
