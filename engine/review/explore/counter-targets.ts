import type { Condition } from "../../document/project.ts";
import { atomsOf, constantOf, type Formulas } from "../formulas.ts";

/** The value that a counter must reach for a rule to hold. */
export interface CounterTarget {
  name: string;
  to: number;
  /** The comparison is the whole rule, so nothing else can make it true. */
  isWholeRule: boolean;
}

/** The ordinary search reaches targets up to this without special guidance. */
const MIN_TARGET = 5;
const UPWARDS = new Set([">", ">=", "="]);

/** The comparisons such as `tries >= 50` in these rules. */
export function counterTargetsIn(
  rules: readonly Condition[],
  counters: readonly string[],
  formulas: Formulas,
): CounterTarget[] {
  return rules.flatMap(({ text }) => {
    const tree = formulas.tree(text);
    return atomsOf(tree).flatMap((test) => {
      if (test.type !== "binary" || !UPWARDS.has(test.operator) || test.left.type !== "variable") return [];
      const [{ name }, to] = [test.left, constantOf(test.right)];
      return counters.includes(name) && typeof to === "number" && to > MIN_TARGET
        ? [{ name, to, isWholeRule: test === tree }]
        : [];
    });
  });
}
