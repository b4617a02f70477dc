import { isJsonObject, own, type Json, type JsonObject } from "../../utils/json.ts";
import { listOf, numberOf, objectOf } from "../../utils/loose-json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { checkArgument } from "./argument-schema.ts";
import type { ToolSpec } from "./kind.ts";

export function parametersOf(
  spec: Pick<ToolSpec, "parameters">,
): { name: string; schema: JsonObject; required: boolean }[] {
  const { properties, required } = spec.parameters;
  return Object.entries(isJsonObject(properties) ? properties : {}).map(([name, schema]) => ({
    name,
    schema: isJsonObject(schema) ? schema : {},
    required: Array.isArray(required) && required.includes(name),
  }));
}

/** Validates a model's arguments and drops undeclared ones. A failure's message is written for the model. */
export function readArguments(spec: ToolSpec, given: Json): Result<JsonObject> {
  const values = given ?? {};
  if (!isJsonObject(values)) return fail(`${spec.name} was not run: its arguments must be an object.`);
  const accepted: [string, Json][] = [];
  for (const { name, required } of parametersOf(spec)) {
    // Models send null for an optional argument that they mean to leave out.
    const value = own(values, name) ?? null;
    const lenient = spec.lenient?.includes(name);
    if (value === null && required && !lenient) return fail(`${spec.name} was not run: it needs ${name}.`);
    if (value === null) continue;
    const checked = lenient ? succeed(value) : checkArgument(spec.parameters, name, value);
    if (!checked.ok) return fail(`${spec.name} was not run: ${checked.message}`);
    accepted.push([name, checked.value]);
  }
  // A tool that lists no arguments at all, as some MCP tools do, takes whatever it is given.
  return succeed(spec.parameters.properties === undefined ? values : Object.fromEntries(accepted));
}

function sampleValue(schema: JsonObject): Json {
  const { type, minimum, minItems, minLength } = schema;
  const given = schema.const ?? listOf(schema.enum)[0];
  if (given !== undefined) return given;
  if (type === "number" || type === "integer")
    return numberOf(minimum) ?? Math.min(1, numberOf(schema.maximum) ?? 1);
  if (type === "boolean") return true;
  if (type === "object") return sampleObject(schema);
  const length = Math.min(numberOf(type === "array" ? minItems : minLength) ?? 0, 100);
  if (type === "array") return Array.from({ length }, () => sampleValue(objectOf(schema.items)));
  return "example".padEnd(length, "x").slice(0, numberOf(schema.maxLength));
}

function sampleObject(parameters: JsonObject): JsonObject {
  const required = parametersOf({ parameters }).filter((parameter) => parameter.required);
  return Object.fromEntries(required.map(({ name, schema }) => [name, sampleValue(schema)]));
}

/** Example arguments that pass `readArguments`. */
export function sampleArguments(spec: ToolSpec): JsonObject {
  return spec.examples?.[0] ?? sampleObject(spec.parameters);
}
