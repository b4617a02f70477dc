import { attachMissingTool, stepsMissingTool } from "../toolkit/import/missing-parts.ts";
import { addApiTool, noAddress, onePerVariable, readRequest } from "../toolkit/import/library.ts";
import { replacePlaceholders, solePlaceholder, qualifiedName } from "../../expression-lang/index.ts";
import { type Json, type JsonObject, mapValues } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import { fail, type Result } from "../../utils/result.ts";
import { type ArgumentRow, argumentRows } from "../../nodes/use-tool/arguments.ts";
import { asText } from "../../utils/json-text.ts";
import { ProjectBuilder, fixedLine } from "../toolkit/import/builder.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { at, without, listOf, numberOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import type { Imported } from "../format.ts";
import { typeOfJson } from "../toolkit/json-schema.ts";
import { SERVER_FIELDS, TOOL_CALLS, VAPI } from "./dialect.ts";
import { extracted, startMessage, withoutStartMessage } from "./read-parts.ts";

const USUAL_SECONDS = 20;

/** Whether the file defines a tool fully enough to make it an API tool. */
export function isRequestTool(tool: JsonObject): boolean {
  return tool.type === "apiRequest" || (tool.type === "function" && textOf(at(tool, "function.name")) !== "");
}

/** The path in an alias such as `{{ $.order.id }}`, unless it is more Liquid than that. */
function responsePath(alias: Json | undefined): string | undefined {
  const sole = solePlaceholder(textOf(alias));
  return sole && /^(?:\$\.)?([\w.[\]]+)$/.exec(qualifiedName(sole))?.[1];
}

function argumentsOf(builder: ProjectBuilder, schema: JsonObject, tool: JsonObject): ArgumentRow[] {
  const fixed = objectsOf(tool.parameters).map(
    ({ key, value }) => [textOf(key), { value, type: typeOfJson(value) }] as const,
  );
  const properties = [...Object.entries(objectOf(schema.properties)), ...fixed].map(([name, given]) => {
    const { value, ...rest } = objectOf(given);
    return [name, { ...rest, const: builder.template(asText(value)) || undefined }] as const;
  });
  return argumentRows({ properties: Object.fromEntries(properties), required: listOf(schema.required) });
}

function readApiRequest(builder: ProjectBuilder, tool: JsonObject): [config: JsonObject, info: JsonObject] {
  const rows = argumentsOf(builder, objectOf(tool.body), tool);
  // Our engine always URL-encodes a placeholder, so the filter is redundant.
  const url = replacePlaceholders(
    textOf(tool.url),
    (_, written) => `${written.slice(0, -2).replace(/\s*\|\s*url_encode\s*$/, "")}}}`,
  );
  const headers = mapValues(
    objectOf(at(tool, "headers.properties")),
    (one) => objectOf(one).value ?? objectOf(one).default,
  );
  const request = readRequest(builder, {
    description: tool.description ?? at(tool, "function.description"),
    method: tool.method,
    url,
    locals: new Set(rows.map(({ name }) => name)),
    headers,
    timeoutSeconds: numberOf(tool.timeoutSeconds) ?? USUAL_SECONDS,
  });
  const modelled = ["name", "description", "method", "url", "headers", "body", "function", "timeoutSeconds"];
  return [{ ...request, arguments: rows }, { tool: without(tool, ...modelled) }];
}

/** A function tool posts Vapi's own message to the tool's server, or else to the assistant's. */
function readFunction(
  builder: ProjectBuilder,
  tool: JsonObject,
  around: Json | undefined,
): [JsonObject, JsonObject] {
  const { name, description, parameters } = objectOf(tool.function);
  const server = objectOf(at(tool, "server.url") ? tool.server : around);
  const rows = argumentsOf(builder, objectOf(parameters), tool);
  const given = rows.map((row) => `${JSON.stringify(row.name)}: {{${row.name}}}`).join(", ");
  const call = `"name": ${JSON.stringify(name)}, "arguments": { ${given} }`;
  const request = readRequest(builder, {
    description,
    method: "POST",
    url: server.url,
    headers: server.headers,
    timeoutSeconds: numberOf({ ...server, ...objectOf(tool.server) }.timeoutSeconds) ?? USUAL_SECONDS,
  });
  const { headers, timeoutSeconds } = request;
  const url = request.url || noAddress(builder, textOf(name));
  const config = {
    ...request,
    url,
    arguments: rows,
    body: `{ "message": { "type": ${TOOL_CALLS}, "toolCallList": [{ "id": "call", "type": "function", ${call}, "function": { ${call} } }] } }`,
  };
  const modelled = [
    "function.name",
    "function.description",
    ...(rows.length > 0 ? ["function.parameters"] : []),
    "server.url",
    "server.headers",
  ];
  return [config, { tool: without(tool, ...modelled), server: [url, headers, timeoutSeconds] }];
}

/** Adds an apiRequest or function tool to the library, and returns the config that uses it. `server` is the assistant's. */
export function readRequestTool(builder: ProjectBuilder, given: JsonObject, server?: Json): JsonObject {
  const [config, info] =
    given.type === "function" ? readFunction(builder, given, server) : readApiRequest(builder, given);
  const plan = given.variableExtractionPlan;
  const allAliases = objectsOf(at(plan, "aliases"));
  const aliases = allAliases.flatMap(({ key, value }) => {
    const path = responsePath(value);
    return path && textOf(key) ? [{ path, variable: builder.variables.nameOf(textOf(key)) }] : [];
  });
  const inLiquid = allAliases.filter(({ value }) => !responsePath(value));
  for (const { key } of inLiquid) builder.variables.declareInput(textOf(key));
  const listed = extracted(builder, plan).map(({ variable, type }) => ({ path: variable, variable, type }));
  const responseFields = onePerVariable([...listed, ...aliases]);
  const tool = withPassthrough(without(withoutStartMessage(objectOf(info.tool)), "parameters"), {
    variableExtractionPlan: plan && { aliases: inLiquid },
  });
  const name =
    textOf(given.type === "function" ? undefined : given.name) || textOf(at(given, "function.name"));
  return { item: addApiTool(builder, name, { ...config, responseFields }, { ...info, tool }).id };
}

/** A tool's file is attached wherever its id is listed, and fills a Workflow's step that runs it. */
export function addTool(project: Project, file: JsonObject): Result<Imported> {
  const builder = new ProjectBuilder(VAPI, project);
  const ids = [textOf(file.id)];
  const { standIns, holders } = stepsMissingTool(builder, ids);
  if (standIns.length + holders.length === 0)
    return fail("No step waits for this tool. Its file must hold its id, as the API returns it.");
  const item = textOf(readRequestTool(builder, without(file, ...SERVER_FIELDS)).item);
  const said = startMessage(builder, file);
  for (const step of standIns)
    Object.assign(step, { kind: "use-tool", config: { item, line: fixedLine(said) }, origin: undefined });
  attachMissingTool(builder, ids, item, ["vapi.toolIds", "vapi.assistant.model.toolIds"], said || undefined);
  return builder.finish();
}
