import type { Expression, Value } from "../../../expression-lang/index.ts";
import { atomsOf, namesIn, truthOf, type Formulas, type Truth } from "../formulas.ts";
import { candidatesFor } from "./candidates.ts";
import type { SymbolicValue, Term } from "./symbolic-paths.ts";

/** A term and the result that it must have: one of these truths, any value (`works`) or an error (`breaks`). */
export interface Constraint extends Term {
  expected: readonly Truth[] | "works" | "breaks";
}

type Subgoal = Pick<Constraint, "tree" | "expected">;
type SubgoalList = { goal: Subgoal; rest: SubgoalList } | undefined;

export const TRUE: readonly Truth[] = ["true"];
export const NOT_TRUE: readonly Truth[] = ["false", "fails"];
const MOST_TRIES = 1000;
const MOST_REORDERED = 60;
/** The search recurses once or twice per atom, so this bounds its stack. */
const MOST_DEPTH = 1200;

/** Splits `not`, `and` and `or` into alternatives, each a list of subgoals. Undefined for an atom. */
function alternativesFor({ tree, expected }: Subgoal): Subgoal[][] | undefined {
  if (typeof expected === "string") return undefined;
  const flipped = { true: "false", false: "true", fails: "fails" } as const;
  if (tree.type === "unary" && tree.operator === "not")
    return [[{ tree: tree.operand, expected: expected.map((truth) => flipped[truth]) }]];
  if (tree.type !== "binary" || (tree.operator !== "and" && tree.operator !== "or")) return undefined;
  const continues: Truth = tree.operator === "and" ? "true" : "false";
  const stops = expected.filter((truth) => truth !== continues);
  const through = [
    { tree: tree.left, expected: [continues] },
    { tree: tree.right, expected },
  ];
  return stops.length > 0 ? [[{ tree: tree.left, expected: stops }], through] : [through];
}

function isSameVariable(symbol: SymbolicValue, other: SymbolicValue | undefined): boolean {
  return (
    symbol === other ||
    (other !== undefined &&
      "name" in symbol.from &&
      "name" in other.from &&
      symbol.from.name === other.from.name &&
      symbol.from.name !== "answer")
  );
}

/** Reorders subgoals so that the comparisons with the fewest unbound symbols come first. */
function mostConstrainedFirst(goals: readonly Subgoal[]): Subgoal[] {
  const partsIn = (goal: Subgoal): Subgoal[] => {
    const alternatives = alternativesFor(goal);
    return alternatives?.length === 1 ? (alternatives[0] ?? []).flatMap(partsIn) : [goal];
  };
  const left = new Map(goals.flatMap(partsIn).map((goal) => [goal, namesIn(goal.tree)]));
  const bound = new Set<string>();
  const ordered: Subgoal[] = [];
  const unboundCount = ([{ tree }, names]: [Subgoal, string[]]): number => {
    const unbound = names.filter((name) => !bound.has(name)).length;
    const compares = tree.type === "binary" && atomsOf(tree).length === 1;
    return compares || unbound === 0 ? unbound : Infinity;
  };
  while (left.size > 0) {
    const [goal, names] = [...left].reduce((best, next) =>
      unboundCount(next) < unboundCount(best) ? next : best,
    );
    left.delete(goal);
    ordered.push(goal);
    for (const name of names) bound.add(name);
  }
  return ordered;
}

/**
 * Backtracking search over candidate values for an assignment that satisfies every constraint. It tries each symbol's
 * current value first, and returns only the symbols that changed. Incomplete: it may miss a solution.
 */
export function solve(
  constraints: readonly Constraint[],
  formulas: Formulas,
): Map<SymbolicValue, Value> | undefined {
  const symbols = new Map(
    constraints.flatMap((constraint) => constraint.symbols.map((symbol) => [symbol.id, symbol] as const)),
  );
  const atoms = constraints
    .flatMap(({ tree }) => atomsOf(tree))
    .map((tree) => ({ tree, names: namesIn(tree) }));
  const values: Record<string, Value> = Object.fromEntries(
    [...symbols].map(([id, { value }]) => [id, value]),
  );
  const chosen = new Set<string>();
  const tests = new Map<Expression, { names: string[]; evaluate: ReturnType<Formulas["evaluator"]> }>();
  let tries = MOST_TRIES;

  const known = new Map<string, Value[]>();
  const candidates = (symbol: SymbolicValue): Value[] => {
    const own = atoms.filter(({ names }) => names.includes(symbol.id));
    // Successive values of one variable replace one another, so they are not treated as related.
    const related = [...new Set(own.flatMap(({ names }) => names))].filter(
      (id) => !isSameVariable(symbol, symbols.get(id)),
    );
    const key = JSON.stringify([symbol.id, related.map((id) => values[id])]);
    const trees = own.map(({ tree }) => tree);
    const found = known.get(key) ?? candidatesFor(symbol, trees, related, values, formulas);
    known.set(key, found);
    return found;
  };

  const satisfy = (goals: SubgoalList, depth: number): boolean => {
    if (!goals) return true;
    if (tries-- <= 0 || depth > MOST_DEPTH) return false;
    const { goal, rest } = goals;
    const alternatives = alternativesFor(goal);
    if (alternatives)
      return alternatives.some((alternative) =>
        satisfy(
          alternative.reduceRight((later, part) => ({ goal: part, rest: later }), rest),
          depth + 1,
        ),
      );

    const test = tests.get(goal.tree) ?? {
      names: namesIn(goal.tree),
      evaluate: formulas.evaluator(goal.tree),
    };
    tests.set(goal.tree, test);
    const symbol = symbols.get(test.names.find((name) => !chosen.has(name)) ?? "");
    if (!symbol) {
      const result = test.evaluate(values);
      const { expected } = goal;
      const met =
        typeof expected === "string"
          ? (result.status === "value") === (expected === "works")
          : expected.includes(truthOf(result));
      return met && satisfy(rest, depth + 1);
    }
    const tryValue = (value: Value): boolean => {
      values[symbol.id] = value;
      return satisfy(goals, depth + 1);
    };
    chosen.add(symbol.id);
    if ((symbol.value !== null || symbol.mayBeUnset) && tryValue(symbol.value)) return true;
    if (candidates(symbol).some((value) => tries > 0 && value !== symbol.value && tryValue(value)))
      return true;
    chosen.delete(symbol.id);
    values[symbol.id] = symbol.value;
    return false;
  };

  const satisfyAll = (goals: readonly Subgoal[]): boolean => {
    tries = MOST_TRIES;
    return satisfy(
      goals.reduceRight((rest: SubgoalList, goal) => ({ goal, rest }), undefined),
      0,
    );
  };
  const relatesSymbols = atoms.length <= MOST_REORDERED && atoms.some(({ names }) => names.length > 1);
  if (!satisfyAll(constraints) && !(relatesSymbols && satisfyAll(mostConstrainedFirst(constraints))))
    return undefined;
  return new Map(
    [...symbols.values()]
      .filter(({ id, value }) => values[id] !== value)
      .map((symbol) => [symbol, values[symbol.id] ?? null]),
  );
}
