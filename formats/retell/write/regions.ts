import { allSteps, findFlow, flowOfStep, linkedStep, mainFlow } from "../../../engine/document/lookup.ts";
import type { Flow, Step } from "../../../engine/document/project.ts";
import { graphOf } from "../../../engine/kinds/graph.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { agentOf, conversationOf, startOf, waits } from "../../../engine/kinds/traits.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { isPlaceholder, retellInfo } from "../source-info.ts";

// Retell keeps each agent in a file of its own, so one canvas is divided among its agents.

export interface Region {
  /** Absent only in a flow that has no Agent. */
  agent: Step | undefined;
  isMain: boolean;
  /** In the order of their flow. Another Agent among them is where the call is handed off. */
  steps: Step[];
  subflows: Flow[];
}

export class Regions {
  readonly all: Region[];
  /** Steps that a call reaches before any agent has it. */
  readonly beforeAgent: Set<Step>;
  readonly #ctx: ProjectContext;
  /** Steps of the agents after the first. */
  readonly #claimed = new Set<Step>();
  readonly #order = new Map<Step, number>();
  readonly #inside = new Map<Flow, Step[]>();
  #lastWaited: Map<Step, Step[]> | undefined;

  constructor(ctx: ProjectContext) {
    this.#ctx = ctx;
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

  /** A subflow's steps, less those of any transfer agent in it. */
  stepsOf(flow: Flow): Step[] {
    let steps = this.#inside.get(flow);
    if (!steps) this.#inside.set(flow, (steps = this.#sorted(this.#walk(this.#seeds(flow), undefined))));
    return steps;
  }

  /** Up to two of the steps where the agent may last have listened before this one. */
  lastWaited(step: Step): readonly Step[] {
    if (!this.#lastWaited) {
      const ctx = this.#ctx;
      const before = (this.#lastWaited = new Map<Step, Step[]>());
      const listens = (one: Step): boolean => conversationOf(ctx, one) !== undefined && waits(ctx, one);
      const reached = allSteps(ctx.project)
        .filter(listens)
        .map((one) => [one, one] as const);
      for (const [from, listener] of reached) {
        for (const { to } of graphOf(ctx).vertices.get(from.id)?.links ?? []) {
          const known = before.get(to) ?? [];
          if (known.length > 1 || known.includes(listener)) continue;
          before.set(to, [...known, listener]);
          if (!listens(to)) reached.push([to, listener]);
        }
      }
    }
    return this.#lastWaited.get(step) ?? [];
  }
}
