import { flowOfStep, mainFlow } from "../document/lookup.ts";
import type { Step } from "../document/project.ts";
import { graphOf, stepsFrom, type Vertex } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { agentOf, attachedTools, boundaryOf, conversationOf, subflowOf } from "../kinds/traits.ts";
import { hasOwnSteps } from "../kinds/offered-tools.ts";

// How a call can leave a step other than by the step's own links.

/** Whether the step, or a tool of its own, can finish the leg that it runs on. */
export function canEnd(ctx: ProjectContext, { step, exits }: Vertex): boolean {
  const boundary = boundaryOf(ctx, step);
  if (boundary === "return") return flowOfStep(ctx.project, step.id) === mainFlow(ctx.project);
  if (boundary && boundary !== "start") return true;
  if (exits.some(({ afterLeaving }) => afterLeaving)) return true;
  if (agentOf(ctx, step)?.isTransferAgent && !hasOwnSteps(step)) return true;
  return (
    attachedTools(ctx, step).some(({ tool }) => tool.endsCall) && conversationOf(ctx, step) !== undefined
  );
}

/** Whether the step runs a subflow with no Return. That subflow's own steps are checked for an ending. */
export function neverComesBack(ctx: ProjectContext, step: Step): boolean {
  return subflowOf(ctx, step)?.steps.every((inner) => boundaryOf(ctx, inner) !== "return") ?? false;
}

/** The steps that can run under an agent whose tools can neither end nor transfer the call. */
function underAgentsWhoStay(ctx: ProjectContext, all: readonly Vertex[]): Set<string> {
  const { vertices, anywhere } = graphOf(ctx);
  const agents = all.filter(({ step }) => agentOf(ctx, step));
  const staying = agents.filter(
    (card) => !canEnd(ctx, card) && !card.links.some(({ exit }) => exit.type === "tool"),
  );
  const withAgents = new Set(agents.map(({ step }) => flowOfStep(ctx.project, step.id)));
  const changesAgent = (step: Step): boolean =>
    agentOf(ctx, step) !== undefined || withAgents.has(subflowOf(ctx, step));
  // An interruption runs under whichever agent has the call, so it counts only if all agents are like that.
  const allStay = agents.every((card) => staying.includes(card) || agentOf(ctx, card.step)?.isTransferAgent);
  const firsts = [...staying.flatMap(({ links }) => links.map(({ to }) => to)), ...(allStay ? anywhere : [])];
  const under = stepsFrom(vertices, firsts, changesAgent);
  for (const { step } of agents) under.delete(step.id);
  return new Set([...under, ...staying.map(({ step }) => step.id)]);
}

/** Whether a from-anywhere step that leads to an ending can interrupt a conversation. */
function interruptionsThatEnd(ctx: ProjectContext, all: readonly Vertex[]): (step: Step) => boolean {
  const { project } = ctx;
  const { vertices, anywhere, briefings, callerSteps } = graphOf(ctx);
  if (anywhere.length === 0 && [...briefings.values()].every((briefing) => briefing.anywhere.length === 0))
    return () => false;
  const before = new Map(all.map(({ step }) => [step.id, [] as string[]]));
  for (const { step, links, callee } of all)
    for (const next of [...links.map(({ to }) => to), ...(callee ? [callee] : [])])
      before.get(next.id)?.push(step.id);
  const ending = new Set(all.filter((vertex) => canEnd(ctx, vertex)).map(({ step }) => step.id));
  for (const id of ending) for (const earlier of before.get(id) ?? []) ending.add(earlier);

  const covered = new Set<string>();
  const cover = (interrupters: readonly Step[], leg: ReadonlySet<string>): void => {
    const flows = new Set(
      interrupters.filter(({ id }) => ending.has(id)).map(({ id }) => flowOfStep(project, id)),
    );
    for (const flow of flows) {
      // A subflow's interruptions stay open in the subflows that it runs.
      const open = flow === mainFlow(project) ? leg : stepsFrom(vertices, flow?.steps ?? []);
      for (const id of open) if (leg.has(id)) covered.add(id);
    }
  };
  const briefed = new Set([...briefings.values()].flatMap(({ steps }) => [...steps]));
  cover(anywhere, new Set([...vertices.keys()].filter((id) => callerSteps.has(id) || !briefed.has(id))));
  for (const briefing of briefings.values()) cover(briefing.anywhere, briefing.steps);
  return ({ id }) => covered.has(id);
}

/** The steps where the call can finish, or leave for somewhere that their links do not show. */
export function stepsWithWayOut(ctx: ProjectContext, all: readonly Vertex[]): Set<string> {
  const stranded = underAgentsWhoStay(ctx, all);
  const isInterruptible = interruptionsThatEnd(ctx, all);
  const leaves = (vertex: Vertex): boolean => {
    const { step, exits } = vertex;
    if (canEnd(ctx, vertex) || neverComesBack(ctx, step) || boundaryOf(ctx, step) === "return") return true;
    if (exits.some(({ type }) => type === "back")) return true;
    return conversationOf(ctx, step) !== undefined && (!stranded.has(step.id) || isInterruptible(step));
  };
  return new Set(all.filter(leaves).map(({ step }) => step.id));
}
