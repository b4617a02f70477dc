import { printPlaceholder, templateVariables } from "../../../expression-lang/index.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../utils/json.ts";
import type { LibraryItem } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { form, type ApiToolConfig } from "../../../nodes/api-tool/form.ts";
import { fillJson } from "../../../nodes/api-tool/json-body.ts";
import { mcpServer } from "../../../nodes/mcp-server/kind.ts";
import { parametersFrom, type ArgumentRow } from "../../../nodes/use-tool/arguments.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import type { Fidelity } from "../../format.ts";
import { objectOf } from "../../../utils/loose-json.ts";
import { lacksAddress, NO_ADDRESS, soleVariable } from "../../toolkit/export/request.ts";
import { retellInfo } from "../source-info.ts";
import { CAL_TOOLS } from "../dialect.ts";
import { defined, milliseconds, type RetellWriter } from "./writer.ts";

type Pair = { name: string; value: string };
type ResponseRow = { variable: string; path: string };

/** What a step or an attachment adds to a library tool. */
export interface Use {
  arguments: readonly Pair[];
  responseFields: readonly ResponseRow[];
}

export interface Request {
  tool: JsonObject;
  /** Arguments that stand where Retell fills in only variables, so they must be extracted first. */
  early: JsonObject[];
  notes: [Fidelity, string][];
}

const PLAIN_USE: Use = { arguments: [], responseFields: [] };

export function itemId(item: LibraryItem): string {
  return retellInfo(item)?.id ?? item.id;
}

export function responseVariables(
  { variables }: RetellWriter,
  rows: readonly ResponseRow[],
): JsonObject | undefined {
  const named = rows.filter(({ variable }) => variable !== "");
  if (named.length === 0) return undefined;
  return Object.fromEntries(
    named.map(({ variable, path }) => [variables.nameOf(variable), path.replace(/^\$\./, "")]),
  );
}

function record(pairs: readonly Pair[], fill: (text: string) => string): JsonObject | undefined {
  const named = pairs.filter(({ name }) => name.trim() !== "");
  return named.length > 0
    ? Object.fromEntries(named.map(({ name, value }) => [name, fill(value)]))
    : undefined;
}

export function mcpEntry(writer: RetellWriter, item: LibraryItem): JsonObject {
  const { url, headers, query } = readConfig(mcpServer.form, item.config);
  const fill = (text: string): string => writer.text(text);
  const fields = {
    id: itemId(item),
    name: item.name,
    url: fill(url),
    headers: record(headers, fill),
    query_params: record(query, fill),
  };
  return writer.keep(retellInfo(item), fields);
}

function schemaOf(row: ArgumentRow): JsonObject {
  return objectOf(objectOf(parametersFrom([{ ...row, value: "" }]).parameters.properties)[row.name]);
}

function authHeaders({ auth, token, keyHeader }: ApiToolConfig, notes: Request["notes"]): Pair[] {
  if (auth === "bearer") return [{ name: "Authorization", value: `Bearer ${token}` }];
  if (auth === "api-key") return [{ name: keyHeader, value: token }];
  if (auth === "oauth")
    notes.push(["unsupported", "Retell cannot sign in with OAuth. Use a key, or call a server of your own."]);
  if (auth !== "basic") return [];
  notes.push(["rewritten", "Its sign-in is a header: basic_credentials is user:password in Base64."]);
  return [{ name: "Authorization", value: "Basic {{vars.basic_credentials}}" }];
}

function calTool(writer: RetellWriter, type: string, item: LibraryItem, config: ApiToolConfig): JsonObject {
  const fixed = (name: string): string =>
    writer.text(config.arguments.find((row) => row.name === name)?.value ?? "");
  return defined({
    type,
    name: toolName(item.name),
    description: config.description || undefined,
    cal_api_key: writer.text(config.token),
    event_type_id: /^\d{1,15}$/.test(fixed("eventTypeId"))
      ? Number(fixed("eventTypeId"))
      : fixed("eventTypeId"),
    timezone: fixed("timeZone") || undefined,
  });
}

