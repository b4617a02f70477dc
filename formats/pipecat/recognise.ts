import { isJsonObject, type Json } from "../../utils/json.ts";
import { objectOf, objectsOf } from "../../utils/loose-json.ts";

/** The JSON that Pipecat's editor wrote before FlowConfig. */
export function isOldEditorFile(file: Json): boolean {
  return objectsOf(objectOf(file).nodes).some(({ data }) => "task_messages" in objectOf(data));
}

export function isPipecatFile(file: Json): boolean {
  const { initial_node, nodes } = objectOf(file);
  const hasTasks = Object.values(objectOf(nodes)).some(
    (node) => isJsonObject(node) && "task_messages" in node,
  );
  return hasTasks || (initial_node !== undefined && nodes !== undefined) || isOldEditorFile(file);
}
