import type { LibraryItem, Project } from "../../../engine/document/project.ts";
import { reservedToolNames } from "../../../engine/kinds/catalog.ts";
import { catalog } from "../../../nodes/index.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import { clamp, numberOf, objectOf, textOf } from "../../../utils/loose-json.ts";
import { NO_ADDRESS, NO_ADDRESS_VARIABLE } from "../dialect.ts";
import type { ProjectBuilder } from "./builder.ts";

/** The parts of an HTTP tool that every vendor has, as the file gives them. */
export interface VendorRequest {
  description: Json | undefined;
  method: Json | undefined;
  url: Json | undefined;
  /** The arguments that the URL can name. */
  locals?: ReadonlySet<string>;
  /** Templates by name. */
  query?: JsonObject;
  headers: Json | undefined;
  timeoutSeconds: number;
}

type RequestConfig = JsonObject & { url: string; headers: JsonObject[]; timeoutSeconds: number };

/** An object of templates as name and value rows. */
export function readPairs(builder: ProjectBuilder, record: Json | undefined): JsonObject[] {
  return Object.entries(objectOf(record))
    .filter(([name]) => name.trim() !== "")
    .map(([name, value]) => ({ name, value: builder.template(value) }));
}

/** An API tool's config, to which the importer adds its arguments, body and response fields. */
export function readRequest(builder: ProjectBuilder, given: VendorRequest): RequestConfig {
  return {
    description: textOf(given.description),
    method: textOf(given.method) || "POST",
    url: builder.template(given.url, given.locals),
    query: given.query && readPairs(builder, given.query),
    headers: readPairs(builder, given.headers),
    timeoutSeconds: clamp(given.timeoutSeconds, 1, 600),
  };
}

/** The URL for a tool that runs somewhere that the file does not name. */
export function noAddress(builder: ProjectBuilder, tool: string): string {
  builder.variables.declareInput(NO_ADDRESS_VARIABLE);
  builder.notes.add(
    `The file gives no web address for the tool ${tool}. Simulated calls offer it, and live calls and other runtimes need its URL.`,
  );
  return NO_ADDRESS;
}

/** Of rows that set the same variable, the last wins. */
export function onePerVariable<T extends { variable: string }>(rows: readonly T[]): T[] {
  return [...new Map(rows.map((row) => [row.variable, row])).values()];
}

/** A name for a library tool that is not one of the built-in tools' names. */
export function unreservedName(name: string): string {
  return reservedToolNames(catalog).has(toolName(name)) ? `${name}_tool` : name;
}

/** The project's tool timeout caps each tool's own, so it rises to fit. */
export function fitToolTimeout({ settings }: Project, { config }: LibraryItem): void {
  settings.toolTimeoutSeconds = Math.max(settings.toolTimeoutSeconds, numberOf(config.timeoutSeconds) ?? 0);
}

/** Adds a tool that has no id in its file, once however often the file repeats it. */
export function addApiTool(
  builder: ProjectBuilder,
  theirs: string,
  config: JsonObject,
  info: JsonObject,
): LibraryItem {
  return builder.once(["api-tool", theirs, config, info], () => {
    const name = builder.toolNames.take(unreservedName(theirs) || "tool");
    const renamed = theirs !== "" && name !== theirs ? { name: { ours: name, theirs } } : {};
    const origin = { [builder.dialect.id]: { ...info, ...renamed } };
    const item = { id: builder.ids.take("tool"), kind: "api-tool", name, config, origin };
    builder.project.library.push(item);
    fitToolTimeout(builder.project, item);
    return item;
  });
}
