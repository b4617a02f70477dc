import { groupBy } from "../../../utils/group-by.ts";
import { valueOf } from "../../../expression-lang/index.ts";
import type { Step } from "../../document/project.ts";
import type { Source } from "../../call/request.ts";
import { graphOf, type Vertex } from "../../kinds/graph.ts";
import type { Exit, ProjectContext } from "../../kinds/kind.ts";
import { conversationOf, waits } from "../../kinds/traits.ts";
import { assignsOf, rulesOf } from "../formulas.ts";
import { proveImpossible, type Proofs } from "../proof/impossible.ts";
import { VariableUses } from "../variable-uses.ts";
import { CallTree, entriesAt, exitKey, type SearchNode, type Scenario } from "./call-tree.ts";
import { formulasFor, ConcolicSolver } from "./concolic-solver.ts";
import { counterTargetsIn, type CounterTarget } from "./counter-targets.ts";
import { DistanceMap } from "./distances.ts";
import { replayFrom } from "./replay.ts";
import { scenariosOf, otherChannelAndDirection, setupsFor, valuesFor } from "./scenarios.ts";
import { Search, type SearchGoal, type MissedBranch } from "./search.ts";
import { TRUE } from "./solve.ts";

// Coverage-guided test generation by concolic execution. Every call runs on the real machine, and is a path in one
// `CallTree`.
// 1. An abstract interpretation (proof/reach.ts) rules out the exits that no call can take.
// 2. A breadth-first sweep tries every move once at each location, in each scenario.
// 3. For the exits that are still open, `Search` runs a best-first search, in rounds with growing budgets.
// Throughout, `ConcolicSolver` solves for the inputs that flip a rule, and replays the call with them.
// Budgets count moves, never time, so the result is deterministic.

export interface Progress {
  /** Exits that are covered or proven impossible. */
  settled: number;
  total: number;
  /** Moves that the engine has run. */
  moves: number;
}

interface ExplorerOptions {
  onProgress?: (progress: Progress) => void;
  /** The source that the calls' inputs are attributed to. */
  by?: Source;
}

/** The budget of one search in each round, in new moves. Later rounds also distinguish calls by more variables. */
const ROUNDS = [80, 400, 1500, 6000];
/** The total budget, in moves: `least`, plus `perExit` for each exit. */
const MOVES = { least: 15_000, perExit: 8 };
/** The budget for sweeping each scenario but the first. */
const SIDE_MOVES = 400;

/** Searches for calls that take the exits that are neither covered nor proven impossible. */
export class Explorer {
  readonly ctx: ProjectContext;
  readonly uses: VariableUses;
  readonly tree: CallTree;
  readonly search: Search;
  readonly map: DistanceMap;
  readonly proofs: Proofs;
  readonly solver: ConcolicSolver;
  /** By exit: the first call that took it. */
  readonly covered = new Map<string, SearchNode>();
  /** By step: the first call that entered it. */
  readonly reached = new Map<string, SearchNode>();
  readonly #vertices: Vertex[];
  readonly #open = new Set<string>();
  readonly #scenarios: Scenario[];
  readonly #total: number;
  /** By counter: the lowest target that this round failed to reach. Higher targets wait for the next round. */
  readonly #missedTargets = new Map<string, number>();
  readonly #swept = new Set<string>();
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  /** How many of the tree's nodes the solver has inspected. */
  #inspected = 0;
  readonly #unswept = new Map<Scenario, { nodes: SearchNode[]; next: number }>();

  constructor(ctx: ProjectContext, { onProgress, by = "explorer" }: ExplorerOptions = {}) {
    this.ctx = ctx;
    this.#onProgress = onProgress;
    this.uses = new VariableUses(ctx);
    this.proofs = proveImpossible(ctx, this.uses);
    this.tree = new CallTree(ctx, this.uses, by);
    this.map = new DistanceMap(ctx);
    this.solver = new ConcolicSolver(this.tree, this.uses);
    this.search = new Search(this.tree, this.map, this.uses, () => this.inspectNewNodes());
    this.#scenarios = scenariosOf(ctx, this.uses);
    this.#vertices = [...graphOf(ctx).vertices.values()];
    this.#total = this.#vertices.reduce((sum, { exits }) => sum + exits.length, 0);
    for (const vertex of this.#vertices) {
      const { step, exits } = vertex;
      for (const { id } of exits)
        if (!this.proofs.exits.get(step.id)?.has(id)) this.#open.add(exitKey(step.id, id));
      this.#addFormulaGoals(vertex);
    }
    this.tree.onNode = (node) => this.#record(node);
  }

