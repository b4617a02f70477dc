import { isJsonObject, type Json, type JsonObject } from "../../../utils/json.ts";
import { projectVariables } from "../../../engine/kinds/variable-scope.ts";
import { findLibraryItem } from "../../../engine/document/lookup.ts";
import type { LibraryItem } from "../../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../../utils/result.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import {
  placeholdersIn,
  printPlaceholder,
  solePlaceholder,
  templateVariables,
} from "../../../expression-lang/index.ts";
import { form as apiForm, type ApiToolConfig } from "../../../nodes/api-tool/form.ts";
import { fillJson } from "../../../nodes/api-tool/json-body.ts";
import { asArgument, parametersFrom } from "../../../nodes/use-tool/arguments.ts";
import { form as useForm } from "../../../nodes/use-tool/form.ts";
import { jsonOrText } from "../../../utils/json-text.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { keptOn } from "../source-info.ts";
import { listOf, objectOf, textOf } from "../../../utils/loose-json.ts";

/** The URL of an imported tool whose file names none. */
export const NO_ADDRESS = "{{server_url}}";

export function lacksAddress({ name }: LibraryItem): string {
  return `${name} has no web address, because the file that it came from gave none. Give it a URL.`;
}

/** A value in a request: the model's to supply, unless `value` gives it. */
export interface RequestField {
  name: string;
  schema: JsonObject;
  required: boolean;
  value?: Json;
  /** What an object in the body holds. */
  fields?: RequestField[];
}

/** An API tool as hosted runtimes describe one: named fields, and no templated body. */
export interface PlainRequest {
  item: LibraryItem;
  name: string;
  description: string;
  method: ApiToolConfig["method"];
  url: string;
  headers: { name: string; value: string }[];
  /** One for each placeholder in `url`. */
  path: RequestField[];
  query: RequestField[];
  body: RequestField[];
  timeoutSeconds: number;
  responseFields: readonly { path: string; variable: string }[];
}

/** The name in a text that is one placeholder and nothing else. */
export function soleVariable(value: Json | undefined): string | undefined {
  const sole = typeof value === "string" ? solePlaceholder(value) : undefined;
  return sole?.type === "variable" && sole.name !== "" ? sole.name : undefined;
}

export function readsVariables(value: Json | undefined): boolean {
  return textsIn(value).some((text) => templateVariables(text).length > 0);
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(textsIn) : [];
}

export function typeOfJson(value: Json | undefined): string {
  return Array.isArray(value) ? "array" : value === null || value === undefined ? "string" : typeof value;
}

/** The small part of JSON Schema that hosted runtimes take, in which everything has one type. */
export function plainSchema({
  type,
  description,
  enum: choices,
  items,
  properties,
  required,
}: JsonObject): JsonObject {
  const inner = Object.entries(objectOf(properties)).map(([name, of]) => [name, plainSchema(objectOf(of))]);
  const only =
    textOf(listOf(type).find((one) => one !== "null") ?? type) || (properties ? "object" : "string");
  const schema = {
    type: only,
    description,
    enum: choices && listOf(choices).map(textOf),
    items: only === "array" ? plainSchema(objectOf(items)) : undefined,
    properties: properties && (Object.fromEntries(inner) as JsonObject),
    required: only === "object" && Array.isArray(required) ? required : undefined,
  };
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => (value ?? "") !== ""));
}

function headersOf({ headers, auth, keyHeader, token }: ApiToolConfig): PlainRequest["headers"] {
  if (auth === "none") return [...headers];
  return [
    ...headers,
    auth === "bearer"
      ? { name: "Authorization", value: `Bearer ${token}` }
      : { name: keyHeader, value: token },
  ];
}

/** A tool's name in the file that it came from, until it is renamed: a prompt or a server may rely on it. */
function nameAt(vendor: string, item: LibraryItem): string {
  const { ours, theirs } = objectOf(keptOn(item, vendor).name);
  return toolName(ours === item.name ? textOf(theirs) : item.name);
}

