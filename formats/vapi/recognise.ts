import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";
import { objectOf, objectsOf } from "../../utils/loose-json.ts";

export interface VapiBody {
  type: "squad" | "workflow" | "assistant" | "tool";
  body: JsonObject;
}

function typeOf({
  members,
  nodes,
  edges,
  model,
  firstMessage,
  voice,
}: JsonObject): VapiBody["type"] | undefined {
  if (objectsOf(members).some(({ assistant, assistantId }) => Boolean(assistant ?? assistantId)))
    return "squad";
  const isVapiNode = ({ type, isStart, data }: JsonObject): boolean =>
    isStart === true || (type === "conversation" && !data);
  if (
    (Array.isArray(edges) || objectsOf(nodes).some(({ isStart }) => isStart)) &&
    objectsOf(nodes).some(isVapiNode)
  )
    return "workflow";
  const { provider, messages } = objectOf(model);
  return provider && (messages ?? firstMessage ?? voice) ? "assistant" : undefined;
}

/** The body of a file, or the one inside a request to start a call. */
export function findVapiBody(file: Json): VapiBody | undefined {
  const { squad, workflow, assistant } = objectOf(file);
  for (const body of [file, squad, workflow, assistant].filter(isJsonObject)) {
    const type = typeOf(body);
    if (type) return { type, body };
  }
  const { type, function: described } = objectOf(file);
  const isTool = type === "apiRequest" || (type === "function" && objectOf(described).name);
  return isTool ? { type: "tool", body: objectOf(file) } : undefined;
}
