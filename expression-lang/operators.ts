import { add, divide, multiply, subtract } from "./decimals.ts";
import { Failure, LIMITS, shorten } from "./problems.ts";
import type { Expression, ExpressionOf, Span } from "./tree.ts";
import { mismatch, wrongType } from "./type-advice.ts";
import { cast, typeOfValue, type Value, type ValueType } from "./values.ts";

type Binary = ExpressionOf<"binary">;

const ARITHMETIC = { "+": add, "-": subtract, "*": multiply, "/": divide };

export function failType(
  source: string,
  part: Expression,
  value: Value,
  wanted: ValueType,
  user: string,
): never {
  const problem = wrongType(source, { part, type: typeOfValue(value) ?? "null" }, wanted, user);
  throw new Failure(problem.message, problem);
}

export function withinRange(result: number, span: Span): number {
  if (Number.isFinite(result)) return result;
  throw new Failure("The result is too large to keep exactly. Work with smaller numbers.", span);
}

export function withinLength(text: string, span: Span): string {
  if (text.length <= LIMITS.textLength) return text;
  throw new Failure(
    `The text would be longer than ${LIMITS.textLength.toLocaleString("en")} characters. Join less text.`,
    span,
  );
}

function requireMatch(source: string, link: Binary, a: Value, b: Value): void {
  const problem = mismatch(source, link, typeOfValue(a) ?? "null", typeOfValue(b) ?? "null");
  if (problem) throw new Failure(problem.message, problem);
}

/** Below zero if `a` comes first. Text is ordered by character, which suits dates and times but not "10" and "9". */
function orderOfText(source: string, link: Binary, a: Value, b: Value): number {
  if (typeof a !== "string" || typeof b !== "string") requireMatch(source, link, a, b);
  if (cast(a, "number").ok && cast(b, "number").ok) {
    const [left, right] = [link.left, link.right].map(({ from, to }) => shorten(source.slice(from, to)));
    throw new Failure(
      `Both sides are numbers held as text. Write number(${left}) ${link.operator} number(${right}).`,
      link,
    );
  }
  return a === b ? 0 : String(a) < String(b) ? -1 : 1;
}

function compare(source: string, link: Binary, a: Value, b: Value): number {
  return typeof a === "number" && typeof b === "number" ? a - b : orderOfText(source, link, a, b);
}

/** Applies a binary operator to its left value. `right` is lazy, so that `and` and `or` short-circuit. */
export function applyBinary(source: string, link: Binary, a: Value, right: () => Value): Value {
  const { operator } = link;
  const fail = (part: Expression, value: Value, wanted: ValueType): never =>
    failType(source, part, value, wanted, `“${operator}”`);
  if (operator === "and" || operator === "or") {
    if (typeof a !== "boolean") return fail(link.left, a, "boolean");
    const b = a === (operator === "or") ? a : right();
    return typeof b === "boolean" ? b : fail(link.right, b, "boolean");
  }

  const b = right();
  if (operator === "=" || operator === "!=") {
    if (a !== null && b !== null && typeof a !== typeof b) requireMatch(source, link, a, b);
    return (a === b) === (operator === "=");
  }
  if (operator === "<") return compare(source, link, a, b) < 0;
  if (operator === "<=") return compare(source, link, a, b) <= 0;
  if (operator === ">") return compare(source, link, a, b) > 0;
  if (operator === ">=") return compare(source, link, a, b) >= 0;

  if (operator === "+" && typeof a === "string" && typeof b === "string") return withinLength(a + b, link);
  if (typeof a !== "number" || typeof b !== "number") {
    if (operator === "+") requireMatch(source, link, a, b);
    return typeof a === "number" ? fail(link.right, b, "number") : fail(link.left, a, "number");
  }
  if (operator === "/" && b === 0)
    throw new Failure("Cannot divide by zero. Test the divisor with “!= 0” first.", link.right);
  return withinRange(ARITHMETIC[operator](a, b), link);
}
