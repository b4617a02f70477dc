import { nameProblem, replacePlaceholders } from "../../expression-lang/index.ts";
import { type Json, type JsonObject, mapValues } from "../../utils/json.ts";
import type { Attachment, Step } from "../../engine/document/project.ts";
import { sourceInfo } from "../toolkit/source-info.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { without, clamp, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { describeTool } from "../toolkit/export/steps.ts";
import { lacksAddress, objectSchema, type RequestField } from "../toolkit/export/request.ts";
import { variablesInJson, soleVariable } from "../toolkit/export/variables.ts";
import type { PlainRequest } from "../toolkit/export/plain-request.ts";
import { plainSchema } from "../toolkit/json-schema.ts";
import { NO_ADDRESS } from "../toolkit/dialect.ts";
import { ELEVENLABS } from "./dialect.ts";
import type { ExportContext } from "../toolkit/export/context.ts";

/** ElevenLabs requires a description for every value that the model supplies. */
function described(name: string, schema: JsonObject): JsonObject {
  const { type, description, items, properties } = schema;
  const inner = mapValues(objectOf(properties), (of, key) => described(key, objectOf(of)));
  return {
    ...schema,
    description: textOf(description) || (type === "object" ? undefined : name),
    items: items && described(name, objectOf(items)),
    properties: type === "object" ? inner : undefined,
  };
}

/** An API tool as a webhook tool, or as the client tool that it came as. */
export function writeWebhook(
  { report, variables }: ExportContext,
  owner: Step,
  request: PlainRequest,
  tool?: Attachment,
): JsonObject {
  const { item } = request;
  const variableIn = (value: Json | undefined): string | undefined => {
    const name = soleVariable(value);
    if (!name && variablesInJson(value).length > 0)
      report.unsupported(
        owner,
        `${item.name} puts a variable in a list or among other text, and ElevenLabs sends a variable only by itself.`,
      );
    return name && variables.use(name);
  };
  const property = ({ name, schema, value }: RequestField): JsonObject => {
    if (value === undefined) return described(name, plainSchema(schema));
    const variable = variableIn(value);
    if (value === null) report.unsupported(owner, `${item.name} sends null, which ElevenLabs cannot.`);
    return {
      type: schema.type,
      ...(variable ? { dynamic_variable: variable } : { constant_value: value ?? "" }),
    };
  };

  const { tool: imported, bodyDescription, workspaceSecrets } = sourceInfo(item, ELEVENLABS);
  const passthrough = objectOf(imported);
  const common = {
    name: request.name,
    description: describeTool(tool, request.description) || request.name,
    response_timeout_secs: Math.round(clamp(request.timeoutSeconds, imported ? 1 : 5, imported ? 600 : 120)),
    assignments: request.responseFields.map(({ path, variable }) => {
      const dynamic_variable = variables.use(variable);
      return {
        source: "response",
        ...objectsOf(passthrough.assignments).find((row) => row.dynamic_variable === dynamic_variable),
        dynamic_variable,
        value_path: path.replace(/^\$\.?/, "").replace(/\[(\d+)\]/g, ".$1"),
      };
    }),
  };
  const body =
    request.body.length > 0
      ? { type: "object", description: bodyDescription, ...objectSchema(request.body, property) }
      : undefined;
  if (request.url === NO_ADDRESS) {
    if (passthrough.type === "client") return withPassthrough(passthrough, { ...common, parameters: body });
    report.unsupported(owner, lacksAddress(item));
  }
  const headers = request.headers.map(({ name, value }) => {
    const variable = variableIn(value);
    const secret = objectsOf(workspaceSecrets).find((row) => row.name === name && row.value === value);
    return [name, variable ? { variable_name: variable } : (secret?.given ?? value)];
  });
  return withPassthrough(without(passthrough, "expects_response"), {
    type: "webhook",
    ...common,
    api_schema: {
      url: replacePlaceholders(request.url, ({ type, name }, written) =>
        type === "variable" && !nameProblem(name) ? `{${name}}` : written,
      ),
      method: request.method,
      request_headers: Object.fromEntries(headers) as JsonObject,
      path_params_schema: objectSchema(request.path, property).properties,
      query_params_schema:
        request.query.length > 0 ? without(objectSchema(request.query, property), "type") : undefined,
      request_body_schema: body,
    },
  });
}
