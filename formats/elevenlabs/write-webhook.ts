import { nameProblem, replacePlaceholders } from "../../expression-lang/index.ts";
import type { Json, JsonObject } from "../../utils/json.ts";
import type { Attachment, Step } from "../../engine/document/project.ts";
import { keptOn, over, without } from "../toolkit/source-info.ts";
import { clamp, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { describeTool } from "../toolkit/export/losses.ts";
import {
  lacksAddress,
  NO_ADDRESS,
  plainSchema,
  readsVariables,
  soleVariable,
  type PlainRequest,
  type RequestField,
} from "../toolkit/export/request.ts";
import { ELEVENLABS } from "./dialect.ts";
import type { Writing } from "./write-tools.ts";

/** ElevenLabs wants a description of every single value that the model gives. */
function described(name: string, schema: JsonObject): JsonObject {
  const { type, description, items, properties } = schema;
  const inner = Object.entries(objectOf(properties)).map(([key, of]) => [key, described(key, objectOf(of))]);
  return {
    ...schema,
    description: textOf(description) || (type === "object" ? undefined : name),
    items: items && described(name, objectOf(items)),
    properties: type === "object" ? (Object.fromEntries(inner) as JsonObject) : undefined,
  };
}

/** An API tool as a webhook tool, or as the client tool that it came as. */
export function writeWebhook(
  { report, words }: Writing,
  owner: Step,
  request: PlainRequest,
  tool?: Attachment,
): JsonObject {
  const { item } = request;
  const variableIn = (value: Json | undefined): string | undefined => {
    const name = soleVariable(value);
    if (!name && readsVariables(value))
      report.unsupported(
        owner,
        `${item.name} puts a variable in a list or among other text, and ElevenLabs sends a variable only by itself.`,
      );
    return name && words.name(name);
  };
  const property = ({ name, schema, value, fields }: RequestField): [string, JsonObject] => {
    if (fields) return [name, { type: "object", ...objectSchema(fields) }];
    if (value === undefined) return [name, described(name, plainSchema(schema))];
    const variable = variableIn(value);
    if (value === null) report.unsupported(owner, `${item.name} sends null, which ElevenLabs cannot.`);
    const given = variable ? { dynamic_variable: variable } : { constant_value: value ?? "" };
    return [name, { type: schema.type, ...given }];
  };
  const objectSchema = (fields: readonly RequestField[]): JsonObject => ({
    properties: Object.fromEntries(fields.map(property)),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  });

  const { tool: imported, bodyDescription, workspaceSecrets } = keptOn(item, ELEVENLABS.id);
  const kept = objectOf(imported);
  const common = {
    name: request.name,
    description: describeTool(tool, request.description) || request.name,
    response_timeout_secs: Math.round(clamp(request.timeoutSeconds, imported ? 1 : 5, imported ? 600 : 120)),
    assignments: request.responseFields.map(({ path, variable }) => {
      const dynamic_variable = words.name(variable);
      return {
        source: "response",
        ...objectsOf(kept.assignments).find((row) => row.dynamic_variable === dynamic_variable),
        dynamic_variable,
        value_path: path.replace(/^\$\.?/, "").replace(/\[(\d+)\]/g, ".$1"),
      };
    }),
  };
  const body =
    request.body.length > 0
      ? { type: "object", description: bodyDescription, ...objectSchema(request.body) }
      : undefined;
  if (request.url === NO_ADDRESS) {
    if (kept.type === "client") return over(kept, { ...common, parameters: body });
    report.unsupported(owner, lacksAddress(item));
  }
  const headers = request.headers.map(({ name, value }) => {
    const variable = variableIn(value);
    const secret = objectsOf(workspaceSecrets).find((row) => row.name === name && row.value === value);
    return [name, variable ? { variable_name: variable } : (secret?.given ?? value)];
  });
  return over(without(kept, "expects_response"), {
    type: "webhook",
    ...common,
    api_schema: {
      url: replacePlaceholders(request.url, ({ type, name }, written) =>
        type === "variable" && !nameProblem(name) ? `{${name}}` : written,
      ),
      method: request.method,
      request_headers: Object.fromEntries(headers) as JsonObject,
      path_params_schema: Object.fromEntries(request.path.map(property)),
      query_params_schema: request.query.length > 0 ? objectSchema(request.query) : undefined,
      request_body_schema: body,
    },
  });
}
