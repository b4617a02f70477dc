import { withValueAt, type JsonObject } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import { edit } from "../state/document.ts";

/** Merges changes into an item's current config, which may have changed during an async operation. */
export function changeItem(
  label: string,
  id: string,
  changes: (config: JsonObject) => JsonObject,
  also = (project: Project): Project => project,
): void {
  edit(label, (project) => {
    const index = project.library.findIndex((item) => item.id === id);
    const config = project.library[index]?.config;
    return config
      ? also(withValueAt(project, ["library", index, "config"], { ...config, ...changes(config) }))
      : project;
  });
}
