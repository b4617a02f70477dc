import * as z from "zod";
import type { JsonObject } from "../../utils/json.ts";
import { projectSchema } from "../document/project.ts";
import type { Catalog } from "./catalog.ts";
import { valueSchema, type Form } from "./field.ts";

function formSchema(form: Form): z.ZodType {
  const fields = Object.entries(form).map(([key, field]) => {
    const meta = { title: field.label, description: field.help, default: field.initial };
    return [key, valueSchema(field, formSchema).optional().meta(meta)] as const;
  });
  return z.object(Object.fromEntries(fields));
}

function formJsonSchema(form: Form): JsonObject {
  const { $schema: _, ...schema } = z.toJSONSchema(formSchema(form), { io: "input", unrepresentable: "any" });
  return schema as JsonObject;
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
    ...kinds.map(({ kind, form }) => [`kind-${kind}`, formJsonSchema(form)]),
    ...library.map(({ kind, form }) => [`library-${kind}`, formJsonSchema(form)]),
  ];
  return { title: "Callboard project", ...schema, $defs: Object.fromEntries(definitions) as JsonObject };
}
