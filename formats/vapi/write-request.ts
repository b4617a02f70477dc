import { replacePlaceholders, parseTemplate, printPlaceholder } from "../../expression-lang/index.ts";
import { isSame, type Json, type JsonObject, mapTexts, recordOf, unlessEmpty } from "../../utils/json.ts";
import type { Attachment, LibraryItem, Step } from "../../engine/document/project.ts";
import { cutText } from "../../utils/text.ts";
import { asText } from "../../utils/json-text.ts";
import { sourceInfo } from "../toolkit/source-info.ts";
import { at, without, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { describeTool, lineOf } from "../toolkit/export/steps.ts";
import { lacksAddress, leavesOf, objectSchema, type RequestField } from "../toolkit/export/request.ts";
import { soleVariable } from "../toolkit/export/variables.ts";
import { plainRequest, type PlainRequest } from "../toolkit/export/plain-request.ts";
import { plainSchema } from "../toolkit/json-schema.ts";
import { NO_ADDRESS } from "../toolkit/dialect.ts";
import { LONGEST_NAME, TOOL_CALLS, VAPI } from "./dialect.ts";
import { withMessage, type VapiContext } from "./write-tools.ts";

function isAsked(field: RequestField): boolean {
  return leavesOf(field).some(({ value }) => value === undefined);
}

/** The fields that the model never sees. Each replaces a whole top-level key of what the model gave. */
function staticParameters(
  { report, liquid }: VapiContext,
  owner: Step,
  { item, body }: PlainRequest,
): readonly JsonObject[] | undefined {
  const valueOf = ({ name, fields, value, schema }: RequestField): Json => {
    if (fields) return Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
    if (soleVariable(value) && schema.type !== "string" && !item.origin?.[VAPI.id])
      report.approximated(owner, `${item.name}: Vapi fills in ${name} as text.`);
    return mapTexts(value ?? null, liquid);
  };
  for (const field of body)
    if (isAsked(field) && leavesOf(field).some(({ value }) => value !== undefined))
      report.unsupported(
        owner,
        `${item.name} mixes fixed values with the model's inside “${field.name}”, and Vapi takes one or the other there.`,
      );
  const given = body.filter((field) => !isAsked(field));
  return unlessEmpty(given.map((field) => ({ key: field.name, value: valueOf(field) })));
}

function addressOf({ liquid }: VapiContext, { url, path, query }: PlainRequest): string {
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

function apiFields(out: VapiContext, owner: Step, request: PlainRequest, description: string): JsonObject {
  const { report, liquid } = out;
  const { item, name, method, url, headers, path, query, body, timeoutSeconds } = request;
  if (url === NO_ADDRESS) report.unsupported(owner, lacksAddress(item));
  const inAddress = [...path, ...query].filter(isAsked);
  if (method !== "GET" && inAddress.length > 0 && !item.origin?.[VAPI.id])
    report.approximated(owner, `${item.name}: the arguments in its URL are sent in the body too.`);
  const asked = [...new Map([...inAddress, ...body.filter(isAsked)].map((one) => [one.name, one])).values()];
  const properties = recordOf(
    headers.map((header) => [header.name, { type: "string", value: liquid(header.value) }]),
  );
  return {
    type: "apiRequest",
    name: cutText(name, LONGEST_NAME),
    description,
    method,
    url: addressOf(out, request),
    timeoutSeconds,
    headers: properties && { type: "object", properties },
    body: asked.length > 0 ? objectSchema(asked, ({ schema }) => plainSchema(schema)) : undefined,
  };
}

function functionFields(out: VapiContext, request: PlainRequest, description: string): JsonObject {
  const { item, name, url, headers, body, timeoutSeconds } = request;
  const { tool, server } = sourceInfo(item, VAPI);
  const asked = body.filter(isAsked);
  const pairs = headers.map((header) => [header.name, out.liquid(header.value)] as const);
  const written = {
    url: url === NO_ADDRESS ? undefined : addressOf(out, request),
    headers: recordOf(pairs),
    timeoutSeconds,
  };
  const isInherited = !at(tool, "server") && isSame(server, [url, headers, timeoutSeconds]);
  return {
    type: "function",
    function: {
      name,
      description: description || undefined,
      parameters: asked.length > 0 ? objectSchema(asked, ({ schema }) => schema) : undefined,
    },
    server: isInherited ? undefined : written,
  };
}

/** An imported function tool stays one while its body imitates the message that Vapi itself posts. */
function isFunction(item: LibraryItem): boolean {
  return (
    at(sourceInfo(item, VAPI), "tool.type") === "function" && textOf(item.config.body).includes(TOOL_CALLS)
  );
}

/** For a Use a tool step, or such an attachment of `owner`. */
export function requestTool(out: VapiContext, owner: Step, tool?: Attachment): JsonObject | undefined {
  const { report, liquid } = out;
  const request = plainRequest(out, owner, tool, isFunction);
  if (!request) return undefined;
  const { item, responseFields } = request;
  if ((tool ?? owner).config.failureTo) report.approximated(owner, "The reason for a failure is not kept.");
  const imported = objectOf(sourceInfo(item, VAPI).tool);
  const passthrough = isFunction(item) ? imported : without(imported, "function", "server", "async");
  const description = describeTool(tool, request.description);
  const aliases = responseFields.map(({ variable, path }) => ({
    key: out.variables.nameOf(variable),
    value: `{{ $${path && "."}${path.replace(/^\$\.?/, "")} }}`,
  }));
  const written = {
    ...(isFunction(item)
      ? functionFields(out, request, description)
      : apiFields(out, owner, request, description)),
    parameters: staticParameters(out, owner, request),
    variableExtractionPlan:
      aliases.length > 0
        ? { aliases: [...aliases, ...objectsOf(at(passthrough, "variableExtractionPlan.aliases"))] }
        : undefined,
  };
  const line = lineOf(owner);
  const said = tool ? tool.sayWhileRunning : line.mode === "fixed" ? line.text : "";
  return withMessage(passthrough, written, liquid(said ?? ""));
}
