import { WeakCache } from "../../utils/weak-cache.ts";
import { allSteps, flowOfStep, mainFlow } from "../document/lookup.ts";
import type { Project, Step } from "../document/project.ts";
import { exitsOf, exitTarget } from "./exits.ts";
import type { Exit, ProjectContext } from "./kind.ts";
import { agentOf, boundaryOf, startOf, subflowOf, transfers } from "./traits.ts";

export interface Link {
  exit: Exit;
  to: Step;
}

/** A step with the ways that a call can leave it. */
export interface Vertex {
  step: Step;
  exits: Exit[];
  /** Links that can be taken on the same leg. */
  links: Link[];
  /** The first step of its briefing. */
  briefing?: Step;
  /** The first step of the subflow that it runs. */
  callee?: Step;
}

export interface Briefing {
  /** Every step that the second leg can enter. */
  steps: Set<string>;
  /** The from-anywhere steps that can interrupt it. */
  anywhere: Step[];
}

/** A project's control-flow graph. */
export interface Graph {
  start: Step | undefined;
  vertices: Map<string, Vertex>;
  /** Steps that the caller's own leg can enter. */
  callerSteps: Set<string>;
  /** The from-anywhere steps that can interrupt the caller's leg. */
  anywhere: Step[];
  /** By the id of the transfer. */
  briefings: Map<string, Briefing>;
}

const graphs = new WeakCache<Project, Graph>();

export function graphOf(ctx: ProjectContext): Graph {
  return graphs.get(ctx.project, () => buildGraph(ctx));
}

function vertexOf(ctx: ProjectContext, step: Step): Vertex {
  const vertex: Vertex = { step, exits: exitsOf(ctx, step), links: [] };
  for (const exit of vertex.exits) {
    const to = exit.never ? undefined : exitTarget(ctx, step, exit);
    if (to && exit.type === "briefing") vertex.briefing = to;
    else if (to) vertex.links.push({ exit, to });
  }
  const subflow = subflowOf(ctx, step);
  if (subflow) vertex.callee = startOf(ctx, subflow);
  return vertex;
}

/** The ids of the steps reachable from `roots` on one leg, subflows included. A `stop` step is not expanded. */
export function stepsFrom(
  vertices: Graph["vertices"],
  roots: readonly Step[],
  stop: (step: Step) => boolean = () => false,
): Set<string> {
  const found = new Set(roots.map((step) => step.id));
  for (const id of found) {
    const vertex = vertices.get(id);
    if (!vertex || stop(vertex.step)) continue;
    for (const { to } of vertex.links) found.add(to.id);
    for (const { exit } of vertex.links)
      if (exit.testLeadsTo && vertices.has(exit.testLeadsTo)) found.add(exit.testLeadsTo);
    if (vertex.callee) found.add(vertex.callee.id);
  }
  return found;
}

function buildGraph(ctx: ProjectContext): Graph {
  const steps = allSteps(ctx.project);
  const vertices = new Map(steps.map((step) => [step.id, vertexOf(ctx, step)]));
  const main = mainFlow(ctx.project);
  const start = startOf(ctx, main);
  const linkedFromStart = stepsFrom(vertices, start ? [start] : []);
  // A transfer agent cannot hand off, so a briefing goes no further than any other agent's card.
  const otherAgent = (step: Step): boolean => agentOf(ctx, step)?.isTransferAgent === false;
  const linkedBriefings = [...vertices.values()].flatMap(({ step, briefing }) =>
    briefing ? [{ id: step.id, first: briefing, linked: stepsFrom(vertices, [briefing], otherAgent) }] : [],
  );

  // A from-anywhere step needs no link, so it belongs to the briefings whose Bridge or Cancel it leads to.
  const anywhere: Step[] = [];
  const privateAnywhere = new Map(linkedBriefings.map(({ id }) => [id, [] as Step[]]));
  for (const step of steps.filter((candidate) => candidate.anywhere)) {
    let owners = linkedBriefings.filter(({ linked }) => linked.has(step.id));
    if (owners.length === 0 && linkedBriefings.length > 0 && !linkedFromStart.has(step.id)) {
      const ends = [...stepsFrom(vertices, [step], otherAgent)].filter(
        (id) => boundaryOf(ctx, (vertices.get(id) as Vertex).step) === "briefing-end",
      );
      owners = linkedBriefings.filter(({ linked }) => ends.some((id) => linked.has(id)));
      if (owners.length === 0 && ends.length > 0) owners = linkedBriefings;
    }
    for (const { id } of owners) privateAnywhere.get(id)?.push(step);
    if (owners.length === 0 || linkedFromStart.has(step.id)) anywhere.push(step);
  }

  const briefings = new Map(
    linkedBriefings.map(({ id, first }) => {
      const own = privateAnywhere.get(id) ?? [];
      return [id, { anywhere: own, steps: stepsFrom(vertices, [first, ...own], otherAgent) }];
    }),
  );

  // A subflow's from-anywhere steps count only once the subflow itself can be reached.
  let callerSteps = linkedFromStart;
  for (let waiting = anywhere; ;) {
    const reached = callerSteps;
    const isOpen = (step: Step): boolean => {
      const flow = flowOfStep(ctx.project, step.id) ?? main;
      return flow === main || reached.has(startOf(ctx, flow)?.id ?? "");
    };
    const opened = waiting.filter(isOpen);
    if (opened.length === 0) break;
    waiting = waiting.filter((step) => !opened.includes(step));
    callerSteps = new Set([...reached, ...stepsFrom(vertices, opened, (step) => reached.has(step.id))]);
  }
  return { start, vertices, callerSteps, anywhere, briefings };
}