/** An API tool as one of Retell's custom tools, which send their parameters and cannot shape a body. */
export function requestOf(writer: RetellWriter, item: LibraryItem, use: Use): Request {
  const config = readConfig(form, item.config);
  const info = retellInfo(item);
  if (info?.type !== undefined && CAL_TOOLS.get(info.type) === config.url)
    return { tool: calTool(writer, info.type, item, config), early: [], notes: [] };

  const notes: Request["notes"] =
    config.url === NO_ADDRESS && !info ? [["unsupported", lacksAddress(item)]] : [];
  const given = new Map(use.arguments.map(({ name, value }) => [name, value]));
  const rows = new Map(
    config.arguments.map((row) => [row.name, { ...row, value: given.get(row.name) ?? row.value }]),
  );
  rows.delete("");
  const [placed, early] = [new Set<string>(), new Set<ArgumentRow>()];
  const fill = (text: string): string => {
    // In a file from Retell a placeholder is always a variable, even where an argument has its name.
    if (info && !CAL_TOOLS.has(info.type ?? "")) return writer.text(text);
    let filled = "";
    let from = 0;
    for (const used of templateVariables(text)) {
      const row = rows.get(used.name);
      if (!row) continue;
      placed.add(row.name);
      if (row.value === "") early.add(row);
      filled += text.slice(from, used.from) + (row.value || `{{${row.name}}}`);
      from = used.to;
    }
    return writer.text(filled + text.slice(from));
  };
  const parameter = (row: ArgumentRow): JsonObject =>
    row.value === "" ? schemaOf(row) : { ...schemaOf(row), const: writer.text(row.value) };
  const objectSchema = (entries: [name: string, schema: JsonObject, required: boolean][]): JsonObject => ({
    type: "object",
    properties: Object.fromEntries(entries.map(([name, schema]) => [name, schema])),
    required: entries.filter(([, , required]) => required).map(([name]) => name),
  });
  const bodySchema = (value: Json | undefined): [JsonObject, boolean] => {
    if (isJsonObject(value))
      return [objectSchema(Object.entries(value).map(([name, inner]) => [name, ...bodySchema(inner)])), true];
    const row = rows.get(soleVariable(value) ?? "");
    if (row) return [parameter(row), row.required];
    if (typeof value === "string") return [{ type: "string", const: fill(value) }, true];
    if (typeof value !== "object") return [{ type: typeof value, const: value }, true];
    return [
      {
        const: JSON.parse(JSON.stringify(value), (_, inner: Json) =>
          typeof inner === "string" ? fill(inner) : inner,
        ) as Json,
      },
      true,
    ];
  };

  const address = {
    url: fill(config.url),
    headers: record([...config.headers, ...authHeaders(config, notes)], fill),
    query_params: record(config.query, fill),
  };
  const hasBody = config.method !== "GET" && config.body.trim() !== "";
  let parameters = objectSchema(
    [...rows.values()].flatMap((row) =>
      placed.has(row.name) ? [] : [[row.name, parameter(row), row.required]],
    ),
  );
  if (hasBody) {
    const filled = fillJson(config.body, printPlaceholder);
    const body = filled.ok ? (JSON.parse(filled.value) as Json) : null;
    if (isJsonObject(body)) [parameters] = bodySchema(body);
    notes.push(
      isJsonObject(body)
        ? ["approximated", "Its JSON body becomes parameters, and Retell sends a variable in one as text."]
        : ["unsupported", "Retell can only send a JSON object as the body."],
    );
  } else if (config.wrapIn !== "" && config.wrapIn !== "args")
    parameters = objectSchema([[config.wrapIn, parameters, true]]);
  if (early.size > 0)
    notes.push([
      "approximated",
      "Retell fills only variables into an address, so arguments are extracted first, and may not be encoded.",
    ]);

  const tool = defined({
    type: "custom",
    name: toolName(item.name),
    description: config.description,
    method: config.method,
    ...address,
    parameters,
    args_at_root: hasBody || config.wrapIn !== "args" || undefined,
    timeout_ms: milliseconds(config.timeoutSeconds || writer.project.settings.toolTimeoutSeconds),
    response_variables: responseVariables(writer, [...config.responseFields, ...use.responseFields]),
    speak_after_execution: true,
  });
  const questions = [...early].map(({ name, type, description }) => ({
    type: type === "integer" || type === "number" ? "number" : type === "boolean" ? type : "string",
    name,
    description: description || name,
  }));
  return { tool, early: questions, notes };
}

/** A tool as its flow lists it. */
export function toolEntry(writer: RetellWriter, item: LibraryItem): JsonObject {
  return writer.keep(retellInfo(item), { ...requestOf(writer, item, PLAIN_USE).tool, tool_id: itemId(item) });
}
