import type { LibraryItem } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { projectVariables } from "../../../engine/kinds/variable-scope.ts";
import { placeholdersIn, printPlaceholder } from "../../../expression-lang/index.ts";
import { form, type ApiToolConfig } from "../../../nodes/api-tool/form.ts";
import { fillJson } from "../../../nodes/api-tool/json-body.ts";
import { asArgument, parametersFrom, type ArgumentRow } from "../../../nodes/use-tool/arguments.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { jsonOrText } from "../../../utils/json-text.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../utils/json.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";
import { typeOfJson } from "../json-schema.ts";
import { sourceInfo } from "../source-info.ts";
import type { ExportContext } from "./context.ts";
import { soleVariable } from "./variables.ts";

// An API tool as named fields. No hosted runtime takes a templated body, so each maps these to its own schema.

export type Pair = { name: string; value: string };
export type ResponseField = { variable: string; path: string };

/** What a step or an attachment adds to the library tool that it uses. */
export interface ToolUse {
  arguments: readonly Pair[];
  responseFields: readonly ResponseField[];
}

/** A value in a request. The model supplies it, unless `value` or `fields` is set. */
export interface RequestField {
  name: string;
  schema: JsonObject;
  required: boolean;
  /** A literal or a template. */
  value?: Json;
  /** The members of a nested object. */
  fields?: RequestField[];
  /** The tool's argument that fills the field, if one does. */
  argument?: ArgumentRow;
}

/** An API tool's settings, combined with one use of it. */
export interface HttpRequest extends Omit<ApiToolConfig, "arguments" | "responseFields"> {
  item: LibraryItem;
  name: string;
  arguments: ReadonlyMap<string, RequestField>;
  responseFields: readonly ResponseField[];
}

function argumentField(declared: ArgumentRow, use: ToolUse): RequestField {
  const { name, required } = declared;
  const fixed = use.arguments.find((row) => row.name === name)?.value ?? (declared.value || undefined);
  const { properties } = parametersFrom([{ ...declared, value: "" }]).parameters;
  const schema = objectOf(objectOf(properties)[name]);
  const value = fixed === undefined || soleVariable(fixed) ? fixed : asArgument(fixed, schema);
  return { name, required, schema, value, argument: { ...declared, value: fixed ?? "" } };
}

function authHeaders({ auth, keyHeader, token }: ApiToolConfig): Pair[] {
  if (auth === "bearer") return [{ name: "Authorization", value: `Bearer ${token}` }];
  return auth === "api-key" ? [{ name: keyHeader, value: token }] : [];
}

/** Its `headers` include a bearer token or an API key. Other kinds of `auth` are left to the exporter. */
export function httpRequest(
  { project, dialect }: ExportContext,
  item: LibraryItem,
  use: ToolUse,
): HttpRequest {
  const config = readConfig(form, item.config);
  // A prompt or a server may rely on the imported name, so it is used until the user renames the tool.
  const { ours, theirs } = objectOf(sourceInfo(item, dialect).name);
  const named = config.arguments.filter(({ name }) => name !== "");
  return {
    ...config,
    item,
    name: toolName(ours === item.name ? textOf(theirs) : item.name),
    headers: [...config.headers, ...authHeaders(config)],
    arguments: new Map(named.map((row) => [row.name, argumentField(row, use)])),
    body: config.method === "GET" ? "" : config.body.trim(),
    timeoutSeconds: config.timeoutSeconds || project.settings.toolTimeoutSeconds,
    responseFields: [...config.responseFields, ...use.responseFields].filter(
      ({ variable }) => variable !== "",
    ),
  };
}

export function objectField(name: string, fields: RequestField[]): RequestField {
  return { name, fields, required: true, schema: { type: "object" } };
}

/** The field for a value in the URL, the query or the body. */
export function requestField(
  out: ExportContext,
  request: HttpRequest,
  name: string,
  value: Json,
): RequestField {
  if (isJsonObject(value)) return objectField(name, fieldsOf(out, request, value));
  const variable = soleVariable(value);
  const argument = request.arguments.get(variable ?? "");
  if (argument) return { ...argument, name };
  // Outside quotes, a variable keeps its type.
  const { body } = request;
  const unquoted = placeholdersIn(body).find(
    (one) => one.name === variable && body.slice(0, one.from).trimEnd().endsWith(":"),
  );
  const known = unquoted && projectVariables(out.ctx).get(unquoted.name)?.type;
  const type = known === "number" || known === "boolean" ? known : typeOfJson(value);
  return { name, value, required: true, schema: { type } };
}

function fieldsOf(out: ExportContext, request: HttpRequest, object: JsonObject): RequestField[] {
  return Object.entries(object).map(([name, value = null]) => requestField(out, request, name, value));
}

/** The fields of the body template, or undefined if it is not a JSON object. */
export function bodyFields(out: ExportContext, request: HttpRequest): RequestField[] | undefined {
  const quoted = fillJson(request.body, printPlaceholder);
  const body = quoted.ok ? jsonOrText(quoted.value) : null;
  return isJsonObject(body) ? fieldsOf(out, request, body) : undefined;
}

export function leavesOf(field: RequestField): RequestField[] {
  return field.fields ? field.fields.flatMap(leavesOf) : [field];
}

/** The JSON Schema of an object with these fields. `leaf` gives the vendor's schema for each single value. */
export function objectSchema(
  fields: readonly RequestField[],
  leaf: (field: RequestField) => JsonObject,
): JsonObject {
  return {
    type: "object",
    properties: Object.fromEntries(
      fields.map((field) => [field.name, field.fields ? objectSchema(field.fields, leaf) : leaf(field)]),
    ),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
}

export function lacksAddress({ name }: LibraryItem): string {
  return `${name} has no web address, because the file that it came from gave none. Give it a URL.`;
}
