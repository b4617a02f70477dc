import { own } from "../../utils/json.ts";
import type { Destination, Flow, LibraryItem, Note, Position, Project, Step } from "./project.ts";

/** The positions of a step's flow, and of the step in it. */
interface Place {
  flow: number;
  step: number;
}

const indexes = new WeakMap<Project["flows"], Map<string, Place>>();

function placesOf({ flows }: Project): Map<string, Place> {
  const known = indexes.get(flows);
  if (known) return known;
  const places = new Map<string, Place>();
  flows.forEach(({ steps }, flow) => steps.forEach(({ id }, step) => places.set(id, { flow, step })));
  indexes.set(flows, places);
  return places;
}

/** For a project whose every step stands where it did in `before`, which saves looking through them again. */
export function withPlacesOf(before: Project, project: Project): Project {
  indexes.set(project.flows, placesOf(before));
  return project;
}

function stepAt({ flows }: Project, place: Place | undefined): Step | undefined {
  return place && flows[place.flow]?.steps[place.step];
}

export function findStep(project: Project, id: string): Step | undefined {
  return stepAt(project, placesOf(project).get(id));
}

export function flowOfStep(project: Project, id: string): Flow | undefined {
  const place = placesOf(project).get(id);
  return place && project.flows[place.flow];
}

export function allSteps(project: Project): Step[] {
  // Many times quicker than `flatMap`, which every key press would pay for.
  const steps: Step[] = [];
  for (const flow of project.flows) for (const step of flow.steps) steps.push(step);
  return steps;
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
  const places = placesOf(project);
  const target = places.get(id);
  return target?.flow === places.get(step.id)?.flow ? stepAt(project, target) : undefined;
}

/** The address to dial, or the agent to hand off to. */
export function destinationTarget(destination: Destination, numbers: "test" | "live"): string {
  return numbers === "test" && destination.test.trim() !== "" ? destination.test : destination.live;
}

export function notesOf(project: Project, flowId: string): Note[] {
  return project.layout.notes.filter((note) => note.flow === flowId);
}
