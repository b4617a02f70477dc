import { addApiTool, noAddress, readRequest } from "../toolkit/import/library.ts";
import { secretPlaceholder } from "../../expression-lang/index.ts";
import { type Json, type JsonObject, mapValues } from "../../utils/json.ts";
import type { LibraryItem } from "../../engine/document/project.ts";
import { argumentRows } from "../../nodes/use-tool/arguments.ts";
import { asText } from "../../utils/json-text.ts";
import type { ProjectBuilder } from "../toolkit/import/builder.ts";
import { at, without, listOf, numberOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { plainSchema } from "../toolkit/json-schema.ts";
import { UniqueNames } from "../../utils/unique-names.ts";

const USUAL_SECONDS = 20;
/** ElevenLabs marks a path parameter with single braces. */
const PATH_PARAMETER = /(?<!\{)\{(\w+)\}(?!\})/g;

export function isDefinedTool({ type }: JsonObject): boolean {
  return type === "webhook" || type === "client";
}

function propertiesOf(schema: Json | undefined): [string, JsonObject][] {
  return Object.entries(mapValues(objectOf(objectOf(schema).properties), objectOf));
}

function holdsFixedValue(schema: JsonObject): boolean {
  return propertiesOf(schema).some(
    ([, inner]) => inner.dynamic_variable || asText(inner.constant_value) !== "" || holdsFixedValue(inner),
  );
}

/** The tool's arguments, and a body template if flat arguments cannot express the body. */
function readArguments(
  builder: ProjectBuilder,
  address: readonly JsonObject[],
  body: JsonObject,
): JsonObject {
  const names = new UniqueNames([], "_");
  const [properties, required]: [[string, JsonObject][], string[]] = [[], []];
  const add = (wanted: string, given: JsonObject, holder: JsonObject): string => {
    const name = names.take(wanted);
    const variable = textOf(given.dynamic_variable);
    const value = variable ? builder.template(`{{${variable}}}`) : asText(given.constant_value);
    properties.push([name, { ...plainSchema(given), const: value || undefined }]);
    if (listOf(holder.required).includes(wanted)) required.push(name);
    return name;
  };
  const template = (holder: JsonObject): string => {
    const fields = propertiesOf(holder).map(([name, given]) => {
      const value = holdsFixedValue(given) ? template(given) : `{{${add(name, given, holder)}}}`;
      return `${JSON.stringify(name)}: ${value}`;
    });
    return `{ ${fields.join(", ")} }`;
  };
  for (const holder of address) for (const [name, given] of propertiesOf(holder)) add(name, given, holder);
  const needsBody = propertiesOf(body).some(([name, given]) => names.has(name) || holdsFixedValue(given));
  const written = template(body);
  return {
    arguments: argumentRows({ properties: Object.fromEntries(properties), required }),
    body: needsBody ? written : undefined,
  };
}

/** A webhook or client tool as an API tool of the library. */
export function readWebhook(builder: ProjectBuilder, tool: JsonObject): LibraryItem {
  const api = objectOf(tool.api_schema);
  const [path, query] = [objectOf(api.path_params_schema), objectOf(api.query_params_schema)];
  const isClient = tool.type === "client";
  const body = objectOf(isClient ? tool.parameters : api.request_body_schema);
  const workspaceSecrets: JsonObject[] = [];
  const headers = mapValues(objectOf(api.request_headers), (given, name) => {
    const variable = textOf(objectOf(given).variable_name);
    if (variable || typeof given !== "object") return variable ? `{{${variable}}}` : given;
    const secret = name.toLowerCase().replace(/\W+/g, "_");
    const { secrets } = builder.project;
    if (!secrets.some((known) => known.name === secret)) secrets.push({ name: secret });
    workspaceSecrets.push({ name, value: secretPlaceholder(secret), given });
    return secretPlaceholder(secret);
  });
  const request = readRequest(builder, {
    description: tool.description,
    method: isClient ? "POST" : textOf(api.method) || "GET",
    url: textOf(api.url).replace(PATH_PARAMETER, "{{$1}}"),
    locals: new Set([...Object.keys(path), ...[query, body].flatMap(propertiesOf).map(([name]) => name)]),
    headers,
    timeoutSeconds: numberOf(tool.response_timeout_secs) ?? USUAL_SECONDS,
  });
  for (const name of Object.keys(objectOf(at(tool, "dynamic_variables.dynamic_variable_placeholders"))))
    builder.variables.declareInput(name);
  const config = {
    ...request,
    ...(isClient && { url: noAddress(builder, textOf(tool.name)) }),
    query: propertiesOf(query).map(([name]) => ({ name, value: `{{${name}}}` })),
    ...readArguments(builder, [{ properties: path, required: Object.keys(path) }, query], body),
    responseFields: objectsOf(tool.assignments).map((row) => ({
      path: textOf(row.value_path),
      variable: builder.variables.nameOf(textOf(row.dynamic_variable)),
    })),
  };
  const rest = without(tool, "id", "tool_id", "name", "description", "parameters", "api_schema");
  const { content_type, auth_connection, response_body_schema, response_filter } = api;
  const api_schema = { content_type, auth_connection, response_body_schema, response_filter };
  return addApiTool(builder, textOf(tool.name), config, {
    tool: isClient ? rest : { ...rest, api_schema },
    bodyDescription: at(api, "request_body_schema.description"),
    workspaceSecrets,
  });
}
