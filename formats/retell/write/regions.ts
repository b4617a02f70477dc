import { listens } from "../../toolkit/export/steps.ts";
import { WeakCache } from "../../../utils/weak-cache.ts";
import { allSteps, findFlow, flowOfStep, linkedStep, mainFlow } from "../../../engine/document/lookup.ts";
import type { Flow, Step } from "../../../engine/document/project.ts";
import { graphOf } from "../../../engine/kinds/graph.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { agentOf, startOf } from "../../../engine/kinds/traits.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { isPlaceholder, retellInfo } from "../source-info.ts";

// Retell keeps each agent in a file of its own, so the project's steps are divided into one region for each agent.

export interface Region {
  /** Absent only in a flow that has no Agent. */
  agent: Step | undefined;
  isMain: boolean;
  /** In the order of their flow. Another Agent among them is where the call is handed off. */
  steps: Step[];
  subflows: Flow[];
}

function lastListeners(ctx: ProjectContext): Map<Step, Step[]> {
  const before = new Map<Step, Step[]>();
  const reached = allSteps(ctx.project).flatMap((step) =>
    listens(ctx, step) ? [[step, step] as const] : [],
  );
  for (const [from, listener] of reached) {
    for (const { to } of graphOf(ctx).vertices.get(from.id)?.links ?? []) {
      const known = before.get(to) ?? [];
      if (known.length > 1 || known.includes(listener)) continue;
      before.set(to, [...known, listener]);
      if (!listens(ctx, to)) reached.push([to, listener]);
    }
  }
  return before;
}

export class Regions {
  readonly all: Region[];
  /** Steps that a call reaches before any agent has it. */
  readonly beforeAgent: Set<Step>;
  readonly #ctx: ProjectContext;
  /** Steps of the agents after the first. */
  readonly #claimed = new Set<Step>();
  readonly #order = new Map<Step, number>();
  readonly #inside = new WeakCache<Flow, Step[]>();
  readonly #lastWaited: Map<Step, Step[]>;

  constructor(ctx: ProjectContext) {
    this.#ctx = ctx;
    this.#lastWaited = lastListeners(ctx);
    const { project } = ctx;
    const steps = allSteps(project);
    for (const [index, step] of steps.entries()) this.#order.set(step, index);
    const start = startOf(ctx, mainFlow(project));
    this.beforeAgent = this.#walk(start ? [start] : [], undefined);
    const agents = steps.filter((step) => step.kind === "agent" && !isPlaceholder(step));
    const first = [...this.beforeAgent].find((step) => agents.includes(step));
    for (const agent of agents) this.beforeAgent.delete(agent);

    const others = agents.flatMap((agent) => (agent === first ? [] : this.#region(agent, false, [agent])));
    for (const { agent, steps: own } of others)
      for (const step of own) if (step === agent || step.kind !== "agent") this.#claimed.add(step);
    const main = this.#region(first, true, this.#seeds(mainFlow(project)));
    this.all = [main, ...others];
    const used = new Set(this.all.flatMap((region) => this.#addSubflows(region)));
    for (const flow of project.flows.slice(1)) {
      const { home, role } = retellInfo(flow) ?? {};
      const holder = this.all.find(({ agent }) => agent?.id === home) ?? (used.has(flow) ? undefined : main);
      if (role !== "shared" && (home !== undefined || !used.has(flow))) holder?.subflows.push(flow);
    }
    for (const region of this.all) {
      const own = new Set(region.subflows);
      region.subflows = project.flows.filter((flow) => own.has(flow));
    }
  }

  #walk(seeds: readonly Step[], owner: Step | undefined): Set<Step> {
    const found = new Set(seeds);
    for (const step of found) {
      if (step.kind === "agent" && step !== owner) continue;
      for (const exit of Object.keys(step.links)) {
        const next = linkedStep(this.#ctx.project, step, exit);
        if (next && !(step.kind === "transfer" && exit === "briefing")) found.add(next);
      }
    }
    return found;
  }

  #sorted(steps: Iterable<Step>): Step[] {
    return [...steps].sort((a, b) => (this.#order.get(a) ?? 0) - (this.#order.get(b) ?? 0));
  }

  #seeds(flow: Flow): Step[] {
    return flow.steps.filter((step) => !this.#claimed.has(step) && !isPlaceholder(step));
  }

  #region(agent: Step | undefined, isMain: boolean, seeds: readonly Step[]): Region {
    const ctx = this.#ctx;
    const { anywhere, briefings, vertices } = graphOf(ctx);
    const flow = (agent && flowOfStep(ctx.project, agent.id)) ?? mainFlow(ctx.project);
    const interrupting =
      agent && !isMain && agentOf(ctx, agent)?.isTransferAgent
        ? [...briefings].flatMap(([id, briefing]) =>
            vertices.get(id)?.briefing === agent ? briefing.anywhere : [],
          )
        : anywhere;
    const isOurs = (step: Step): boolean => {
      const info = retellInfo(step);
      return flowOfStep(ctx.project, step.id) === flow && (!info || (info.home ?? agent?.id) === agent?.id);
    };
    const added =
      retellInfo(agent)?.file && !isMain
        ? flow.steps.filter((step) => retellInfo(step)?.home === agent?.id)
        : [];
    const interrupters = interrupting.filter((step) => isOurs(step) && (isMain || !retellInfo(step)));
    const steps = this.#walk(
      [...seeds, ...added.filter((step) => !isPlaceholder(step)), ...interrupters],
      agent,
    );
    return { agent, isMain, steps: this.#sorted(steps), subflows: [] };
  }

  #addSubflows(region: Region): Flow[] {
    const found = new Set<Flow>();
    for (const step of region.steps) this.#noteSubflow(step, found);
    for (const flow of found) for (const step of this.stepsOf(flow)) this.#noteSubflow(step, found);
    region.subflows = [...found].filter((flow) => retellInfo(flow)?.role !== "shared");
    return region.subflows;
  }

  #noteSubflow(step: Step, found: Set<Flow>): void {
    const { project } = this.#ctx;
    const flow = step.kind === "subflow" ? findFlow(project, textOf(step.config.flow)) : undefined;
    if (flow && flow !== mainFlow(project)) found.add(flow);
  }

  /** A subflow's steps, without those of any transfer agent in it. */
  stepsOf(flow: Flow): Step[] {
    return this.#inside.get(flow, () => this.#sorted(this.#walk(this.#seeds(flow), undefined)));
  }

  /** Up to two of the steps where the agent may last have listened before this one. */
  lastWaited(step: Step): readonly Step[] {
    return this.#lastWaited.get(step) ?? [];
  }
}
