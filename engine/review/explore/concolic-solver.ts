import type { Step } from "../../document/project.ts";
import type { Exit, ProjectContext } from "../../kinds/kind.ts";
import { rulesOf } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import type { CallTree, SearchNode } from "./call-tree.ts";
import { replayWith } from "./replay.ts";
import { NOT_TRUE, solve, TRUE, type Constraint } from "./solve.ts";
import { SymbolicPaths, type SymbolicValue, type EvaluatedFormula } from "./symbolic-paths.ts";

/** The results that some formulas of one step should have, in evaluation order. */
export interface FormulaGoal {
  /** If absent, the formulas may be evaluated at any step. */
  step?: string;
  formulas: { source: string; expected: Constraint["expected"] }[];
  /** Whether the goal is still worth solving. */
  isOpen(): boolean;
}

const SOLVES_PER_ROUND = 25;
const REPLAYS_PER_ROUND = 3;
/** A loop that never waits evaluates a rule many times in one move, and a value may affect only a later one. */
const MOST_ITERATIONS = 4;
const MOST_PATH_CONSTRAINTS = 60;

/** The results that a step's rules must have for a call to take this exit. */
export function formulasFor(ctx: ProjectContext, step: Step, exit: Exit): FormulaGoal["formulas"] {
  if (!["rule", "words", "otherwise", "tool", "back"].includes(exit.type)) return [];
  const backs = (step.anywhere?.goBack ?? []).filter(({ type }) => type === "rule");
  const rules = [...rulesOf(ctx, step), ...backs];
  const own = rules.findIndex(({ id }) => id === exit.id);
  return rules
    .slice(0, own < 0 ? undefined : own + 1)
    .map(({ id, text }) => ({ source: text, expected: id === exit.id ? TRUE : NOT_TRUE }));
}

/** The path condition: the results of the earlier formulas that share symbols with the goal, transitively. */
function pathConstraints(
  paths: SymbolicPaths,
  evaluated: EvaluatedFormula,
  goalConstraints: readonly Constraint[],
): Constraint[] {
  const symbols = new Set<SymbolicValue>(goalConstraints.flatMap((constraint) => constraint.symbols));
  const constraints = new Map<EvaluatedFormula, Constraint>();
  for (let size = -1; size < symbols.size;) {
    size = symbols.size;
    for (let at = evaluated.previous; at && constraints.size < MOST_PATH_CONSTRAINTS; at = at.previous) {
      const { source, result } = at.event;
      if (constraints.has(at) || result.status === "ask" || !at.symbols.some((symbol) => symbols.has(symbol)))
        continue;
      const value = result.status === "value" ? result.value : false;
      const expected = typeof value === "boolean" ? (value ? TRUE : NOT_TRUE) : "works";
      constraints.set(at, { ...paths.termOf(source, at), expected });
      for (const symbol of at.symbols) symbols.add(symbol);
    }
  }
  return [...constraints.values()];
}

/** Where a call evaluates a goal's formula, solves for inputs that meet the goal and replays the call with them. */
export class ConcolicSolver {
  readonly #tree: CallTree;
  readonly #uses: VariableUses;
  readonly #paths: SymbolicPaths;
  /** By the source of a formula. */
  readonly #goals = new Map<string, FormulaGoal[]>();
  readonly #spent = new Map<FormulaGoal, { solves: number; replays: number; tried: Set<string> }>();

  constructor(tree: CallTree, uses: VariableUses) {
    this.#tree = tree;
    this.#uses = uses;
    this.#paths = new SymbolicPaths(uses);
  }

  add(goal: FormulaGoal): void {
    for (const source of new Set(goal.formulas.map((formula) => formula.source))) {
      const goals = this.#goals.get(source) ?? [];
      goals.push(goal);
      this.#goals.set(source, goals);
    }
  }

  newRound(): void {
    this.#spent.clear();
  }

  inspect(node: SearchNode): void {
    const handled = new Map<FormulaGoal, { source: string; iterations: number }>();
    for (const event of node.events) {
      if (event.type !== "formula") continue;
      for (const goal of this.#goals.get(event.source) ?? []) {
        if ((goal.step ?? event.step) !== event.step || !goal.isOpen()) continue;
        const { source = event.source, iterations = 0 } = handled.get(goal) ?? {};
        if (source !== event.source || iterations === MOST_ITERATIONS) continue;
        handled.set(goal, { source, iterations: iterations + 1 });
        const spent = this.#spent.get(goal) ?? { solves: 0, replays: 0, tried: new Set<string>() };
        this.#spent.set(goal, spent);
        if (spent.solves >= SOLVES_PER_ROUND || spent.replays >= REPLAYS_PER_ROUND) continue;
        const evaluated = this.#paths
          .evaluatedAt(node)
          .find((other) => other.event === event) as EvaluatedFormula;
        const changes = this.#changesFor(goal, evaluated, node, spent);
        if (!changes?.size) continue;
        spent.replays++;
        replayWith(this.#tree, node, changes);
      }
    }
  }

  /** Makes one attempt at a goal from one node, and returns the replayed call. `keepsPath` requires the same path. */
  tryAt(
    node: SearchNode,
    goal: Pick<FormulaGoal, "step" | "formulas">,
    keepsPath = false,
  ): SearchNode | undefined {
    const evaluated = this.#paths
      .evaluatedAt(node)
      .find(
        ({ event }) =>
          event.step === goal.step && goal.formulas.some(({ source }) => source === event.source),
      );
    const changes =
      evaluated &&
      this.#changesFor(goal, evaluated, node, { solves: 0, tried: keepsPath ? undefined : new Set() });
    return changes && replayWith(this.#tree, node, changes);
  }

  #changesFor(
    goal: Pick<FormulaGoal, "formulas">,
    evaluated: EvaluatedFormula,
    node: SearchNode,
    spent: { solves: number; tried?: Set<string> },
  ): ReturnType<typeof solve> {
    const { formulas } = this.#uses;
    const from = goal.formulas.findIndex(({ source }) => source === evaluated.event.source);
    // Reversed: the last formula matters most, so its symbols are assigned first.
    const goalConstraints = goal.formulas
      .slice(from)
      .map(({ source, expected }) => ({ ...this.#paths.termOf(source, evaluated, node), expected }))
      .reverse();
    if (goalConstraints.every(({ symbols }) => symbols.length === 0)) return undefined;
    const anyPath = solve(goalConstraints, formulas);
    if (!anyPath) return void (spent.solves += 0.25);
    spent.solves++;
    const path = pathConstraints(this.#paths, evaluated, goalConstraints);
    const onPath = path.length > 0 ? solve([...goalConstraints, ...path], formulas) : anyPath;
    if (onPath || !spent.tried) return onPath;
    // Values that break the path condition may still reach the goal by another path, which the search can then find.
    const key = JSON.stringify(
      [...anyPath].map(([symbol, value]) => [
        symbol.from.type,
        symbol.node.parent?.state.context.request?.step,
        value,
      ]),
    );
    if (spent.tried.has(key) || spent.tried.size > 1) return undefined;
    spent.tried.add(key);
    return anyPath;
  }
}
