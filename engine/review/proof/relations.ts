import { print, type Expression } from "../../../expression-lang/index.ts";
import { constantOf, type Truth } from "../formulas.ts";

// Implications between atoms that value sets cannot express, such as between `a > b` and `b < a`.

/**
 * An atom in normal form. Atoms with the same `subject` share its possible answers, one bit each; each truth allows
 * some.
 */
export interface Predicate {
  subject: string;
  answers: Record<Truth, number>;
  /** For `contains`, `starts_with` and `ends_with` with a constant `part`. */
  search?: { name: string; within: string; part: string };
}

/** By subject: the answers that are still possible. */
export type KnownPredicates = ReadonlyMap<string, { predicate: Predicate; possible: number }>;

const PLAIN = { true: 1, false: 2, fails: 4 };
// Two values may be equal or unequal without having an order, as when one is not set.
const [LESS, SAME, MORE, EQUAL, UNEQUAL, BROKEN] = [1, 2, 4, 8, 16, 32] as const;
const ORDERED = LESS | SAME | MORE;
const COMPARABLE = ORDERED | EQUAL | UNEQUAL;
const TRUE_FOR: Partial<Record<string, number>> = {
  "<": LESS,
  "<=": LESS | SAME,
  ">": MORE,
  ">=": MORE | SAME,
  "=": SAME | EQUAL,
  "!=": LESS | MORE | UNEQUAL,
};
const MIRRORED: Partial<Record<string, string>> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };
const SEARCHES: Partial<Record<string, "includes" | "startsWith" | "endsWith">> = {
  contains: "includes",
  starts_with: "startsWith",
  ends_with: "endsWith",
};

export function predicateOf(test: Expression): Predicate {
  if (test.type === "binary" && TRUE_FOR[test.operator]) {
    const [left, right] = [print(test.left), print(test.right)];
    const mirrored = MIRRORED[test.operator];
    const holds = TRUE_FOR[mirrored && left > right ? mirrored : test.operator] ?? 0;
    const works = mirrored ? ORDERED : COMPARABLE;
    return {
      subject: JSON.stringify([left, right].sort()),
      answers: { true: holds, false: works & ~holds, fails: (COMPARABLE | BROKEN) & ~works },
    };
  }
  const predicate = { subject: print(test), answers: PLAIN };
  if (test.type !== "call" || !SEARCHES[test.name]) return predicate;
  const [within, sought] = test.args;
  const part = sought && constantOf(sought);
  return within && typeof part === "string" && test.args.length === 2
    ? { ...predicate, search: { name: test.name, within: print(within), part } }
    : predicate;
}

/** Whether the second search is sure to succeed if the first does. */
function implies({ search: found }: Predicate, { search: other }: Predicate): boolean {
  if (!found || found.within !== other?.within) return false;
  const method = SEARCHES[other.name] ?? "includes";
  return (method === "includes" || found.name === other.name) && found.part[method](other.part);
}

/** Adds the assumption that a predicate has this truth. Undefined if that is a contradiction. */
export function assume(
  known: KnownPredicates,
  predicate: Predicate,
  truth: Truth,
): KnownPredicates | undefined {
  const possible = (known.get(predicate.subject)?.possible ?? ~0) & predicate.answers[truth];
  if (possible === 0) return undefined;
  for (const other of predicate.search ? known.values() : []) {
    const [mine, theirs] = [truth === "true", other.possible === PLAIN.true];
    if (mine !== theirs && (mine ? implies(predicate, other.predicate) : implies(other.predicate, predicate)))
      return undefined;
  }
  return new Map(known).set(predicate.subject, { predicate, possible });
}
