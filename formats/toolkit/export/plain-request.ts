import type { Attachment, LibraryItem, Step } from "../../../engine/document/project.ts";
import { findLibraryItem } from "../../../engine/document/lookup.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { form } from "../../../nodes/use-tool/form.ts";
import type { JsonObject } from "../../../utils/json.ts";
import { fail, succeed, type Result } from "../../../utils/result.ts";
import { NO_ADDRESS } from "../dialect.ts";
import type { ExportContext } from "./context.ts";
import {
  bodyFields,
  httpRequest,
  leavesOf,
  objectField,
  requestField,
  type HttpRequest,
  type RequestField,
} from "./request.ts";
import { variablesInJson } from "./variables.ts";

/** A request in which every argument is a whole field of the path, the query or the body. */
export interface PlainRequest extends Omit<HttpRequest, "query" | "body"> {
  /** One for each variable or argument in `url`. */
  path: RequestField[];
  query: RequestField[];
  body: RequestField[];
}

function usedRequest(out: ExportContext, config: JsonObject): Result<HttpRequest> {
  const use = readConfig(form, config);
  const item = findLibraryItem(out.project, use.item);
  if (!item) return fail("Its tool is not in the Library.");
  if (item.kind !== "api-tool") {
    const label = out.ctx.catalog.libraryKinds.get(item.kind)?.label ?? item.kind;
    return fail(`${item.name} is not exported, being of the kind “${label}”. Only API tools are.`);
  }
  const request = httpRequest(out, item, use);
  return request.auth === "basic" || request.auth === "oauth"
    ? fail(
        `The way that ${item.name} signs in cannot be written in the file. Use a bearer token or a key in a header.`,
      )
    : succeed(request);
}

function embedsArgument(request: HttpRequest, leaves: readonly RequestField[]): boolean {
  const values = [...request.headers, ...leaves.filter(({ argument }) => !argument)].map(
    ({ value }) => value,
  );
  return values.flatMap(variablesInJson).some((name) => request.arguments.has(name));
}

/** Arguments that no template names go where a live call sends them. */
function placeArguments(out: ExportContext, request: HttpRequest): Result<PlainRequest> {
  const { item, url, method, wrapIn } = request;
  const body = request.body === "" ? [] : bodyFields(out, request);
  if (!body) return fail(`The body of ${item.name} must be a JSON object to be exported.`);
  const inUrl = new Set(url === NO_ADDRESS ? [] : variablesInJson(url));
  const path = [...inUrl].map((name) => requestField(out, request, name, `{{${name}}}`));
  const query = request.query.map(({ name, value }) => requestField(out, request, name, value));
  const leaves = [...path, ...query, ...body].flatMap(leavesOf);
  if (embedsArgument(request, leaves))
    return fail(
      `${item.name} puts an argument in a header, in a list or among other text. Send each as a field of its own.`,
    );

  const all = [...request.arguments.values()];
  const unplaced = all.filter(({ argument }) => !leaves.some((leaf) => leaf.argument === argument));
  if (method === "GET") query.push(...unplaced);
  else if (request.body === "") body.push(...(wrapIn === "" ? unplaced : [objectField(wrapIn, all)]));
  return succeed({ ...request, path, query, body });
}

/**
 * The request of a Use a tool step, or of such an attachment of `owner`. One that cannot be written as plain
 * fields is reported as unsupported. `ignoresBody` picks tools whose body the vendor builds by itself.
 */
export function plainRequest(
  out: ExportContext,
  owner: Step,
  tool?: Attachment,
  ignoresBody?: (item: LibraryItem) => boolean,
): PlainRequest | undefined {
  const used = usedRequest(out, (tool ?? owner).config);
  const placed = used.ok
    ? placeArguments(out, ignoresBody?.(used.value.item) ? { ...used.value, body: "" } : used.value)
    : used;
  if (!placed.ok) out.report.unsupported(owner, placed.message);
  return placed.ok ? placed.value : undefined;
}
