import { replacePlaceholders, parseTemplate, printPlaceholder } from "../../expression-lang/index.ts";
import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";
import type { Attachment, Step } from "../../engine/document/project.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { cutText } from "../../utils/text.ts";
import { say } from "../../nodes/say/kind.ts";
import { asText } from "../../utils/json-text.ts";
import { at, keptOn, without } from "../toolkit/source-info.ts";
import { objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { describeTool } from "../toolkit/export/losses.ts";
import {
  lacksAddress,
  NO_ADDRESS,
  plainRequest,
  plainSchema,
  soleVariable,
  type PlainRequest,
  type RequestField,
} from "../toolkit/export/request.ts";
import { isSame } from "../toolkit/round-trip.ts";
import { LONGEST_NAME, TOOL_CALLS, VAPI } from "./dialect.ts";
import { withMessage, type Writing } from "./write-tools.ts";

function leavesOf(field: RequestField): RequestField[] {
  return field.fields ? field.fields.flatMap(leavesOf) : [field];
}

function isAsked(field: RequestField): boolean {
  return leavesOf(field).some(({ value }) => value === undefined);
}

function schemaOf(fields: readonly RequestField[]): JsonObject {
  const properties = fields.map((field) => [
    field.name,
    field.fields ? schemaOf(field.fields) : plainSchema(field.schema),
  ]);
  return {
    type: "object",
    properties: Object.fromEntries(properties) as JsonObject,
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** The fields that the model never sees. Each replaces a whole top-level key of what the model gave. */
function staticParameters(
  { report, liquid }: Writing,
  owner: Step,
  { item, body }: PlainRequest,
): JsonObject[] | undefined {
  const filled = (value: Json = null): Json => {
    if (typeof value === "string") return liquid(value);
    if (!isJsonObject(value)) return Array.isArray(value) ? value.map((row: Json) => filled(row)) : value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, filled(inner)]));
  };
  const valueOf = ({ name, fields, value, schema }: RequestField): Json => {
    if (fields) return Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
    if (soleVariable(value) && schema.type !== "string" && !item.origin?.[VAPI.id])
      report.approximated(owner, `${item.name}: Vapi fills in ${name} as text.`);
    return filled(value);
  };
  for (const field of body)
    if (isAsked(field) && leavesOf(field).some(({ value }) => value !== undefined))
      report.unsupported(
        owner,
        `${item.name} mixes fixed values with the model's inside “${field.name}”, and Vapi takes one or the other there.`,
      );
  const given = body.filter((field) => !isAsked(field));
  return given.length > 0 ? given.map((field) => ({ key: field.name, value: valueOf(field) })) : undefined;
}

function addressOf({ liquid }: Writing, { url, path, query }: PlainRequest): string {
  const encoded = ({ name, value }: RequestField): string =>
    parseTemplate(value === undefined ? `{{${name}}}` : liquid(asText(value)))
      .map((part) => {
        if (part.type === "text") return encodeURIComponent(part.text);
        return part.type === "secret" ? printPlaceholder(part) : `{{${part.name} | url_encode}}`;
      })
      .join("");
  const filled = replacePlaceholders(url, ({ type, name }, written) => {
    const field = path.find((candidate) => type === "variable" && candidate.name === name);
    return field ? encoded(field) : written;
  });
  const pairs = query.map((field) => `${encodeURIComponent(field.name)}=${encoded(field)}`).join("&");
  return `${filled}${pairs && (filled.includes("?") ? "&" : "?")}${pairs}`;
}

function apiFields(writing: Writing, owner: Step, request: PlainRequest, description: string): JsonObject {
  const { report, liquid } = writing;
  const { item, name, method, url, headers, path, query, body, timeoutSeconds } = request;
  if (url === NO_ADDRESS) report.unsupported(owner, lacksAddress(item));
  const inAddress = [...path, ...query].filter(isAsked);
  if (method !== "GET" && inAddress.length > 0 && !item.origin?.[VAPI.id])
    report.approximated(owner, `${item.name}: the arguments in its URL are sent in the body too.`);
  const asked = [...new Map([...inAddress, ...body.filter(isAsked)].map((one) => [one.name, one])).values()];
  const properties = headers.map((header) => [header.name, { type: "string", value: liquid(header.value) }]);
  return {
    type: "apiRequest",
    name: cutText(name, LONGEST_NAME),
    description,
    method,
    url: addressOf(writing, request),
    timeoutSeconds,
    headers:
      headers.length > 0
        ? { type: "object", properties: Object.fromEntries(properties) as JsonObject }
        : undefined,
    body: asked.length > 0 ? schemaOf(asked) : undefined,
  };
}

function functionFields(writing: Writing, request: PlainRequest, description: string): JsonObject {
  const { item, name, url, headers, body, timeoutSeconds } = request;
  const { tool, server } = keptOn(item, VAPI.id);
  const asked = body.filter(isAsked);
  const properties = asked.map((field) => [field.name, field.schema]);
  const pairs = headers.map((header) => [header.name, writing.liquid(header.value)]);
  const written = {
    url: url === NO_ADDRESS ? undefined : addressOf(writing, request),
    headers: pairs.length > 0 ? (Object.fromEntries(pairs) as JsonObject) : undefined,
    timeoutSeconds,
  };
  const isInherited = !at(tool, "server") && isSame(server, [url, headers, timeoutSeconds]);
  return {
    type: "function",
    function: {
      name,
      description: description || undefined,
      parameters:
        asked.length > 0
          ? { ...schemaOf(asked), properties: Object.fromEntries(properties) as JsonObject }
          : undefined,
    },
    server: isInherited ? undefined : written,
  };
}

/** For a Use a tool step, or such an attachment of `owner`. A function tool stays one while it keeps Vapi's body. */
export function requestTool(writing: Writing, owner: Step, tool?: Attachment): JsonObject | undefined {
  const { ctx, report, liquid } = writing;
  const { config } = tool ?? owner;
  const isFunction = (item: PlainRequest["item"]): boolean =>
    at(keptOn(item, VAPI.id), "tool.type") === "function" && textOf(item.config.body).includes(TOOL_CALLS);
  const found = plainRequest(ctx, config, { vendor: VAPI.id, ignoresBody: isFunction });
  if (!found.ok) {
    report.unsupported(owner, found.message);
    return undefined;
  }
  const request = found.value;
  const { item, responseFields } = request;
  if (config.failureTo) report.approximated(owner, "The reason for a failure is not kept.");
  const imported = objectOf(keptOn(item, VAPI.id).tool);
  const kept = isFunction(item) ? imported : without(imported, "function", "server", "async");
  const description = describeTool(tool, request.description);
  const aliases = responseFields.map(({ variable, path }) => ({
    key: writing.nameOf(variable),
    value: `{{ $${path && "."}${path.replace(/^\$\.?/, "")} }}`,
  }));
  const written = {
    ...(isFunction(item)
      ? functionFields(writing, request, description)
      : apiFields(writing, owner, request, description)),
    parameters: staticParameters(writing, owner, request),
    variableExtractionPlan:
      aliases.length > 0
        ? { aliases: [...aliases, ...objectsOf(at(kept, "variableExtractionPlan.aliases"))] }
        : undefined,
  };
  const { line } = readConfig(say.form, tool ? {} : owner.config);
  return withMessage(
    kept,
    written,
    liquid(tool?.sayWhileRunning ?? (line.mode === "fixed" ? line.text : "")),
  );
}
