import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";
import { jsonOrText } from "../../utils/json-text.ts";
import { cast, type Value } from "../../expression-lang/index.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import type { LibraryTool } from "../../engine/kinds/operation.ts";
import { parametersOf } from "../../engine/kinds/tool-arguments.ts";

const argumentForm = {
  name: field.text("Name", { required: true, placeholder: "order_id" }),
  type: field.select("Type", [
    { value: "string", label: "Text" },
    { value: "number", label: "Number" },
    { value: "integer", label: "Whole number" },
    { value: "boolean", label: "Yes or no" },
    { value: "array", label: "List" },
    { value: "object", label: "Object" },
  ]),
  description: field.text("What it is", { placeholder: "The order number that the caller gives" }),
  required: field.toggle("Required", { initial: true }),
  choices: field.texts("Allowed values", { advanced: true, showIf: { key: "type", is: ["string"] } }),
  value: field.template("Always use this value", {
    advanced: true,
    help: "The model is then not asked for it.",
  }),
  /** JSON Schema that the fields above cannot state, such as a list's items. */
  schema: field.json("Further rules", { hidden: true }),
};

export type ArgumentRow = ConfigOf<typeof argumentForm>;

export const argumentsField = field.list("Inputs", "input", argumentForm, {
  unique: "name",
  help: "Values that the model supplies when it uses the tool.",
});

/** For a tool that sends its arguments to a host, where a fixed one may be a secret. */
export const requestArgumentsField = {
  ...argumentsField,
  form: { ...argumentForm, value: { ...argumentForm.value, secrets: true } },
};

export const descriptionField = field.text("What it does", {
  multiline: true,
  placeholder: "Looks up an order and returns its status.",
  help: "The model reads this to decide when to use it.",
});

function schemaOf({ type, description, choices, schema }: ArgumentRow): JsonObject {
  return {
    type,
    ...(description && { description }),
    ...(type === "string" && choices.length > 0 && { enum: choices }),
    // OpenAI refuses a list that does not say what it holds.
    ...(type === "array" && { items: {} }),
    ...(isJsonObject(schema) ? schema : {}),
  };
}

export function parametersFrom(rows: readonly ArgumentRow[]): Pick<LibraryTool, "parameters" | "fixed"> {
  const named = rows.filter(({ name }) => name !== "");
  const asked = named.filter(({ value }) => value === "");
  return {
    parameters: {
      type: "object",
      properties: Object.fromEntries(asked.map((row) => [row.name, schemaOf(row)])),
      required: asked.filter(({ required }) => required).map(({ name }) => name),
    },
    fixed: named
      .filter(({ value }) => value !== "")
      .map((row) => ({ name: row.name, value: row.value, schema: schemaOf(row) })),
  };
}

/** Converts an object's JSON Schema to form rows. A `const` becomes a fixed value. */
export function argumentRows(parameters: JsonObject): ArgumentRow[] {
  return parametersOf({ parameters }).map(({ name, required, schema }) => {
    const { type: given, description, enum: allowed, const: constant, ...rest } = schema;
    const type = argumentForm.type.options.find(({ value }) => value === given)?.value as
      | ArgumentRow["type"]
      | undefined;
    const listed =
      type === "string" && Array.isArray(allowed) && allowed.every((choice) => typeof choice === "string");
    const further = {
      ...rest,
      ...(!type && given !== undefined && { type: given }),
      ...(!listed && allowed !== undefined && { enum: allowed }),
    };
    return {
      name,
      type: type ?? "string",
      description: typeof description === "string" ? description : "",
      required,
      choices: listed ? (allowed as string[]) : [],
      value: constant === undefined ? "" : typeof constant === "string" ? constant : JSON.stringify(constant),
      schema: Object.keys(further).length > 0 ? further : null,
    };
  });
}

/** Casts a value to an argument's type. If the cast fails the value is unchanged, so that validation reports it. */
export function asArgument(value: Value, { type }: JsonObject): Json {
  if (type === "array" || type === "object") return typeof value === "string" ? jsonOrText(value) : value;
  const to = type === "number" || type === "integer" ? "number" : type === "boolean" ? "boolean" : "text";
  const typed = cast(value, to);
  return typed.ok ? typed.value : value;
}
