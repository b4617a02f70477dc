// Messages for type errors, shared by the static checker and the evaluator.
import { type ExpressionProblem, replaceWith, shorten } from "./problems.ts";
import type { Expression, ExpressionOf } from "./tree.ts";
import { cast, CAST_NAMES, TYPE_WORDS, type ValueType } from "./values.ts";

/** A part of a formula and the type that it turned out to have. */
export interface Typed {
  part: Expression;
  type: ValueType | "null";
}

function typeProblem({ from, to }: Expression, message: string, insert?: string): ExpressionProblem {
  return {
    code: "type",
    message,
    from,
    to,
    ...(insert !== undefined && { fix: replaceWith({ from, to }, insert) }),
  };
}

/** `user` is what needs the other type: an operator, a function, or the field itself. */
export function wrongType(
  source: string,
  { part, type }: Typed,
  wanted: ValueType,
  user: string,
): ExpressionProblem {
  const written = source.slice(part.from, part.to);
  const shown = shorten(written);
  const need = `${user} needs ${TYPE_WORDS[wanted]}`;
  if (type === "null") {
    if (part.type === "literal") return typeProblem(part, `${need}, not null.`);
    if (part.type === "llm") return typeProblem(part, `The model gave no answer to ${shown}, and ${need}.`);
    return typeProblem(
      part,
      `${shown} is not set, and ${need}. Give it a value first, or test it with “!= null”.`,
    );
  }
  const fault = `${shown} is ${TYPE_WORDS[type]}, but ${need}.`;
  if (part.type === "literal" && !cast(part.value, wanted).ok) {
    if (wanted === "boolean")
      return typeProblem(part, `${fault} To ask the model, write llm: ${shown}.`, `llm: ${written}`);
    return typeProblem(part, `${fault} number() converts only text made of digits.`);
  }
  const name = CAST_NAMES[wanted];
  return typeProblem(part, `${fault} Write ${name}(${shown}).`, `${name}(${written})`);
}

/** What is wrong, if anything, with these two types on either side of `+` or a comparison. */
export function mismatch(
  source: string,
  { operator, left, right }: ExpressionOf<"binary">,
  leftType: Typed["type"] | "any",
  rightType: Typed["type"] | "any",
): ExpressionProblem | undefined {
  const user = `“${operator}”`;
  const sides = [
    { part: left, type: leftType },
    { part: right, type: rightType },
  ].filter((side): side is Typed => side.type !== "any");
  const sideOf = (type: Typed["type"]): Typed | undefined => sides.find((side) => side.type === type);
  const [text, number, boolean, unset] = [
    sideOf("text"),
    sideOf("number"),
    sideOf("boolean"),
    sideOf("null"),
  ];

  if (operator !== "=" && operator !== "!=") {
    const unusable = unset ?? boolean;
    if (unusable) return wrongType(source, unusable, text ? "text" : "number", user);
  }
  if (number && boolean) return wrongType(source, number, "boolean", `${user} beside true or false`);
  const other = number ?? boolean;
  if (!text || !other) return undefined;
  const wanted = number ? "number" : "boolean";
  const staysText =
    text.part.type === "literal"
      ? !cast(text.part.value, wanted).ok
      : operator === "+" && other.part.type !== "literal";
  return staysText
    ? wrongType(source, other, "text", `${user} beside text`)
    : wrongType(source, text, wanted, `${user} beside ${TYPE_WORDS[wanted]}`);
}
