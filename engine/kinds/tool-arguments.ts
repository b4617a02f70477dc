import { isJsonObject, own, type Json, type JsonObject } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import type { ToolSpec } from "./kind.ts";

const TYPES: Record<string, { words: string; fits(value: Json): boolean }> = {
  string: { words: "text", fits: (value) => typeof value === "string" },
  number: { words: "a number", fits: (value) => typeof value === "number" },
  integer: { words: "a whole number", fits: Number.isInteger },
  boolean: { words: "true or false", fits: (value) => typeof value === "boolean" },
  array: { words: "a list", fits: Array.isArray },
  object: { words: "an object", fits: isJsonObject },
};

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

function faultIn(value: Json, schema: JsonObject): string | undefined {
  const type = typeof schema.type === "string" ? own(TYPES, schema.type) : undefined;
  if (type && !type.fits(value)) return type.words;
  const { enum: allowed, items } = schema;
  if (Array.isArray(allowed) && allowed.length > 0 && !allowed.includes(value)) {
    return `one of ${allowed.map((choice) => JSON.stringify(choice)).join(", ")}`;
  }
  if (!Array.isArray(value) || !isJsonObject(items)) return undefined;
  const inner = (value as Json[]).map((item) => faultIn(item, items)).find(Boolean);
  return inner && `a list in which each item is ${inner}`;
}

/** The arguments that the tool declares, or an ordinary sentence for the model about what is wrong. */
export function readArguments(spec: ToolSpec, given: Json): Result<JsonObject> {
  const values = given ?? {};
  if (!isJsonObject(values)) return fail(`${spec.name} was not run: its arguments must be an object.`);
  const accepted: [string, Json][] = [];
  for (const { name, schema, required } of parametersOf(spec)) {
    // Models send null for an optional argument that they mean to leave out.
    const value = own(values, name) ?? null;
    if (!spec.lenient?.includes(name)) {
      if (value === null && required) return fail(`${spec.name} was not run: it needs ${name}.`);
      const fault = value === null ? undefined : faultIn(value, schema);
      if (fault) return fail(`${spec.name} was not run: ${name} must be ${fault}.`);
    }
    if (value !== null) accepted.push([name, value]);
  }
  // A tool that lists no arguments at all, as some MCP tools do, takes whatever it is given.
  return succeed(spec.parameters.properties === undefined ? values : Object.fromEntries(accepted));
}

/** Arguments that pass `readArguments`, to start from. */
export function sampleArguments(spec: ToolSpec): JsonObject {
  const sample = ({ enum: allowed, type }: JsonObject): Json => {
    if (Array.isArray(allowed) && allowed.length > 0) return allowed[0] as Json;
    return (
      own<Json>({ number: 1, integer: 1, boolean: true, array: [], object: {} }, type as string) ?? "example"
    );
  };
  const required = parametersOf(spec).filter((parameter) => parameter.required);
  return spec.examples?.[0] ?? Object.fromEntries(required.map(({ name, schema }) => [name, sample(schema)]));
}
