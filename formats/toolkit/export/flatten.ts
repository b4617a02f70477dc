import { findDestination, flowOfStep, linkedStep, mainFlow } from "../../../engine/document/lookup.ts";
import type { CarryOver, Step } from "../../../engine/document/project.ts";
import {
  briefingSteps,
  graphOf,
  reachableSteps,
  stepsFrom,
  type Graph,
  type Link,
} from "../../../engine/kinds/graph.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { startOf, subflowOf } from "../../../engine/kinds/traits.ts";
import { listOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import type { FlatFlow, FlatStep, FlatLink } from "./flat-flow.ts";
import {
  agentConfig,
  describeTool,
  hangsUpSilently,
  lineOf,
  listens,
  spoken,
  transferOf,
  whenToUse,
} from "./steps.ts";
import type { ExportReport } from "./report.ts";

// Turns a project into one flat graph, for runtimes that have no subflows and no from-anywhere steps.

/** Copies grow exponentially with nesting. Past these limits, the step that needs more is unsupported. */
export const FLATTEN_LIMITS = { copies: 5000, spreadLinks: 50_000 } as const;

const LINK_ORDER = ["outcome", "rule", "words", "always"];
const ONWARD_EXITS = new Set(["next", "otherwise", "done"]);

interface Context {
  /** The Subflow steps that are running, outermost first. */
  stack: readonly Step[];
  agent?: Step;
  /** Inside a from-anywhere step `by`: the interrupted step to return to. */
  back?: { to: FlatStep; by: Step };
}

type Arrival = Pick<FlatLink, "to" | "carryOver">;

export interface FlattenOptions {
  /** Flattens this transfer's briefing instead of the caller's leg. */
  briefingOf?: Step;
  /** The runtime can resume an interrupted step itself, so nothing is copied for the return. */
  resumes?: boolean;
}

class Flattener {
  readonly flatSteps: FlatStep[] = [];
  readonly #contexts = new Map<FlatStep, Context>();
  readonly #byKey = new Map<string, FlatStep>();
  readonly #ids: UniqueNames;
  readonly #placed = new Set<string>();
  readonly #seen = new Set<string>();
  readonly #ctx: ProjectContext;
  readonly #report: ExportReport;
  readonly #options: FlattenOptions;
  readonly #graph: Graph;
  /** The steps that links from Start reach. Entering one ends an interruption. */
  readonly #ordinary: Set<string>;
  #linked = 0;
  #spread = 0;
  #spreadLinks = 0;

  constructor(ctx: ProjectContext, report: ExportReport, options: FlattenOptions) {
    [this.#ctx, this.#report, this.#options] = [ctx, report, options];
    this.#graph = graphOf(ctx);
    this.#ids = new UniqueNames(this.#graph.vertices.keys(), "_");
    this.#ordinary = stepsFrom(this.#graph.vertices, this.#graph.start ? [this.#graph.start] : []);
  }

  reached(step: Step): boolean {
    return this.#seen.has(step.id);
  }

  #copyOf(step: Step, context: Context, variant = ""): FlatStep | undefined {
    // Nothing follows an End, so one copy serves every link to it.
    const key = JSON.stringify(
      step.kind === "end"
        ? [step.id]
        : [step.id, variant, context.agent?.id, context.back?.to.id, context.stack.map(({ id }) => id)],
    );
    const known = this.#byKey.get(key);
    if (known) return known;
    const isCopy = this.#placed.has(step.id);
    if (isCopy && this.flatSteps.length - this.#placed.size >= FLATTEN_LIMITS.copies) {
      const note = `Writing it out for each subflow, agent and interruption that reaches it passes the limit of ${FLATTEN_LIMITS.copies} copies.`;
      this.#report.unsupported(step, note);
      return undefined;
    }
    this.#placed.add(step.id);
    const id = isCopy ? this.#ids.take(step.id) : step.id;
    const flat = { id, step, agent: context.agent, listens: listens(this.#ctx, step), links: [] };
    this.#byKey.set(key, flat);
    this.#contexts.set(flat, context);
    this.flatSteps.push(flat);
    return flat;
  }

  /** The flat step that a link to `first` arrives at, skipping steps that only forward the call. */
  enter(first: Step | undefined, from: Context): Arrival | undefined {
    const { project } = this.#ctx;
    const passed = new Set<string>();
    let carryOver: CarryOver | undefined;
    let context = from;
    const arrive = (step: Step, variant?: string): Arrival | undefined => {
      const to = this.#copyOf(step, context, variant);
      return to && { to, carryOver };
    };
    for (let step = first; step;) {
      const visit = [step.id, ...context.stack.map(({ id }) => id)].join("\n");
      // A loop that never waits is already reported by the checker.
      if (passed.has(visit) || passed.size > FLATTEN_LIMITS.copies) return undefined;
      passed.add(visit);
      this.#seen.add(step.id);
      if (context.back && step !== context.back.by && this.#ordinary.has(step.id))
        context = { ...context, back: undefined };
      const runner = context.stack.at(-1);
      const handOff = this.#handOff(step);

      if (step.kind === "subflow") {
        const flow = subflowOf(this.#ctx, step);
        if (!flow || context.stack.some((outer) => subflowOf(this.#ctx, outer) === flow)) {
          this.#report.unsupported(
            step,
            flow ? "A subflow that runs itself cannot be written out in place." : "It names no subflow.",
          );
          return undefined;
        }
        this.#report.rewritten(step, "The subflow's steps are copied in its place.");
        context = { ...context, stack: [...context.stack, step] };
        step = startOf(this.#ctx, flow);
      } else if (step.kind === "start" && runner) step = linkedStep(project, step, "next");
      else if (step.kind === "return" && runner) {
        this.#report.rewritten(step, "It becomes a link to what follows the subflow.");
        if (spoken(lineOf(step))) return arrive({ ...step, kind: "say" });
        context = { ...context, stack: context.stack.slice(0, -1) };
        const next = runner.conditions?.length ? undefined : linkedStep(project, runner, "otherwise");
        if (!next) return arrive({ ...runner, kind: "branch" });
        step = next;
      } else if (handOff) {
        this.#report.rewritten(step, "It becomes a direct hand-off to its agent.");
        const line = transferOf(project, step).config.announcement;
        if (spoken(line)) return arrive({ ...step, kind: "say", config: { ...step.config, line } });
        carryOver = handOff.carryOver ?? carryOver;
        step = handOff.to;
      } else if (step.kind === "agent") {
        const resumes = context.agent === step && spoken(agentConfig(step).greeting);
        context = { ...context, agent: step };
        // An agent who already has the call does not greet again.
        return resumes
          ? arrive({ ...step, config: { ...step.config, greeting: undefined } }, "resumed")
          : arrive(step);
      } else return arrive(step);
    }
    return undefined;
  }

  #handOff(step: Step): { to?: Step; carryOver?: CarryOver } | undefined {
    if (step.kind !== "transfer") return undefined;
    const { destination } = transferOf(this.#ctx.project, step);
    if (destination?.type !== "agent") return undefined;
    const to = this.#graph.vertices.get(step.id)?.links.find(({ exit }) => exit.id === "connected")?.to;
    return { to, carryOver: destination.carryOver };
  }

  #linkOf(flat: FlatStep, { exit, to }: Link, context: Context): FlatLink | undefined {
    const { step } = flat;
    if (exit.type === "silence" || (exit.afterLeaving && step.kind === "transfer")) {
      const when =
        exit.type === "silence" ? "when the caller stays silent" : "once the caller is put through";
      if (!hangsUpSilently(to))
        this.#report.approximated(
          step,
          `Its ${exit.label} link is left out: ${this.#report.target} runs no step ${when}.`,
        );
      return undefined;
    }
    const condition = step.conditions?.find(({ id }) => id === exit.id);
    if (condition?.text.trim() === "") return undefined;
    const arrival = this.enter(to, context);
    if (!arrival) return undefined;
    const link = { exit: exit.id, label: exit.label, text: "", ...arrival };
    if (condition) {
      const { type, text, label = "", origin } = condition;
      return { ...link, type, text, label, origin };
    }
    if (exit.type !== "tool") return { ...link, type: ONWARD_EXITS.has(exit.id) ? "always" : "outcome" };
    const destination = findDestination(this.#ctx.project, exit.id.replace(/^to:/, ""));
    const tool = [step, flat.agent]
      .flatMap((owner) => owner?.tools ?? [])
      .find(({ off, config }) => !off && listOf(config.destinations).includes(destination?.id ?? ""));
    if (tool?.sayWhileRunning)
      this.#report.approximated(step, "What its transfer tool says while it runs is left out.");
    const text = `${destination ? whenToUse(destination) : ""} ${describeTool(tool)}`.trim();
    return { ...link, type: "words", text, carryOver: arrival.carryOver ?? destination?.carryOver };
  }

  #link(flat: FlatStep): void {
    const context = this.#contexts.get(flat) as Context;
    const vertex = this.#graph.vertices.get(flat.step.id);
    if (!vertex) return;
    const always = (exit: string, arrival: Arrival | undefined): void => {
      if (arrival) flat.links.push({ exit, type: "always", text: "", label: "", ...arrival });
    };
    if (flat.step.kind === "say" && vertex.step.kind !== "say")
      return always("next", this.enter(this.#wordless(vertex.step), context));

    flat.links = vertex.links.flatMap((graphLink) =>
      graphLink.exit.type === "tool" ? [] : (this.#linkOf(flat, graphLink, context) ?? []),
    );
    // An agent's transfer tool is offered at each of its steps that listens.
    for (const owner of flat.listens ? new Set([flat.step.id, flat.agent?.id ?? ""]) : []) {
      const depth = context.stack.findIndex(
        (runner) => subflowOf(this.#ctx, runner) === flowOfStep(this.#ctx.project, owner),
      );
      const there = { ...context, stack: context.stack.slice(0, depth + 1) };
      for (const graphLink of this.#graph.vertices.get(owner)?.links ?? []) {
        const isNew =
          graphLink.exit.type === "tool" && !flat.links.some(({ exit }) => exit === graphLink.exit.id);
        const link = isNew && this.#linkOf(flat, graphLink, there);
        if (link) flat.links.push(link);
      }
    }
    const { back } = context;
    if (!back) return;
    const goBack = back.by.id === flat.step.id ? back.by.anywhere?.goBack : undefined;
    for (const { id, type, text, label = "" } of goBack ?? [])
      flat.links.push({ exit: id, type, text, label, to: back.to });
    const runsOut =
      vertex.exits.some(({ id }) => ONWARD_EXITS.has(id)) &&
      !flat.links.some(({ type }) => type === "always");
    if (back.by.anywhere?.goBackWhenDone && !flat.listens && runsOut) always("back", back);
  }

  /** A Return or a hand-off, once its words have been said. */
  #wordless(step: Step): Step {
    return { ...step, config: { ...step.config, line: undefined, announcement: undefined } };
  }

  #linkFromAnywhere(flat: FlatStep): void {
    const { project } = this.#ctx;
    const { briefingOf, resumes } = this.#options;
    const context = this.#contexts.get(flat) as Context;
    if (!flat.listens || flat.links.some(({ exit }) => exit === "next")) return;
    const open = [mainFlow(project), ...context.stack.map((runner) => subflowOf(this.#ctx, runner))];
    for (const by of briefingOf
      ? (this.#graph.briefings.get(briefingOf.id)?.anywhere ?? [])
      : this.#graph.anywhere) {
      const depth = open.indexOf(flowOfStep(project, by.id));
      const { type = "words", text = "", coolDown, goBack = [], goBackWhenDone } = by.anywhere ?? {};
      if (depth < 0 || by.id === flat.step.id || text.trim() === "") continue;
      if (++this.#spreadLinks > FLATTEN_LIMITS.spreadLinks) {
        this.#report.unsupported(
          by,
          `Linking every step that listens to it passes the limit of ${FLATTEN_LIMITS.spreadLinks} links.`,
        );
        continue;
      }
      const goesBack = !resumes && (goBackWhenDone || goBack.length > 0);
      // One interruption inside another goes back to where the first began, which keeps the copies finite.
      const back = goesBack ? { to: context.back?.to ?? flat, by } : undefined;
      const arrival = this.enter(by, { agent: context.agent, stack: context.stack.slice(0, depth), back });
      if (arrival)
        flat.links.push({ exit: by.id, type, text, label: by.name, fromAnywhere: true, ...arrival });
      this.#report.rewritten(by, "Every step that listens gets a way to it.");
      if (goesBack)
        this.#report.approximated(
          by,
          "It is copied for each step that it can interrupt, and going back starts that step again.",
        );
      if (coolDown)
        this.#report.approximated(by, "Its cool-down is left out, so it can interrupt again at once.");
    }
  }

  /** Ordinary links come first, so that a limit drops from-anywhere links before the call's own path. */
  follow(): void {
    while (this.#spread < this.flatSteps.length) {
      while (this.#linked < this.flatSteps.length) this.#link(this.flatSteps[this.#linked++] as FlatStep);
      const flat = this.flatSteps[this.#spread++] as FlatStep;
      this.#linkFromAnywhere(flat);
      flat.links.sort((a, b) => LINK_ORDER.indexOf(a.type) - LINK_ORDER.indexOf(b.type));
    }
  }
}

export function flatten(ctx: ProjectContext, report: ExportReport, options: FlattenOptions = {}): FlatFlow {
  const { start, vertices } = graphOf(ctx);
  const flattener = new Flattener(ctx, report, options);
  const { flatSteps } = flattener;
  const root = options.briefingOf ? vertices.get(options.briefingOf.id)?.briefing : start;
  const first = flattener.enter(root, { stack: [] })?.to;
  flattener.follow();
  const firstAgent = (): Step | undefined => flatSteps.find(({ agent }) => agent)?.agent;
  if (options.briefingOf) return { first, flatSteps, firstAgent: firstAgent() };

  // A draft's unreachable steps are written too, agents first so that their steps stay with them.
  const briefing = briefingSteps(ctx);
  const { steps } = mainFlow(ctx.project);
  for (const step of [...steps.filter(({ kind }) => kind === "agent"), ...steps]) {
    if (flattener.reached(step) || briefing.has(step.id) || step.kind === "start") continue;
    flattener.enter(step, { stack: [], agent: step.kind === "agent" ? undefined : firstAgent() });
    flattener.follow();
  }
  const reachable = reachableSteps(ctx);
  for (const { step } of vertices.values()) {
    if (!flattener.reached(step) && !briefing.has(step.id)) report.leftOut(step, reachable.has(step.id));
  }
  return { first, flatSteps, firstAgent: firstAgent() };
}