  #record(node: SearchNode): void {
    for (const key of node.exits) {
      if (!this.covered.has(key)) this.covered.set(key, node);
      this.#open.delete(key);
    }
    for (const { type, step } of entriesAt(node))
      if (type === "step" && step !== null && !this.reached.has(step)) this.reached.set(step, node);
    const unswept = this.#unswept.get(node.scenario) ?? { nodes: [], next: 0 };
    unswept.nodes.push(node);
    this.#unswept.set(node.scenario, unswept);
    const moves = this.tree.nodes.length;
    if (moves % 100 === 1)
      this.#onProgress?.({ settled: this.#total - this.#open.size, total: this.#total, moves });
  }

  #isOpen(step: Step, ...exits: readonly Pick<Exit, "id">[]): boolean {
    return exits.some(({ id }) => this.#open.has(exitKey(step.id, id)));
  }

  #isUnreached({ id }: Step): boolean {
    return !this.reached.has(id) && !this.proofs.steps.has(id);
  }

  #isSettled({ step, exits }: Vertex): boolean {
    return !this.#isUnreached(step) && !this.#isOpen(step, ...exits);
  }

  #addFormulaGoals({ step, exits }: Vertex): void {
    // The exits that need no rule to hold have the same formulas, and so share one goal.
    const byFormulas = groupBy(exits, (exit) => JSON.stringify(formulasFor(this.ctx, step, exit)));
    for (const goalExits of byFormulas.values()) {
      const formulas = formulasFor(this.ctx, step, goalExits[0] as Exit);
      this.solver.add({ step: step.id, formulas, isOpen: () => this.#isOpen(step, ...goalExits) });
    }
    for (const { value } of assignsOf(this.ctx, step) ?? []) {
      const addGoal = (expected: "works" | "breaks", goalExits: Exit[]): void =>
        this.solver.add({
          step: step.id,
          formulas: [{ source: value, expected }],
          isOpen: () => this.#isOpen(step, ...goalExits),
        });
      addGoal("works", exits.slice(0, 1));
      addGoal("breaks", exits.slice(1));
    }
    if (step.anywhere?.type === "rule") {
      const formulas = [{ source: step.anywhere.text, expected: TRUE }];
      this.solver.add({ formulas, isOpen: () => this.#isUnreached(step) });
    }
  }

  inspectNewNodes(): void {
    const { nodes } = this.tree;
    while (this.#inspected < nodes.length) this.solver.inspect(nodes[this.#inspected++] as SearchNode);
  }

  /** Breadth-first: tries every move at each location that a scenario reaches for the first time. */
  #sweep(scenario: Scenario, budget: number, isDone: () => boolean): void {
    const unswept = this.#unswept.get(scenario);
    const limit = this.tree.nodes.length + budget;
    while (unswept && unswept.next < unswept.nodes.length && this.tree.nodes.length < limit && !isDone()) {
      const node = unswept.nodes[unswept.next++] as SearchNode;
      const location = this.search.location(node);
      if (this.#swept.has(location)) continue;
      this.#swept.add(location);
      const { leg, handOffs } = node.state.context;
      for (const { move, dedupeKey } of this.search.options(node)) {
        const once = `${scenario.id} ${leg.agent} ${handOffs} ${dedupeKey}`;
        if (dedupeKey !== undefined && this.#swept.has(once)) continue;
        this.#swept.add(once);
        this.tree.after(node, move);
      }
      this.inspectNewNodes();
    }
  }

  /** Replays the call that reached a step with the other times, channels and values that may change its outcome. */
  #tryOtherSetups({ step, exits }: Vertex): void {
    const node = this.reached.get(step.id);
    const own = exits.filter(
      ({ type }) => type === "outcome" || (type === "otherwise" && waits(this.ctx, step)),
    );
    if (!node || conversationOf(this.ctx, step)) return;
    const { setup } = node.state.context;
    const changes = [...setupsFor(this.ctx, step, setup), ...otherChannelAndDirection(setup)];
    const tries = [
      ...changes.map((change) => ({ change, values: {} })),
      ...valuesFor(this.ctx, step).map((values) => {
        const inputs = Object.entries(values).filter(([name]) => this.uses.isInput(name));
        return { change: { variables: { ...setup.variables, ...Object.fromEntries(inputs) } }, values };
      }),
    ];
    for (const { change, values } of tries) {
      if (!this.#isOpen(step, ...own)) return;
      const scenario = { id: this.#scenarios.length, setup: { ...setup, ...change }, findsValues: true };
      this.#scenarios.push(scenario);
      const before = this.covered.size;
      const last = replayFrom(this.tree, node, scenario, values);
      const goal = { steps: [step.id], variables: [], isMet: () => !this.#isOpen(step, ...own) };
      this.search.towards(goal, last, ROUNDS[0] ?? 0);
      if (this.covered.size === before) this.#unswept.delete(scenario);
    }
  }

  #missedBranches(node: SearchNode): MissedBranch[] {
    const steps = new Set(node.events.flatMap(({ type, step }) => (type === "formula" ? [step] : [])));
    return [...steps].flatMap((id) => {
      const { step, links } = this.tree.program.plan.vertex(id);
      return links.flatMap(({ exit, to }): MissedBranch[] => {
        const key = exitKey(id, exit.id);
        const formulas = formulasFor(this.ctx, step, exit);
        if (formulas.length === 0 || node.exits.includes(key) || this.proofs.exits.get(id)?.has(exit.id))
          return [];
        return [
          {
            key,
            leadsTo: this.#open.has(key) ? id : to.id,
            take: () => this.solver.tryAt(node, { step: id, formulas }, true),
          },
        ];
      });
    });
  }

  #steer(vertex: Vertex, round: number, budget: number): void {
    const { step, exits } = vertex;
    const isMet = (): boolean => this.#isSettled(vertex);
    const variables = this.uses.withOrigins(this.uses.readAt.get(step.id) ?? []);
    const needs = variables.filter((name) => {
      const { setBy = [], declared } = this.uses.known.get(name) ?? {};
      return setBy.length > 0 && (declared?.initial ?? null) === null;
    });
    const missedBranches = (node: SearchNode): MissedBranch[] => this.#missedBranches(node);
    const keepLow = variables.filter(
      (name) => this.uses.givenBy.has(name) && this.uses.known.get(name)?.type === "number",
    );
    const targets = counterTargetsIn(
      rulesOf(this.ctx, step).filter((rule) => this.#isOpen(step, rule)),
      keepLow,
      this.uses.formulas,
    );
    const open = exits.filter((exit) => this.#isOpen(step, exit));
    const isTooFar = ({ name, to }: Omit<CounterTarget, "isWholeRule">): boolean =>
      to > (this.#missedTargets.get(name) ?? Infinity);
    if (
      targets.filter((target) => target.isWholeRule && isTooFar(target)).length === open.length &&
      open.length > 0
    )
      return;
    const strategies: Pick<SearchGoal, "variables" | "needs" | "keepLow" | "counterTarget">[] = [
      ...targets.map((counterTarget) => ({ variables, needs, counterTarget })),
      ...(needs.length > 0 ? [{ variables, needs }] : []),
      { variables },
      ...(keepLow.length > 0 ? [{ variables, keepLow }] : []),
      ...(round > 1 ? [{ variables: "live" as const }] : []),
    ];
    for (const strategy of strategies) {
      // A strategy is repeated for as long as it covers new exits.
      for (let left = Infinity; !isMet() && this.#open.size < left;) {
        left = this.#open.size;
        this.search.towards({ steps: [step.id], isMet, missedBranches, ...strategy }, "anywhere", budget);
      }
    }
    for (const { name, to } of isMet() ? [] : targets) {
      const gotThere = ({ state }: SearchNode): boolean =>
        Number(valueOf(state.context.leg.variables, name)) >= to;
      if (!isTooFar({ name, to }) && !this.tree.nodes.some(gotThere)) this.#missedTargets.set(name, to);
    }
  }

  /** With `only`, it stops once those steps are entered and their exits settled. */
  run(only?: readonly Step[]): void {
    const { tree } = this;
    const limit = MOVES.least + MOVES.perExit * this.#total;
    const pending = only?.map(({ id }) => tree.program.plan.vertex(id));
    const isDone = (): boolean => {
      for (let last = pending?.at(-1); last && this.#isSettled(last); last = pending?.at(-1)) pending?.pop();
      return pending?.length === 0;
    };
    const sweep = (sideMoves: number): void => {
      for (const scenario of this.#scenarios)
        this.#sweep(scenario, scenario.id === 0 ? limit - tree.nodes.length : sideMoves, isDone);
    };
    for (const scenario of this.#scenarios) tree.begin(scenario);
    this.inspectNewNodes();
    sweep(SIDE_MOVES);

    const triedSetups = new Set<Vertex>();
    for (const [round, budget] of ROUNDS.entries()) {
      this.solver.newRound();
      this.#missedTargets.clear();
      const tried = new Set<Vertex>();
      // Only reached steps and from-anywhere steps are targets, as their exits lead to all the others.
      const isDue = (vertex: Vertex): boolean =>
        !tried.has(vertex) &&
        (this.reached.has(vertex.step.id)
          ? this.#isOpen(vertex.step, ...vertex.exits)
          : Boolean(vertex.step.anywhere) && this.#isUnreached(vertex.step));
      for (let due = this.#vertices.filter(isDue); due.length > 0; due = this.#vertices.filter(isDue)) {
        // Rule exits come first, because passing a rule tends to open other exits.
        const hasOpenRule = ({ step, exits }: Vertex): boolean =>
          this.#isOpen(step, ...exits.filter(({ type }) => type === "rule"));
        for (const vertex of due.some(hasOpenRule) ? due.filter(hasOpenRule) : due) {
          tried.add(vertex);
          if (this.search.effort >= limit || isDone()) return;
          if (!triedSetups.has(vertex)) this.#tryOtherSetups(vertex);
          triedSetups.add(vertex);
          const before = this.covered.size;
          this.#steer(vertex, round, Math.min(budget, limit - this.search.effort));
          if (this.covered.size > before) sweep(this.#open.size > 0 ? 50 : 0);
        }
      }
    }
  }
}
