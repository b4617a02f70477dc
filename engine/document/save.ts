import { isJsonObject } from "../../utils/json.ts";
import { projectSchema, type Project } from "./project.ts";

/** Records whose key order reflects only the edit history, and so is sorted on save. */
const UNORDERED = new Set(["config", "links", "positions"]);

/** Serializes a project canonically: equal projects give equal bytes, so files diff well. */
export function saveProject(project: Project): string {
  // Parsing puts known fields in their declared order. A draft that fails it is still saved.
  const ordered = projectSchema.safeParse(project).data ?? project;
  return `${JSON.stringify(ordered, sortUnordered, 2)}\n`;
}

function sortUnordered(key: string, value: unknown): unknown {
  if (!UNORDERED.has(key) || !isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
