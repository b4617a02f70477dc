import type { Json, JsonObject } from "../../utils/json.ts";
import { build, cast, print, type Expression, type ValueType } from "../../expression-lang/index.ts";
import type { ProjectBuilder } from "../toolkit/import/builder.ts";
import { listOf, numberOf, objectOf, textOf } from "../../utils/loose-json.ts";
import { OPERATORS } from "./dialect.ts";

export interface ReadExpression {
  source: string;
  /** False if it has a part that we do not know, or asks the model more than one question. */
  runs: boolean;
}

/** What an `llm` part asks for. The bare prompt is the older form, and asks for yes or no. */
export function schemaAsked(part: JsonObject): JsonObject {
  const schema = part.value_schema
    ? objectOf(part.value_schema)
    : { type: "boolean", description: part.prompt };
  return {
    ...schema,
    type: Array.isArray(schema.type) ? listOf(schema.type).find((type) => type !== "null") : schema.type,
  };
}

/** The type of an expression's value, if its root node determines one. */
export function typeOfTree(part: JsonObject): ValueType | undefined {
  const type = textOf(part.type === "llm" ? schemaAsked(part).type : part.type);
  if (/^(?:number|integer|sub|mul|div)/.test(type)) return "number";
  if (/^(?:boolean|n?eq|[gl]te?|and|or)(?:_|$)/.test(type)) return "boolean";
  return type.startsWith("string") ? "text" : undefined;
}

export function readExpression(tree: Json | undefined, builder: ProjectBuilder): ReadExpression {
  let questions = 0;
  let known = true;
  const unknown = (): Expression => {
    known = false;
    return build.literal(null);
  };

  const read = (given: Json | undefined, typeIsPlain = false): Expression => {
    const part = objectOf(given);
    switch (textOf(part.type)) {
      case "string_literal":
        return build.literal(textOf(part.value));
      case "number_literal":
      case "boolean_literal": {
        // A file that was edited by hand may have the value in quotes.
        const written = typeof part.value === "boolean" ? String(part.value) : textOf(part.value);
        const typed = cast(
          numberOf(part.value) ?? written,
          part.type === "number_literal" ? "number" : "boolean",
        );
        return typed.ok && written !== "" ? build.literal(typed.value) : unknown();
      }
      case "null_literal":
        return build.literal(null);
      case "dynamic_variable":
        return textOf(part.name) ? build.variable(builder.variables.nameOf(textOf(part.name))) : unknown();
      case "llm": {
        questions++;
        const { description, enum: choices } = schemaAsked(part);
        const listed = listOf(choices).map(textOf).join(", ");
        const question = build.llm(`${textOf(description)}${listed && ` Answer with one of: ${listed}.`}`);
        const type = typeOfTree(part);
        return typeIsPlain || type === "text" || !type
          ? question
          : build.call(type === "number" ? "number" : "bool", question);
      }
      case "conditional_operator": {
        const condition = read(part.condition, true);
        const [yes, no] = [read(part.trueExpression), read(part.falseExpression)];
        return print(yes) === "false" && print(no) === "true"
          ? build.unary("not", condition)
          : build.if(condition, yes, no);
      }
    }
    const operator = OPERATORS.find(([, theirs]) => theirs === part.type)?.[0];
    if (!operator) return unknown();
    const isLogic = operator === "and" || operator === "or";
    const [first = unknown(), ...rest] = (isLogic ? listOf(part.children) : [part.left, part.right]).map(
      (child) => read(child, isLogic),
    );
    return rest.reduce((left, right) => build.binary(operator, left, right), first);
  };

  const source = print(read(tree, true));
  return { source, runs: known && questions <= 1 };
}
