import type { JsonObject } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { answerTypeIn } from "../../expression-lang/check.ts";
import {
  check,
  parse,
  print,
  type Expression,
  type ExpressionOf,
  type Scope,
  type Value,
  type ValueType,
} from "../../expression-lang/index.ts";
import type { VariableWriter } from "../toolkit/export/variables.ts";
import { OPERATORS } from "./dialect.ts";

export interface WrittenExpression {
  tree: JsonObject;
  /** Whether it uses other operators to the same effect. */
  rewritten: boolean;
  /** How it may behave differently. */
  differences: string[];
}

/** A deeper tree would pass the nesting limit for files that we open. */
const DEEPEST = 40;
/** Casts repeat their argument, so nested ones multiply. */
const MOST_PARTS = 5000;
const YES = ["true", "True", "TRUE", "yes", "Yes", "YES", "1"];

export function literal(value: Value): JsonObject {
  return value === null ? { type: "null_literal" } : { type: `${typeof value}_literal`, value };
}

export function asked(type: ValueType, description: string, choices?: readonly string[]): JsonObject {
  return {
    type: "llm",
    value_schema: { type: type === "text" ? "string" : type, description, enum: choices },
  };
}

function choose(condition: JsonObject, whenTrue: JsonObject, whenFalse: JsonObject): JsonObject {
  return { type: "conditional_operator", condition, trueExpression: whenTrue, falseExpression: whenFalse };
}

function binary(name: string, left: JsonObject, right: Value): JsonObject {
  return { type: `${name}_operator`, left, right: literal(right) };
}

/** A failure's message names the construct that ElevenLabs' expression tree lacks. */
export function writeExpression(
  source: string,
  scope: Scope,
  variables: VariableWriter,
  expected?: ValueType,
): Result<WrittenExpression> {
  const { tree, problems } = parse(source);
  if (problems.length > 0) return fail("a formula with a mistake in it");
  const answerType = answerTypeIn(source, tree, (name) => scope.typeOf(name) ?? "any", expected) ?? "text";
  const differences = new Set<string>();
  let rewritten = false;
  let lacking: string | undefined;
  let parts = 0;
  const lack = (what: string): JsonObject => {
    lacking ??= what;
    return literal(null);
  };

  const cast = (name: string, argument: Expression, depth: number): JsonObject => {
    const value = (): JsonObject => write(argument, depth + 3);
    const from = argument.type === "llm" ? answerType : check(print(argument), scope).type;
    const orElse = (fallback: Value): JsonObject =>
      argument.type === "variable"
        ? choose(binary("eq", value(), null), literal(fallback), value())
        : value();
    rewritten = true;
    if (name === "number") {
      if (from === "number") return value();
      if (from === "boolean") return choose(value(), literal(1), literal(0));
      differences.add(
        "number() becomes a multiplication by 1, and ElevenLabs does not say how that treats text.",
      );
      return binary("mul", value(), 1);
    }
    if (name === "bool") {
      if (from === "boolean") return orElse(false);
      if (from === "number") return binary("neq", orElse(0), 0);
      differences.add(
        "bool() becomes a comparison with true, yes and 1, so other text counts as false instead of failing.",
      );
      return {
        type: "or_operator",
        children: [...YES, ...(from === "any" ? [true, 1] : [])].map((yes) => binary("eq", value(), yes)),
      };
    }
    if (from === "boolean")
      return choose(
        binary("eq", value(), null),
        literal(""),
        choose(value(), literal("true"), literal("false")),
      );
    if (from === "text") return orElse("");
    differences.add(
      "text() becomes a join with empty text, and ElevenLabs does not say how that treats a number.",
    );
    return { type: "add_operator", left: literal(""), right: orElse("") };
  };

  const operation = (part: ExpressionOf<"binary">, depth: number): JsonObject => {
    const type = OPERATORS.find(([ours]) => ours === part.operator)?.[1];
    if (part.operator !== "and" && part.operator !== "or")
      return { type, left: write(part.left, depth + 1), right: write(part.right, depth + 1) };
    const children: Expression[] = [];
    let rest: Expression = part;
    for (; rest.type === "binary" && rest.operator === part.operator; rest = rest.left)
      children.push(rest.right);
    return { type, children: [rest, ...children.reverse()].map((child) => write(child, depth + 2)) };
  };

  const write = (part: Expression, depth: number): JsonObject => {
    if (depth > DEEPEST || ++parts > MOST_PARTS) return lack("a formula this long");
    switch (part.type) {
      case "literal":
        return literal(part.value);
      case "variable":
        return { type: "dynamic_variable", name: variables.use(part.name) };
      case "llm":
        return asked(answerType, variables.text(part.question));
      case "unary":
        rewritten = true;
        return part.operator === "not"
          ? choose(write(part.operand, depth + 1), literal(false), literal(true))
          : { type: "sub_operator", left: literal(0), right: write(part.operand, depth + 1) };
      case "binary":
        return operation(part, depth);
      case "if":
        return choose(
          write(part.condition, depth + 1),
          write(part.whenTrue, depth + 1),
          write(part.whenFalse, depth + 1),
        );
      case "call": {
        const name = part.name.toLowerCase();
        const [argument] = part.args;
        return argument && ["number", "bool", "text"].includes(name)
          ? cast(name, argument, depth)
          : lack(`${name}()`);
      }
      case "invalid":
        return lack("a formula with a mistake in it");
    }
  };

  const written = write(tree, 0);
  return lacking ? fail(lacking) : succeed({ tree: written, rewritten, differences: [...differences] });
}