/** The total size of all briefings, counted once per transfer. Returns early once it exceeds `most`. */
export function briefedSteps(ctx: ProjectContext, most: number): number {
  const steps = allSteps(ctx.project);
  const firsts = steps
    .filter((step) => transfers(ctx, step))
    .flatMap((step) => vertexOf(ctx, step).briefing ?? []);
  let count = 0;
  for (const first of firsts) {
    const found = new Set([first]);
    for (const step of found) {
      if (++count > most) return count;
      if (agentOf(ctx, step)?.isTransferAgent === false) continue;
      const { links, callee } = vertexOf(ctx, step);
      for (const { to } of links) found.add(to);
      if (callee) found.add(callee);
    }
  }
  return count;
}

/** The steps of transfer agents' private conversations. */
export function briefingSteps(ctx: ProjectContext): Set<string> {
  if (briefedSteps(ctx, 0) === 0) return new Set();
  const { briefings, callerSteps } = graphOf(ctx);
  return new Set(
    [...briefings.values()].flatMap(({ steps }) => [...steps].filter((id) => !callerSteps.has(id))),
  );
}

export function reachableSteps(ctx: ProjectContext): Set<string> {
  const { briefings, callerSteps } = graphOf(ctx);
  const briefed = [...briefings].flatMap(([transfer, { steps }]) =>
    callerSteps.has(transfer) ? [...steps] : [],
  );
  const reached = new Set(callerSteps);
  for (const id of briefed) reached.add(id);
  return reached;
}

export interface Approach {
  /** The id of the Agent step that has the call on arrival. */
  agent: string | null;
  subflows: string[];
}

const approachesByGraph = new WeakCache<Graph, (stepId: string) => Approach>();

/** The agent and subflow stack with which a call reaches a step by its shortest path. */
export function approachTo(ctx: ProjectContext, stepId: string): Approach {
  return approachesByGraph.get(graphOf(ctx), (graph) => findApproaches(ctx, graph))(stepId);
}

function findApproaches(
  ctx: ProjectContext,
  { start, vertices, anywhere }: Graph,
): (stepId: string) => Approach {
  const approaches = new Map<string, Approach>();
  let firstAgent: string | null = null;
  const spread = (root: Step, from: Approach): void => {
    if (approaches.has(root.id)) return;
    approaches.set(root.id, from);
    const queue = [root.id];
    for (const id of queue) {
      const { step, links, callee, briefing } = vertices.get(id) as Vertex;
      const { agent: before, subflows } = approaches.get(id) as Approach;
      const agent = agentOf(ctx, step) ? id : before;
      firstAgent ??= agent;
      const visit = (next: Step | undefined, approach: Approach): void => {
        if (!next || approaches.has(next.id)) return;
        approaches.set(next.id, approach);
        queue.push(next.id);
      };
      for (const { to } of links) visit(to, { agent, subflows });
      visit(callee, { agent, subflows: [...subflows, id] });
      visit(briefing, { agent: null, subflows: [] });
    }
  };
  if (start) spread(start, { agent: null, subflows: [] });
  firstAgent ??=
    allSteps(ctx.project).find((step) => agentOf(ctx, step)?.isTransferAgent === false)?.id ?? null;
  for (const step of anywhere) spread(step, { agent: firstAgent, subflows: [] });
  return (stepId) => approaches.get(stepId) ?? { agent: firstAgent, subflows: [] };
}
