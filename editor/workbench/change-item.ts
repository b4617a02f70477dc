import { withValueAt, type JsonObject } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import { edit } from "../state/document.ts";

/** Changes some of an item's settings as they stand now, which may be long after the work began. */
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
