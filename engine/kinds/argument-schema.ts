import { dereference, validate, type OutputUnit, type Schema } from "@cfworker/json-schema";
import { own, valueAt, type Json, type JsonObject } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { WeakCache } from "../../utils/weak-cache.ts";

const TYPE_WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  null: "null",
};

/**
 * A JSON replacer that drops the keywords we do not validate. `format` and `pattern` are left to the service, since
 * sample arguments cannot be generated to match them. The rest are common mistakes in hand-written schemas, which
 * would reject every value.
 */
function checkedKeywords(key: string, value: unknown): unknown {
  const dropped =
    ((key === "format" || key === "pattern") && typeof value === "string") ||
    (key === "type" && typeof value === "string" && !own(TYPE_WORDS, value)) ||
    (key === "required" && typeof value === "boolean") ||
    (key === "enum" && Array.isArray(value) && value.length === 0);
  return dropped ? undefined : value;
}

const validators = new WeakCache<JsonObject, { root: Schema; lookup: ReturnType<typeof dereference> }>();

const segmentsOf = (pointer: string): string[] =>
  decodeURI(pointer)
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));

function describeFault(errors: readonly OutputUnit[], name: string, schema: Schema): string {
  // Errors are ordered outermost first. Those below an `anyOf` or `oneOf` describe one alternative only.
  const fault = errors.find(({ keyword }) => !["properties", "items", "$ref", "allOf"].includes(keyword));
  if (!fault) return `${name} does not fit its schema.`;
  const path = segmentsOf(fault.instanceLocation).map((part) =>
    /^\d+$/.test(part) ? `[${part}]` : `.${part}`,
  );
  const location = name + path.join("");
  const expected = [valueAt(schema, segmentsOf(fault.keywordLocation)) ?? []].flat();
  if (fault.keyword === "type" && expected.length > 0)
    return `${location} must be ${expected.map((type) => TYPE_WORDS[type as string]).join(" or ")}.`;
  if (fault.keyword === "enum" && expected.length > 0)
    return `${location} must be one of ${expected.map((choice) => JSON.stringify(choice)).join(", ")}.`;
  return `${location} does not fit. ${fault.error.replace(/^Instance/, "It")}`;
}

function faultIn(parameters: JsonObject, name: string, value: Json): string | undefined {
  try {
    const { root, lookup } = validators.get(parameters, () => {
      const copy = JSON.parse(JSON.stringify(parameters, checkedKeywords)) as Schema;
      return { root: copy, lookup: dereference(copy) };
    });
    const schema = valueAt(root, ["properties", name]);
    if (typeof schema !== "object" || !schema) return undefined;
    const { valid, errors } = validate(value, schema, "2020-12", lookup);
    return valid ? undefined : describeFault(errors, name, schema);
  } catch {
    // A broken schema, such as one with a dangling $ref, must not reject the arguments.
    return undefined;
  }
}

/** Validates one argument against the tool's JSON Schema. A failure's message is written for the model. */
export function checkArgument(parameters: JsonObject, name: string, value: Json): Result<Json> {
  const fault = faultIn(parameters, name, value);
  if (fault === undefined) return succeed(value);
  // Models send null for an optional field that they mean to leave out.
  const withoutNulls = JSON.parse(JSON.stringify(value, (_, inner: unknown) => inner ?? undefined)) as Json;
  const remaining = faultIn(parameters, name, withoutNulls);
  return remaining === undefined ? succeed(withoutNulls) : fail(remaining);
}
