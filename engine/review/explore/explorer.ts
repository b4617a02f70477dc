import { valueOf } from "../../../expression-lang/index.ts";
import type { Step } from "../../document/project.ts";
import { graphOf, type Vertex } from "../../kinds/graph.ts";
import type { Exit, ProjectContext } from "../../kinds/kind.ts";
import { conversationOf, waits } from "../../kinds/traits.ts";
import type { Source } from "../../call/request.ts";
import { assignsOf, rulesOf } from "../formulas.ts";
import { proveImpossible, type Proofs } from "../proof/impossible.ts";
import { VariableUses } from "../variable-uses.ts";
import { CallTree, entriesAt, exitKey, type Moment, type Opening } from "./call-tree.ts";
import { countsIn, type Count } from "./counts.ts";
import { StepMap } from "./distances.ts";
import { openingsOf, otherLines, setupsFor, valuesFor } from "./openings.ts";
import { replayFrom } from "./replay.ts";
import { Search, type Goal, type Turn } from "./search.ts";
import { TRUE } from "./solve.ts";
import { formulasFor, ValuesForRules, type Wish } from "./values-for-rules.ts";

export interface Progress {
  /** Exits that are covered or proven impossible. */
  settled: number;
  total: number;
  /** Moves that the engine has run. */
  moves: number;
}

interface ExplorerOptions {
  onProgress?: (progress: Progress) => void;
  /** Whom the calls' traces name as having chosen. */
  by?: Source;
}

/** The new moves that one exit may cost in each round. Later rounds also tell calls apart by more variables. */
const ROUNDS = [80, 400, 1500, 6000];
/** All searching stops after this many moves, and this many more for each exit. */
const MOVES = { least: 15_000, perExit: 8 };
/** The calls that begin unusually are followed this far when nothing needs them. */
const SIDE_MOVES = 400;

/** Steers the engine towards the exits that no call has taken yet. */
export class Explorer {
  readonly ctx: ProjectContext;
  readonly uses: VariableUses;
  readonly tree: CallTree;
  readonly search: Search;
  readonly map: StepMap;
  readonly proofs: Proofs;
  readonly values: ValuesForRules;
  /** By exit: the first call that took it. */
  readonly covered = new Map<string, Moment>();
  /** By step: the first call that entered it. */
  readonly reached = new Map<string, Moment>();
  readonly #vertices: Vertex[];
  readonly #open = new Set<string>();
  readonly #openings: Opening[];
  readonly #total: number;
  /** By counter: the lowest value that this round has failed to bring it to. Higher ones wait for the next. */
  readonly #notCountedTo = new Map<string, number>();
  readonly #swept = new Set<string>();
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  /** How many of the tree's moments have been looked at for rules, and swept from. */
  #looked = 0;
  readonly #unswept = new Map<Opening, { moments: Moment[]; next: number }>();

  constructor(ctx: ProjectContext, { onProgress, by = "explorer" }: ExplorerOptions = {}) {
    this.ctx = ctx;
    this.#onProgress = onProgress;
    this.uses = new VariableUses(ctx);
    this.proofs = proveImpossible(ctx, this.uses);
    this.tree = new CallTree(ctx, this.uses, by);
    this.map = new StepMap(ctx);
    this.values = new ValuesForRules(this.tree, this.uses);
    this.search = new Search(this.tree, this.map, this.uses, () => this.lookAtRules());
    this.#openings = openingsOf(ctx, this.uses);
    this.#vertices = [...graphOf(ctx).vertices.values()];
    this.#total = this.#vertices.reduce((sum, { exits }) => sum + exits.length, 0);
    for (const vertex of this.#vertices) {
      const { step, exits } = vertex;
      for (const { id } of exits)
        if (!this.proofs.exits.get(step.id)?.has(id)) this.#open.add(exitKey(step.id, id));
      this.#wishFor(vertex);
    }
    this.tree.onMoment = (moment) => this.#record(moment);
  }

