import {
  build,
  cast,
  type ComparisonOperator,
  type Expression,
  parseTemplate,
  print,
  printPlaceholder,
} from "../../../expression-lang/index.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import { listOf, objectOf, textOf } from "../../../utils/loose-json.ts";
import { BARE_NAME, WRITTEN_OUT } from "../dialect.ts";
import type { RetellVariableReader } from "./variables.ts";

// Retell compares text, or numbers where both sides are numeric, and never fails. Explicit casts keep that meaning.

const ORDERINGS: readonly string[] = ["<", "<=", ">", ">="];
const FALSE = build.literal(false);

function fieldsOf(equation: Json): JsonObject {
  if (typeof equation !== "string") return objectOf(equation);
  const [, left, operator = "", right] = WRITTEN_OUT.exec(equation.slice(0, 2000)) ?? [];
  return {
    left,
    operator: operator
      .toLowerCase()
      .replace(" ", "_")
      .replace(/^exist$/, "exists"),
    right,
  };
}

/** The pieces of one side, as literals and variables. */
function piecesOf(written: string, variables: RetellVariableReader): Expression[] {
  return parseTemplate(variables.template(written)).map((part) =>
    part.type === "variable"
      ? build.variable(part.name)
      : build.literal(part.type === "text" ? part.text : printPlaceholder(part)),
  );
}

function asText(pieces: readonly Expression[]): Expression {
  const [first = build.literal(""), ...rest] = pieces.map((piece) =>
    piece.type === "variable" ? build.call("text", piece) : piece,
  );
  return rest.reduce((sum, piece) => build.binary("+", sum, piece), first);
}

function ordering(operator: ComparisonOperator, sides: readonly Expression[][]): Expression {
  const guards: Expression[] = [];
  const numbers: Expression[] = [];
  for (const pieces of sides) {
    const text = asText(pieces);
    if (text.type === "literal") {
      const number = cast(text.value, "number");
      if (!number.ok) return FALSE;
      numbers.push(build.literal(number.value));
    } else {
      guards.push(build.call("is_number", text));
      numbers.push(build.call("number", pieces.length === 1 ? pieces : text));
    }
  }
  const [left = FALSE, right = FALSE] = numbers;
  return [...guards, build.binary(operator, left, right)].reduce((all, part) =>
    build.binary("and", all, part),
  );
}

function clause(equation: Json, variables: RetellVariableReader, note: (text: string) => void): Expression {
  const fields = fieldsOf(equation);
  const operator = textOf(fields.operator);
  const [leftText, rightText] = [fields.left, fields.right].map((side) =>
    typeof side === "boolean" ? String(side) : textOf(side),
  ) as [string, string];
  const isBareName = BARE_NAME.test(leftText);
  if (isBareName)
    note(
      "Some equations name a variable without {{braces}}. They are read as that variable; Retell may not.",
    );
  const unquoted = /^"([^"]*)"$/.exec(rightText)?.[1];
  if (unquoted !== undefined)
    note(
      "Some equations put quotes around a value. They are compared without the quotes; Retell may keep them.",
    );
  const left = isBareName ? [build.variable(variables.nameOf(leftText))] : piecesOf(leftText, variables);

  if (operator === "exists" || operator === "not_exist") {
    const [only] = left;
    if (only?.type !== "variable") return build.literal((only !== undefined) === (operator === "exists"));
    return build.binary(operator === "exists" ? "!=" : "=", only, build.literal(null));
  }
  const right = piecesOf(unquoted ?? rightText, variables);
  if (ORDERINGS.includes(operator)) return ordering(operator as ComparisonOperator, [left, right]);
  if (operator === "==" || operator === "!=")
    return build.binary(operator === "==" ? "=" : "!=", asText(left), asText(right));
  const contains = build.call("contains", asText(left), asText(right));
  if (operator === "contains") return contains;
  if (operator === "not_contains") return build.unary("not", contains);
  note("An equation has an operator that Retell does not define, so it counts as false.");
  return FALSE;
}

export function ruleFromEquations(
  condition: JsonObject,
  variables: RetellVariableReader,
  note: (text: string) => void,
): string {
  const clauses = listOf(condition.equations).map((equation) => print(clause(equation, variables, note)));
  // No clause holds an `or`, so joining them needs no brackets.
  return clauses.join(condition.operator === "||" ? " or " : " and ") || "false";
}
