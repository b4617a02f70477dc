import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";

export interface RetellBody {
  /** `agent` is an agent's settings with neither a flow nor prompts beside them. */
  type: "flow" | "llm" | "component" | "agent";
  body: JsonObject;
  /** The object around the body, and the key that holds the body. */
  wrapper?: { envelope: JsonObject; key: string };
  /** Its index in a file that is a list. */
  index?: number;
}

const FLOW_WRAPPERS = ["conversationFlow", "conversation_flow"];
const LLM_WRAPPERS = ["retellLlmData", "retell_llm", "llm"];
const FLOW_KEYS = ["conversation_flow_id", "start_node_id", "start_speaker", "model_choice", "global_prompt"];
const LLM_KEYS = ["llm_id", "general_prompt", "general_tools", "starting_state"];

function typeOf(body: JsonObject): RetellBody["type"] | undefined {
  const has = (key: string): boolean => Object.hasOwn(body, key);
  const isComponent = has("conversation_flow_component_id") || (has("name") && has("start_node_id"));
  const flowKeys = FLOW_KEYS.filter(has);
  if (has("nodes") && isComponent && flowKeys.every((key) => key === "start_node_id")) return "component";
  if (has("conversation_flow_id") || (has("nodes") && flowKeys.length > 0)) return "flow";
  return LLM_KEYS.some(has) ? "llm" : undefined;
}

function inObject(envelope: JsonObject): RetellBody | undefined {
  const usesLlm = isJsonObject(envelope.response_engine) && envelope.response_engine.type === "retell-llm";
  for (const key of usesLlm ? [...LLM_WRAPPERS, ...FLOW_WRAPPERS] : [...FLOW_WRAPPERS, ...LLM_WRAPPERS]) {
    const body = envelope[key];
    if (!isJsonObject(body) || (key === "llm" && typeOf(body) !== "llm")) continue;
    return { type: FLOW_WRAPPERS.includes(key) ? "flow" : "llm", body, wrapper: { envelope, key } };
  }
  const type = typeOf(envelope) ?? (isJsonObject(envelope.response_engine) ? "agent" : undefined);
  return type && { type, body: envelope };
}

/** The flow, prompts or component in any of Retell's wrappers. Of a list, the first one's latest version. */
export function findRetellBody(file: Json): RetellBody | undefined {
  if (!Array.isArray(file)) return isJsonObject(file) ? inObject(file) : undefined;
  let best: RetellBody | undefined;
  for (const [index, item] of (file as Json[]).entries()) {
    const found = isJsonObject(item) ? inObject(item) : undefined;
    if (!found) continue;
    const idKey = found.type === "llm" ? "llm_id" : "conversation_flow_id";
    const isLater =
      found.body[idKey] === best?.body[idKey] && Number(found.body.version) > Number(best?.body.version);
    if (!best || isLater) best = { ...found, index };
  }
  return best;
}
