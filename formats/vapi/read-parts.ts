import type { ExtractionRow } from "../toolkit/import/variables.ts";
import { type Json, type JsonObject, unlessEmpty } from "../../utils/json.ts";
import type { ProjectBuilder } from "../toolkit/import/builder.ts";
import { at, without, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";

export function systemPrompt(builder: ProjectBuilder, model: Json | undefined): string {
  const messages = objectsOf(objectOf(model).messages).filter(({ role }) => role === "system");
  return builder.template(
    messages.map(({ content }) => textOf(content)).join("\n\n") || objectOf(model).systemPrompt,
  );
}

/** An assistant without its prompt and greeting. Example turns stay. */
export function withoutWords(assistant: JsonObject): JsonObject {
  const rest = without(assistant, "name", "firstMessage", "model.systemPrompt");
  const messages = objectsOf(at(assistant, "model.messages")).filter(({ role }) => role !== "system");
  return assistant.model ? { ...rest, model: { ...objectOf(rest.model), messages } } : rest;
}

/** What a tool says as it starts. */
export function startMessage(builder: ProjectBuilder, tool: JsonObject): string {
  return builder.template(objectsOf(tool.messages).find(({ type }) => type === "request-start")?.content);
}

export function withoutStartMessage(tool: JsonObject): JsonObject {
  const messages = objectsOf(tool.messages).filter(
    ({ type, content }) => type !== "request-start" || !content,
  );
  return { ...tool, messages: unlessEmpty(messages) };
}

/** The rows of Extract or Collect, from a plan in any of its three forms. */
export function extracted(builder: ProjectBuilder, plan: Json | undefined): ExtractionRow[] {
  const listed = objectsOf(Array.isArray(plan) ? plan : objectOf(plan).output).map(
    (row) => [textOf(row.title ?? row.name), row] as const,
  );
  const rows = new Map([...Object.entries(objectOf(at(plan, "schema.properties"))), ...listed]);
  return [...rows]
    .filter(([name]) => name !== "")
    .map(([name, schema]) => builder.variables.extractionRow(name, objectOf(schema)));
}

/** Where an assistant or a workflow has its function tools run. Older files give only a URL. */
export function serverOf({ server, serverUrl }: JsonObject): Json | undefined {
  return server ?? (serverUrl ? { url: serverUrl } : undefined);
}
