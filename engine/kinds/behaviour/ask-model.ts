import type { Json } from "../../../utils/json.ts";
import { tokenize, type Value, type ValueType } from "../../../expression-lang/index.ts";
import { wait, type Move } from "../../call/move.ts";
import { extractedValue, type Answer, type ExtractionField } from "../../call/request.ts";
import type { Call } from "./call.ts";

export function asksModel(expression: string): boolean {
  return tokenize(expression).some(({ type, value }) => type === "keyword" && value === "llm");
}

/** Puts an expression's `llm:` question to the model. */
export function askModel(
  expression: string,
  { question, type }: { question: string; type: ValueType },
  data: Json,
): Move {
  const fields = [{ name: "answer", type, description: question }];
  return wait({ type: "extract", wanted: fields, expression }, { data });
}

/** The model's answer to `askModel`, or undefined if it gave none. */
export function modelAnswer(answer: Answer): Value | undefined {
  return extractedValue(answer, "answer") ?? undefined;
}

/** Asks the model to extract these fields from the conversation. Pass its answer to `call.fill`. */
export function askToFill(call: Call, fields: readonly ExtractionField[]): Move {
  const described = fields.map((field) => ({ ...field, description: call.render(field.description) }));
  return wait({ type: "extract", wanted: described });
}
