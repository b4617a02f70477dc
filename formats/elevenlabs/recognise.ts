import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";
import { objectOf } from "../../utils/loose-json.ts";

/** A workflow with no agent around it. */
export function isBareWorkflow({ nodes, edges }: JsonObject): boolean {
  return (
    isJsonObject(nodes) &&
    (isJsonObject(edges) || Object.values(nodes).some((node) => objectOf(node).type === "start"))
  );
}

export function isElevenLabsFile(given: Json): boolean {
  const file = objectOf(given);
  const isTool =
    isJsonObject(file.tool_config ?? file.toolConfig) || isJsonObject(file.api_schema ?? file.apiSchema);
  return (
    isTool ||
    isJsonObject(file.conversation_config ?? file.conversationConfig) ||
    [file, objectOf(file.workflow)].some(isBareWorkflow)
  );
}
