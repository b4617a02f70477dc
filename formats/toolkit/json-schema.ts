import { type Json, type JsonObject, mapValues } from "../../utils/json.ts";
import { listOf, objectOf, textOf } from "../../utils/loose-json.ts";

export function typeOfJson(value: Json | undefined): string {
  return Array.isArray(value) ? "array" : value === null || value === undefined ? "string" : typeof value;
}

/** Reduces a JSON Schema to the subset that hosted runtimes accept, in which every value has exactly one type. */
export function plainSchema(given: JsonObject): JsonObject {
  const { type, description, enum: choices, items, properties, required } = given;
  const only =
    textOf(listOf(type).find((one) => one !== "null") ?? type) || (properties ? "object" : "string");
  const schema = {
    type: only,
    description,
    enum: choices && listOf(choices).map(textOf),
    items: only === "array" ? plainSchema(objectOf(items)) : undefined,
    properties: properties && mapValues(objectOf(properties), (of) => plainSchema(objectOf(of))),
    required: only === "object" && Array.isArray(required) ? required : undefined,
  };
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => (value ?? "") !== ""));
}
