import { form } from "../../../nodes/api-tool/form.ts";
import { onePerVariable, readPairs, readRequest, unreservedName } from "../../toolkit/import/library.ts";
import { secretsIn } from "../../../expression-lang/index.ts";
import type { Json, JsonObject } from "../../../utils/json.ts";
import type { LibraryItem } from "../../../engine/document/project.ts";
import { argumentRows, type ArgumentRow } from "../../../nodes/use-tool/arguments.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import type { RetellInfo } from "../source-info.ts";
import { CAL_TOOLS, DEFAULT_SECONDS } from "../dialect.ts";
import { secondsOf, type FlowScope, type RetellReader } from "./reader.ts";

export function responseFieldsOf(reader: RetellReader, part: JsonObject): JsonObject[] {
  const rows = Object.entries(objectOf(part.response_variables))
    .filter(([name]) => name.trim() !== "")
    .map(([name, path]) => ({
      path: textOf(path),
      variable: reader.variables.assign(name, "text"),
      type: "text",
    }));
  return onePerVariable(rows);
}

function addItem(
  reader: RetellReader,
  kind: string,
  part: JsonObject,
  config: JsonObject,
  origin: JsonObject,
): LibraryItem {
  const name = unreservedName(textOf(part.name).trim() || "Tool");
  const id = reader.ids.take(
    textOf(part.tool_id) || (kind === "mcp-server" && textOf(part.id)) || toolName(name),
  );
  const item = { id, kind, name, config, origin };
  reader.project.library.push(item);
  return item;
}

function withFixedValue(reader: RetellReader, row: ArgumentRow): JsonObject {
  if (secretsIn(row.value).length === 0) return { ...row, value: reader.template(row.value) };
  // An argument's value is shown in the trace, so a secret is never filled into one.
  reader.notes.add(
    `The argument ${row.name} held a key. For live calls here, put its secret in the tool's body or headers.`,
  );
  return { ...row, value: "", schema: { ...objectOf(row.schema), const: row.value } };
}

function customConfig(reader: RetellReader, tool: JsonObject): JsonObject {
  const method = textOf(tool.method).toUpperCase();
  return {
    ...readRequest(reader, {
      description: tool.description,
      method: form.method.options.find(({ value }) => value === method)?.value,
      url: tool.url,
      query: objectOf(tool.query_params),
      headers: tool.headers,
      timeoutSeconds: secondsOf(tool.timeout_ms, DEFAULT_SECONDS.request),
    }),
    arguments: argumentRows(objectOf(tool.parameters))
      .filter(({ name }) => name !== "")
      .map((row) => withFixedValue(reader, row)),
    wrapIn: tool.args_at_root === true ? "" : "args",
    responseFields: responseFieldsOf(reader, tool),
  };
}

/** Retell's two Cal.com tools, as the requests to Cal.com's own API that they make. */
function calConfig(reader: RetellReader, tool: JsonObject, url: string): JsonObject {
  const token = reader.template(tool.cal_api_key);
  const request = {
    description: textOf(tool.description),
    url,
    auth: token === "" ? "none" : "bearer",
    token,
  };
  const asked = (name: string, description: string): JsonObject => ({ name, type: "string", description });
  const fixed = [
    { name: "eventTypeId", type: "integer", value: reader.template(tool.event_type_id) },
    { ...asked("timeZone", "An IANA time zone"), value: reader.template(tool.timezone) },
  ];
  if (tool.type === "check_availability_cal") {
    const range = [
      asked("start", "The first day, as 2026-03-03"),
      asked("end", "The last day, as 2026-03-05"),
    ];
    const rows = [...range, ...fixed];
    return {
      ...request,
      method: "GET",
      headers: [{ name: "cal-api-version", value: "2024-09-04" }],
      query: rows.map(({ name }) => ({ name, value: `{{${textOf(name)}}}` })),
      arguments: rows,
    };
  }
  return {
    ...request,
    method: "POST",
    headers: [{ name: "cal-api-version", value: "2026-02-25" }],
    arguments: [
      asked("start", "The start in UTC, as 2026-03-03T15:00:00Z"),
      asked("name", "The caller's name"),
      asked("email", "The caller's email address"),
      ...fixed,
    ],
    body: '{"eventTypeId": {{eventTypeId}}, "start": "{{start}}", "attendee": {"name": "{{name}}", "email": "{{email}}", "timeZone": "{{timeZone}}"}}',
  };
}

/** The API tool for one of Retell's custom or Cal.com tools, or nothing for a tool of another type. */
export function readRequestTool(
  reader: RetellReader,
  tool: JsonObject,
  info: RetellInfo,
): LibraryItem | undefined {
  const type = textOf(tool.type);
  const calUrl = CAL_TOOLS.get(type);
  if (!calUrl && type !== "custom" && typeof tool.url !== "string") return undefined;
  const config = calUrl ? calConfig(reader, tool, calUrl) : customConfig(reader, tool);
  if (calUrl) info.type = type;
  // A tool defined inside a node or state has its round-trip patch on its attachment.
  const origin = info.role === "inline" ? { retell: info } : reader.origin(tool, info);
  const item = addItem(reader, "api-tool", tool, config, origin);
  if (typeof tool.tool_id === "string" && tool.tool_id !== item.id) info.id = tool.tool_id;
  return item;
}

/** The code of a code node or a code tool. Their other fields go in the step's or attachment's patch. */
export function readCode(reader: RetellReader, part: JsonObject): LibraryItem {
  const config = {
    description: textOf(part.description),
    code: textOf(part.code).trim() === "" ? "return {};" : textOf(part.code),
    timeoutSeconds: secondsOf(part.timeout_ms, DEFAULT_SECONDS.code, 1, 60),
    responseFields: responseFieldsOf(reader, part),
  };
  return addItem(reader, "javascript-code", part, config, { retell: {} });
}

/** The tools and MCP servers that a flow, component or agent lists. */
export function readLibrary(reader: RetellReader, scope: FlowScope, holder: JsonObject): void {
  for (const tool of objectsOf(holder.tools)) {
    const item = readRequestTool(reader, tool, { home: scope.home });
    if (item && !scope.tools.has(textOf(tool.tool_id)))
      scope.tools.set(textOf(tool.tool_id) || item.name, item);
  }
  for (const server of objectsOf(holder.mcps)) {
    const config = {
      url: reader.template(server.url),
      query: readPairs(reader, server.query_params),
      headers: readPairs(reader, server.headers),
      tools: [],
    };
    const info: RetellInfo = { home: scope.home };
    const item = addItem(reader, "mcp-server", server, config, reader.origin(server, info));
    if (typeof server.id === "string" && server.id !== item.id) info.id = server.id;
    scope.servers.set(textOf(server.id) || item.name, item);
  }
}

export function findTool(scope: FlowScope, id: Json | undefined): LibraryItem | undefined {
  return scope.tools.get(textOf(id)) ?? scope.outer?.tools.get(textOf(id));
}

/** The server that a node or tool names. It then lists that tool, so that calls simulate without the server. */
export function findServer(scope: FlowScope, part: JsonObject, name: string): LibraryItem | undefined {
  const id = textOf(part.mcp_id);
  const server = scope.servers.get(id) ?? scope.outer?.servers.get(id);
  const listed = objectsOf(server?.config.tools);
  if (server && !listed.some((tool) => tool.name === name))
    server.config = { ...server.config, tools: [...listed, { name }] };
  return server;
}
