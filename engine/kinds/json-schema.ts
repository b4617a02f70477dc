import * as z from "zod";
import type { JsonObject } from "../../utils/json.ts";
import { projectSchema } from "../document/project.ts";
import type { Catalog } from "./catalog.ts";
import type { Field, Form } from "./field.ts";

function shapeOf(field: Field): JsonObject {
  switch (field.type) {
    case "number":
      return { type: "number" };
    case "toggle":
      return { type: "boolean" };
    case "select":
      return { enum: field.options.map(({ value }) => value) };
    case "line":
      return {
        type: "object",
        properties: { mode: { enum: ["fixed", "prompt"] }, text: { type: "string" } },
        required: ["mode", "text"],
      };
    case "multiSelect":
    case "texts":
    case "references":
      return { type: "array", items: { type: "string" } };
    case "list":
      return { type: "array", items: formSchema(field.form) };
    case "group":
      return formSchema(field.form);
    case "json":
      return {};
    default:
      return { type: "string" };
  }
}

function formSchema(form: Form): JsonObject {
  const properties = Object.entries(form).map(([key, field]) => [
    key,
    { title: field.label, description: field.help, ...shapeOf(field), default: field.initial },
  ]);
  return { type: "object", properties: Object.fromEntries(properties) as JsonObject };
}

/** The published JSON Schema of a project file. Like the loader it checks shape alone, and allows unknown kinds and fields. */
export function projectJsonSchema(catalog: Catalog): JsonObject {
  const kinds = [...catalog.kinds.values()];
  const library = [...catalog.libraryKinds.values()];
  const byKind = (group: string, described: readonly { kind: string }[]): JsonObject => ({
    allOf: described.map(({ kind }) => ({
      if: { properties: { kind: { const: kind } } },
      // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword
      then: { properties: { config: { $ref: `#/$defs/${group}-${kind}` } } },
    })),
  });
  const configs: Record<string, JsonObject> = {
    steps: byKind(
      "kind",
      kinds.filter(({ step }) => step),
    ),
    tools: byKind(
      "kind",
      kinds.filter(({ tool }) => tool),
    ),
    library: byKind("library", library),
  };
  const schema = z.toJSONSchema(projectSchema, {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema, path }) {
      if (path.at(-1) === "items" && jsonSchema.properties?.kind)
        Object.assign(jsonSchema, configs[String(path.at(-2))]);
    },
  }) as JsonObject;
  const definitions = [
    ...kinds.map(({ kind, form }) => [`kind-${kind}`, formSchema(form)]),
    ...library.map(({ kind, form }) => [`library-${kind}`, formSchema(form)]),
  ];
  return { title: "Callboard project", ...schema, $defs: Object.fromEntries(definitions) as JsonObject };
}
