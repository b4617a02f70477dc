import { replacePlaceholders } from "../../../expression-lang/index.ts";
import { defined, type JsonObject, mapTexts, recordOf } from "../../../utils/json.ts";
import type { LibraryItem } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { mcpServer } from "../../../nodes/mcp-server/kind.ts";
import type { ArgumentRow } from "../../../nodes/use-tool/arguments.ts";
import type { Fidelity } from "../../format.ts";
import {
  bodyFields,
  httpRequest,
  type HttpRequest,
  lacksAddress,
  objectField,
  objectSchema,
  type Pair,
  type RequestField,
  type ResponseField,
  type ToolUse,
} from "../../toolkit/export/request.ts";
import { NO_ADDRESS } from "../../toolkit/dialect.ts";
import { retellInfo } from "../source-info.ts";
import { CAL_TOOLS } from "../dialect.ts";
import { milliseconds, type RetellWriter } from "./writer.ts";

export interface RequestTool {
  tool: JsonObject;
  /** Arguments that are used where Retell fills in only variables, so they must be extracted first. */
  early: JsonObject[];
  notes: [Fidelity, string][];
}

const PLAIN_USE: ToolUse = { arguments: [], responseFields: [] };
const BASIC_AUTH: Pair = { name: "Authorization", value: "Basic {{vars.basic_credentials}}" };

export function itemId(item: LibraryItem): string {
  return retellInfo(item)?.id ?? item.id;
}

export function responseVariables(
  { variables }: RetellWriter,
  rows: readonly ResponseField[],
): JsonObject | undefined {
  const named = rows.filter(({ variable }) => variable !== "");
  return recordOf(named.map(({ variable, path }) => [variables.nameOf(variable), path.replace(/^\$\./, "")]));
}

function record(pairs: readonly Pair[], fill: (text: string) => string): JsonObject | undefined {
  return recordOf(
    pairs.filter(({ name }) => name.trim() !== "").map(({ name, value }) => [name, fill(value)]),
  );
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
  return writer.restore(retellInfo(item), fields);
}

function calTool(writer: RetellWriter, type: string, request: HttpRequest): JsonObject {
  const fixed = (name: string): string => writer.text(request.arguments.get(name)?.argument?.value ?? "");
  const eventType = fixed("eventTypeId");
  return defined({
    type,
    name: request.name,
    description: request.description || undefined,
    cal_api_key: writer.text(request.token),
    event_type_id: /^\d{1,15}$/.test(eventType) ? Number(eventType) : eventType,
    timezone: fixed("timeZone") || undefined,
  });
}

function requestNotes({ item, url, auth }: HttpRequest): RequestTool["notes"] {
  const notes: RequestTool["notes"] = [];
  if (url === NO_ADDRESS && !retellInfo(item)) notes.push(["unsupported", lacksAddress(item)]);
  if (auth === "oauth")
    notes.push(["unsupported", "Retell cannot sign in with OAuth. Use a key, or call a server of your own."]);
  if (auth === "basic")
    notes.push(["rewritten", "Its sign-in is a header: basic_credentials is user:password in Base64."]);
  return notes;
}

function questionFor({ name, type, description }: ArgumentRow): JsonObject {
  const simple = type === "integer" || type === "number" ? "number" : type === "boolean" ? type : "string";
  return { type: simple, name, description: description || name };
}

/** An API tool as one of Retell's custom tools, which send their parameters and cannot shape a body. */
export function requestTool(writer: RetellWriter, item: LibraryItem, use: ToolUse): RequestTool {
  const info = retellInfo(item);
  if (info?.type !== undefined && CAL_TOOLS.get(info.type) === item.config.url)
    return { tool: calTool(writer, info.type, httpRequest(writer, item, PLAIN_USE)), early: [], notes: [] };

  const request = httpRequest(writer, item, use);
  const notes = requestNotes(request);
  // In a file from Retell a placeholder is always a variable, even where an argument has its name.
  const namesArguments = !info || CAL_TOOLS.has(info.type ?? "");
  const placed = new Set<ArgumentRow | undefined>();
  const fill = (text: string): string =>
    writer.text(
      replacePlaceholders(text, ({ type, name }, written) => {
        const argument = namesArguments && type === "variable" && request.arguments.get(name)?.argument;
        if (!argument) return written;
        placed.add(argument);
        return argument.value || `{{${name}}}`;
      }),
    );
  const parameter = ({ argument, schema, value = null }: RequestField): JsonObject => {
    if (argument) return argument.value === "" ? schema : { ...schema, const: writer.text(argument.value) };
    return { type: typeof value === "object" ? undefined : typeof value, const: mapTexts(value, fill) };
  };

  const { body, wrapIn } = request;
  const address = {
    url: fill(request.url),
    headers: record([...request.headers, ...(request.auth === "basic" ? [BASIC_AUTH] : [])], fill),
    query_params: record(request.query, fill),
  };
  let fields = [...request.arguments.values()].filter(({ argument }) => !placed.has(argument));
  if (body !== "") {
    const inBody = bodyFields(writer, request);
    fields = inBody ?? fields;
    notes.push(
      inBody
        ? ["approximated", "Its JSON body becomes parameters, and Retell sends a variable in one as text."]
        : ["unsupported", "Retell can only send a JSON object as the body."],
    );
  } else if (wrapIn !== "" && wrapIn !== "args") fields = [objectField(wrapIn, fields)];

  const tool = defined({
    type: "custom",
    name: request.name,
    description: request.description,
    method: request.method,
    ...address,
    parameters: objectSchema(fields, parameter),
    args_at_root: body !== "" || wrapIn !== "args" || undefined,
    timeout_ms: milliseconds(request.timeoutSeconds),
    response_variables: responseVariables(writer, request.responseFields),
    speak_after_execution: true,
  });
  const early = [...placed].flatMap((argument) => (argument?.value === "" ? [questionFor(argument)] : []));
  if (early.length > 0)
    notes.push([
      "approximated",
      "Retell fills only variables into an address, so arguments are extracted first, and may not be encoded.",
    ]);
  return { tool, early, notes };
}

/** A tool as its flow lists it. */
export function toolEntry(writer: RetellWriter, item: LibraryItem): JsonObject {
  return writer.restore(retellInfo(item), {
    ...requestTool(writer, item, PLAIN_USE).tool,
    tool_id: itemId(item),
  });
}

/** A variant of a library tool, with the original's patch. It is never measured against the original. */
export function restoreTool(writer: RetellWriter, item: LibraryItem, tool: JsonObject): JsonObject {
  return writer.restore({ residue: retellInfo(item)?.residue }, tool);
}