/** `use` is the config of a Use a tool step or attachment. A failure says what such a runtime cannot send. */
export function plainRequest(
  ctx: ProjectContext,
  use: JsonObject,
  { vendor, ignoresBody }: { vendor: string; ignoresBody?: (item: LibraryItem) => boolean },
): Result<PlainRequest> {
  const { project, catalog } = ctx;
  const used = readConfig(useForm, use);
  const item = findLibraryItem(project, used.item);
  if (!item) return fail("Its tool is not in the Library.");
  if (item.kind !== "api-tool")
    return fail(
      `${item.name} is not exported, being of the kind “${catalog.libraryKinds.get(item.kind)?.label ?? item.kind}”. Only API tools are.`,
    );
  const config = readConfig(apiForm, item.config);
  if (config.auth === "basic" || config.auth === "oauth")
    return fail(
      `The way that ${item.name} signs in cannot be written in the file. Use a bearer token or a key in a header.`,
    );

  const schemas = objectOf(
    parametersFrom(config.arguments.map((row) => ({ ...row, value: "" }))).parameters.properties,
  );
  const args = new Map(
    config.arguments.map(({ name, required, value }): [string, RequestField] => {
      const given = used.arguments.find((row) => row.name === name)?.value ?? (value || undefined);
      const schema = objectOf(schemas[name]);
      const typed = given === undefined || soleVariable(given) ? given : asArgument(given, schema);
      return [name, { name, required, schema, value: typed }];
    }),
  );
  const unused = new Set(args.keys());
  const holdsArgument = (value: Json): boolean =>
    textsIn(value).some((text) => templateVariables(text).some(({ name }) => args.has(name)));
  let isTangled = false;
  const fieldOf = (name: string, value: Json): RequestField => {
    if (isJsonObject(value)) {
      const fields = Object.entries(value).map(([key, inner]) => fieldOf(key, inner ?? null));
      return { name, fields, required: true, schema: { type: "object" } };
    }
    const variable = soleVariable(value) ?? "";
    const argument = args.get(variable);
    unused.delete(variable);
    if (argument) return { ...argument, name };
    isTangled ||= holdsArgument(value);
    // Outside quotes, a variable keeps its type.
    const isBare = placeholdersIn(config.body).some(
      (one) => one.name === variable && config.body.slice(0, one.from).trimEnd().endsWith(":"),
    );
    const known = isBare ? projectVariables(ctx).get(variable)?.type : undefined;
    const type = known === "number" || known === "boolean" ? known : typeOfJson(value);
    return { name, value, required: true, schema: { type } };
  };

  const hasBody = config.method !== "GET" && config.body.trim() !== "" && !ignoresBody?.(item);
  const filled = fillJson(hasBody ? config.body : "{}", printPlaceholder);
  const written = filled.ok ? jsonOrText(filled.value) : null;
  if (!isJsonObject(written)) return fail(`The body of ${item.name} must be a JSON object to be exported.`);

  const headers = headersOf(config);
  const inUrl = new Set(
    config.url === NO_ADDRESS ? [] : templateVariables(config.url).map(({ name }) => name),
  );
  const path = [...inUrl].map((name) => fieldOf(name, `{{${name}}}`));
  const query = config.query.map(({ name, value }) => fieldOf(name, value));
  const body = Object.entries(written).map(([name, value]) => fieldOf(name, value ?? null));
  if (isTangled || headers.some(({ value }) => holdsArgument(value)))
    return fail(
      `${item.name} puts an argument in a header, in a list or among other text. Send each as a field of its own.`,
    );
  const rest = [...unused].flatMap((name) => args.get(name) ?? []);
  if (config.method === "GET") query.push(...rest);
  else if (!hasBody && config.wrapIn !== "")
    body.push({
      name: config.wrapIn,
      fields: [...args.values()],
      required: true,
      schema: { type: "object" },
    });
  else if (!hasBody) body.push(...rest);
  const { description, method, url } = config;
  return succeed({
    item,
    name: nameAt(vendor, item),
    description,
    method,
    url,
    headers,
    path,
    query,
    body,
    timeoutSeconds: config.timeoutSeconds || project.settings.toolTimeoutSeconds,
    responseFields: [...config.responseFields, ...used.responseFields].filter(
      ({ variable }) => variable !== "",
    ),
  });
}
