import type { Value } from "./values.ts";

/** A range of source in UTF-16 offsets. `to` is exclusive. */
export interface Span {
  from: number;
  to: number;
}

export type UnaryOperator = "not" | "-";
export type ComparisonOperator = "=" | "!=" | "<" | "<=" | ">" | ">=";
export type BinaryOperator = "or" | "and" | ComparisonOperator | "+" | "-" | "*" | "/";

export type Expression = Span &
  (
    | { type: "literal"; value: Value }
    | { type: "variable"; name: string }
    | { type: "llm"; question: string }
    | { type: "unary"; operator: UnaryOperator; operand: Expression }
    | { type: "binary"; operator: BinaryOperator; left: Expression; right: Expression }
    | { type: "if"; condition: Expression; whenTrue: Expression; whenFalse: Expression }
    | { type: "call"; name: string; args: Expression[] }
    | { type: "invalid" }
  );

export type ExpressionOf<Type extends Expression["type"]> = Extract<Expression, { type: Type }>;

/** A higher level binds tighter. */
export const LEVEL = { if: 0, or: 1, and: 2, not: 3, comparison: 4, sum: 5, product: 6, minus: 7, value: 8 };

export function levelOf(operator: BinaryOperator): number {
  switch (operator) {
    case "or":
      return LEVEL.or;
    case "and":
      return LEVEL.and;
    case "+":
    case "-":
      return LEVEL.sum;
    case "*":
    case "/":
      return LEVEL.product;
    default:
      return LEVEL.comparison;
  }
}

/**
 * Unrolls `a + b + c` into `a` and the operations applied to it, in order. Such a chain can be thousands
 * deep, so a walk over a tree loops over this instead of recursing into `left`.
 */
export function unchain(last: ExpressionOf<"binary">): {
  first: Expression;
  links: ExpressionOf<"binary">[];
} {
  const links: ExpressionOf<"binary">[] = [];
  let first: Expression = last;
  for (; first.type === "binary"; first = first.left) links.push(first);
  return { first, links: links.reverse() };
}

const NOWHERE: Span = { from: 0, to: 0 };

/** Makes trees that have no source, to be given to `print`. */
export const build = {
  literal: (value: Value): Expression => ({ type: "literal", value, ...NOWHERE }),
  variable: (name: string): Expression => ({ type: "variable", name, ...NOWHERE }),
  llm: (question: string): Expression => ({ type: "llm", question, ...NOWHERE }),
  unary: (operator: UnaryOperator, operand: Expression): Expression => ({
    type: "unary",
    operator,
    operand,
    ...NOWHERE,
  }),
  binary: (operator: BinaryOperator, left: Expression, right: Expression): Expression => ({
    type: "binary",
    operator,
    left,
    right,
    ...NOWHERE,
  }),
  if: (condition: Expression, whenTrue: Expression, whenFalse: Expression): Expression => ({
    type: "if",
    condition,
    whenTrue,
    whenFalse,
    ...NOWHERE,
  }),
  /** Takes the arguments as one list or one by one. */
  call: (name: string, ...args: (Expression | readonly Expression[])[]): Expression => ({
    type: "call",
    name,
    args: args.flat(),
    ...NOWHERE,
  }),
};
