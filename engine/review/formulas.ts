import { WeakCache } from "../../utils/weak-cache.ts";
import {
  build,
  compile,
  parse,
  print,
  type Evaluate,
  type Expression,
  type Value,
} from "../../expression-lang/index.ts";
import { linkedStep } from "../document/lookup.ts";
import type { Condition, Step } from "../document/project.ts";
import { configOf, kindOf } from "../kinds/catalog.ts";
import type { StoredDigits, ProjectContext } from "../kinds/kind.ts";
import { hasConditions } from "../kinds/traits.ts";

// Helpers for analysing formulas' syntax trees. Values always come from the language's own evaluator.

/** A condition's result. An error or a non-boolean value is `fails`. */
export type Truth = "true" | "false" | "fails";
export const TRUTHS: readonly Truth[] = ["true", "false", "fails"];

function childrenOf(tree: Expression): Expression[] {
  switch (tree.type) {
    case "unary":
      return [tree.operand];
    case "binary":
      return [tree.left, tree.right];
    case "if":
      return [tree.condition, tree.whenTrue, tree.whenFalse];
    case "call":
      return tree.args;
    default:
      return [];
  }
}

/** Every node of a tree, breadth-first. */
export function partsOf(tree: Expression): Expression[] {
  const parts = [tree];
  for (const part of parts) parts.push(...childrenOf(part));
  return parts;
}

export function namesIn(tree: Expression): string[] {
  return [...new Set(partsOf(tree).flatMap((part) => (part.type === "variable" ? [part.name] : [])))];
}

/** The value of a literal, with or without a minus sign. */
export function constantOf(tree: Expression): Value | undefined {
  if (tree.type === "literal") return tree.value;
  const negated = tree.type === "unary" && tree.operator === "-" ? constantOf(tree.operand) : undefined;
  return typeof negated === "number" ? 0 - negated : undefined;
}

export function constantsIn(tree: Expression): Value[] {
  return partsOf(tree)
    .map(constantOf)
    .filter((value) => value !== undefined);
}

export function asksModel(tree: Expression): boolean {
  return partsOf(tree).some(({ type }) => type === "llm");
}

/** A copy with each variable and `llm:` replaced. */
export function substitute(tree: Expression, replace: (leaf: Expression) => Expression): Expression {
  const inner = (part: Expression): Expression => substitute(part, replace);
  switch (tree.type) {
    case "unary":
      return build.unary(tree.operator, inner(tree.operand));
    case "binary":
      return build.binary(tree.operator, inner(tree.left), inner(tree.right));
    case "if":
      return build.if(inner(tree.condition), inner(tree.whenTrue), inner(tree.whenFalse));
    case "call":
      return build.call(tree.name, tree.args.map(inner));
    default:
      return tree.type === "variable" || tree.type === "llm" ? replace(tree) : tree;
  }
}

/** A condition's atoms: the subexpressions that `and`, `or`, `not` and `if` combine. */
export function atomsOf(tree: Expression): Expression[] {
  const joins =
    tree.type === "if" ||
    ((tree.type === "unary" || tree.type === "binary") && ["not", "and", "or"].includes(tree.operator));
  return joins ? childrenOf(tree).flatMap(atomsOf) : [tree];
}

/** Larger formulas still run but are not analysed, because the analysis is recursive. */
const MOST_PARTS = 1000;

/** Parses and compiles each formula once. */
export class Formulas {
  readonly #trees = new Map<string, Expression>();
  readonly #compiled = new Map<string, Evaluate>();
  readonly #compiledTrees = new WeakCache<Expression, Evaluate>();

  /**
   * A formula that does not parse is `invalid`. One that is too large becomes an `llm:` node, which may have any
   * value.
   */
  tree(source: string): Expression {
    let tree = this.#trees.get(source);
    if (!tree) {
      const parsed = parse(source);
      tree = parsed.problems.length > 0 ? { type: "invalid", from: 0, to: 0 } : parsed.tree;
      if (partsOf(tree).length > MOST_PARTS) tree = build.llm(source);
      this.#trees.set(source, tree);
    }
    return tree;
  }

  evaluator(tree: Expression): Evaluate {
    return this.#compiledTrees.get(tree, () => {
      const source = tree.type === "invalid" ? "" : print(tree);
      const evaluate = this.#compiled.get(source) ?? compile(source);
      this.#compiled.set(source, evaluate);
      return evaluate;
    });
  }
}

export function truthOf(result: ReturnType<Evaluate>): Truth {
  if (result.status !== "value" || typeof result.value !== "boolean") return "fails";
  return result.value ? "true" : "false";
}

/** The rules that a step tries, in order. */
export function rulesOf(ctx: ProjectContext, step: Step): Condition[] {
  return (hasConditions(ctx, step) ? (step.conditions ?? []) : []).filter(
    ({ id, type, text }) => type === "rule" && text.trim() !== "" && linkedStep(ctx.project, step, id),
  );
}

export function storedDigitsOf(ctx: ProjectContext, step: Step): StoredDigits | undefined {
  const kind = kindOf(ctx.catalog, step);
  return kind.step?.storesDigits?.(configOf(kind, step));
}

export function assignsOf(
  ctx: ProjectContext,
  step: Step,
): readonly { variable: string; value: string }[] | undefined {
  const kind = kindOf(ctx.catalog, step);
  return kind.step?.assigns?.(configOf(kind, step));
}