  #record(moment: Moment): void {
    for (const key of moment.exits) {
      if (!this.covered.has(key)) this.covered.set(key, moment);
      this.#open.delete(key);
    }
    for (const { type, step } of entriesAt(moment))
      if (type === "step" && step !== null && !this.reached.has(step)) this.reached.set(step, moment);
    const unswept = this.#unswept.get(moment.opening) ?? { moments: [], next: 0 };
    unswept.moments.push(moment);
    this.#unswept.set(moment.opening, unswept);
    const moves = this.tree.moments.length;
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

  #wishFor({ step, exits }: Vertex): void {
    // All the exits that need no rule to hold have the same wish.
    const wishes = new Map<string, { formulas: Wish["formulas"]; exits: Exit[] }>();
    for (const exit of exits) {
      const formulas = formulasFor(this.ctx, step, exit);
      const key = JSON.stringify(formulas);
      wishes.set(key, { formulas, exits: [...(wishes.get(key)?.exits ?? []), exit] });
    }
    for (const { formulas, exits: wanted } of wishes.values())
      this.values.add({ step: step.id, formulas, isOpen: () => this.#isOpen(step, ...wanted) });
    for (const { value } of assignsOf(this.ctx, step) ?? []) {
      const wish = (wants: "works" | "breaks", wanted: Exit[]): void =>
        this.values.add({
          step: step.id,
          formulas: [{ source: value, wants }],
          isOpen: () => this.#isOpen(step, ...wanted),
        });
      wish("works", exits.slice(0, 1));
      wish("breaks", exits.slice(1));
    }
    if (step.anywhere?.type === "rule") {
      const formulas = [{ source: step.anywhere.text, wants: TRUE }];
      this.values.add({ formulas, isOpen: () => this.#isUnreached(step) });
    }
  }

  lookAtRules(): void {
    const { moments } = this.tree;
    while (this.#looked < moments.length) this.values.lookAt(moments[this.#looked++] as Moment);
  }

  /** Tries every option at each place that calls of one opening have come to for the first time. */
  #sweep(opening: Opening, budget: number, isDone: () => boolean): void {
    const unswept = this.#unswept.get(opening);
    const limit = this.tree.moments.length + budget;
    while (
      unswept &&
      unswept.next < unswept.moments.length &&
      this.tree.moments.length < limit &&
      !isDone()
    ) {
      const moment = unswept.moments[unswept.next++] as Moment;
      const place = this.search.place(moment);
      if (this.#swept.has(place)) continue;
      this.#swept.add(place);
      const { leg, handOffs } = moment.state.context;
      for (const { move, anywhere } of this.search.options(moment)) {
        const once = `${opening.id} ${leg.agent} ${handOffs} ${anywhere}`;
        if (anywhere !== undefined && this.#swept.has(once)) continue;
        this.#swept.add(once);
        this.tree.after(moment, move);
      }
      this.lookAtRules();
    }
  }

  /** Brings the call that reached a step there again, with the other times, channels and values that it may act on. */
  #tryOtherSetups({ step, exits }: Vertex): void {
    const moment = this.reached.get(step.id);
    const own = exits.filter(
      ({ type }) => type === "outcome" || (type === "otherwise" && waits(this.ctx, step)),
    );
    if (!moment || conversationOf(this.ctx, step)) return;
    const { setup } = moment.state.context;
    const changes = [...setupsFor(this.ctx, step, setup), ...otherLines(setup)];
    const tries = [
      ...changes.map((change) => ({ change, values: {} })),
      ...valuesFor(this.ctx, step).map((values) => {
        const inputs = Object.entries(values).filter(([name]) => this.uses.isInput(name));
        return { change: { variables: { ...setup.variables, ...Object.fromEntries(inputs) } }, values };
      }),
    ];
    for (const { change, values } of tries) {
      if (!this.#isOpen(step, ...own)) return;
      const opening = { id: this.#openings.length, setup: { ...setup, ...change }, findsValues: true };
      this.#openings.push(opening);
      const before = this.covered.size;
      const last = replayFrom(this.tree, moment, opening, values);
      const goal = { steps: [step.id], variables: [], isMet: () => !this.#isOpen(step, ...own) };
      this.search.towards(goal, last, ROUNDS[0] ?? 0);
      if (this.covered.size === before) this.#unswept.delete(opening);
    }
  }

  #turnsMissed(moment: Moment): Turn[] {
    const steps = new Set(moment.seen.flatMap(({ type, step }) => (type === "formula" ? [step] : [])));
    return [...steps].flatMap((id) => {
      const { step, links } = this.tree.program.plan.vertex(id);
      return links.flatMap(({ exit, to }): Turn[] => {
        const key = exitKey(id, exit.id);
        const formulas = formulasFor(this.ctx, step, exit);
        if (formulas.length === 0 || moment.exits.includes(key) || this.proofs.exits.get(id)?.has(exit.id))
          return [];
        return [
          {
            key,
            leadsTo: this.#open.has(key) ? id : to.id,
            take: () => this.values.tryAt(moment, { step: id, formulas }, true),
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
    const turnsMissed = (moment: Moment): Turn[] => this.#turnsMissed(moment);
    const spares = variables.filter(
      (name) => this.uses.givenBy.has(name) && this.uses.known.get(name)?.type === "number",
    );
    const counts = countsIn(
      rulesOf(this.ctx, step).filter((rule) => this.#isOpen(step, rule)),
      spares,
      this.uses.formulas,
    );
    const open = exits.filter((exit) => this.#isOpen(step, exit));
    const isTooFar = ({ name, to }: Omit<Count, "isWholeRule">): boolean =>
      to > (this.#notCountedTo.get(name) ?? Infinity);
    if (
      counts.filter((count) => count.isWholeRule && isTooFar(count)).length === open.length &&
      open.length > 0
    )
      return;
    const ways: Pick<Goal, "variables" | "needs" | "spares" | "counts">[] = [
      ...counts.map((count) => ({ variables, needs, counts: count })),
      ...(needs.length > 0 ? [{ variables, needs }] : []),
      { variables },
      ...(spares.length > 0 ? [{ variables, spares }] : []),
      ...(round > 1 ? [{ variables: "live" as const }] : []),
    ];
    for (const way of ways) {
      // A way that has found something is worth another try before the next.
      for (let left = Infinity; !isMet() && this.#open.size < left;) {
        left = this.#open.size;
        this.search.towards({ steps: [step.id], isMet, turnsMissed, ...way }, "anywhere", budget);
      }
    }
    for (const { name, to } of isMet() ? [] : counts) {
      const gotThere = ({ state }: Moment): boolean =>
        Number(valueOf(state.context.leg.variables, name)) >= to;
      if (!isTooFar({ name, to }) && !this.tree.moments.some(gotThere)) this.#notCountedTo.set(name, to);
    }
  }

  /** With `only`, it stops once those steps are settled. */
  run(only?: readonly Step[]): void {
    const { tree } = this;
    const limit = MOVES.least + MOVES.perExit * this.#total;
    const wanted = only?.map(({ id }) => tree.program.plan.vertex(id));
    const isDone = (): boolean => {
      for (let last = wanted?.at(-1); last && this.#isSettled(last); last = wanted?.at(-1)) wanted?.pop();
      return wanted?.length === 0;
    };
    const sweep = (sideMoves: number): void => {
      for (const opening of this.#openings)
        this.#sweep(opening, opening.id === 0 ? limit - tree.moments.length : sideMoves, isDone);
    };
    for (const opening of this.#openings) tree.begin(opening);
    this.lookAtRules();
    sweep(SIDE_MOVES);

    const triedSetups = new Set<Vertex>();
    for (const [round, budget] of ROUNDS.entries()) {
      this.values.newRound();
      this.#notCountedTo.clear();
      const tried = new Set<Vertex>();
      // Steps that have been reached come first, as their exits are the ways to all the others.
      const isDue = (vertex: Vertex): boolean =>
        !tried.has(vertex) &&
        (this.reached.has(vertex.step.id)
          ? this.#isOpen(vertex.step, ...vertex.exits)
          : Boolean(vertex.step.anywhere) && this.#isUnreached(vertex.step));
      for (let due = this.#vertices.filter(isDue); due.length > 0; due = this.#vertices.filter(isDue)) {
        // Other exits tend to open up once the rules are passed.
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
