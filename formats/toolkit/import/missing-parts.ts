import type { Step } from "../../../engine/document/project.ts";
import { withValueAt, type Json, type JsonObject } from "../../../utils/json.ts";
import { at, listOf, objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import { fail, succeed, type Result } from "../../../utils/result.ts";
import type { Missing } from "../../format.ts";
import type { ProjectBuilder } from "./builder.ts";

// Parts that a file only refers to, and that a further file can supply.

export function standsFor(step: Step, { type, id }: Pick<Missing, "type" | "id">): boolean {
  const missing = objectOf(step.origin?.missing);
  return missing.type === type && missing.id === id;
}

export interface AddedFile {
  type: string;
  /** With its article, as in "a Retell agent". */
  description: string;
  /** Empty if the file gives none. `idField` is where it belongs. */
  id: string;
  idField: string;
  /** What the project may call a part that has no id yet. */
  alias?: string;
}

/** The missing part that a file supplies: the one with its id, or the only candidate if either has no id. */
export function suppliedPart(
  missing: readonly Missing[],
  { type, description, id, idField, alias }: AddedFile,
): Result<Missing> {
  const candidates = missing.filter((part) => part.type === type);
  const only = candidates.length === 1 ? candidates[0] : undefined;
  const part =
    candidates.find((one) => one.id === (id || alias)) ?? (id === "" || only?.id === "" ? only : undefined);
  if (part) return succeed(part);
  if (candidates.length === 0)
    return fail(`The file is ${description}, and the project is not missing one. Open it by itself.`);
  const ids = candidates.map((one) => one.id).join(", ");
  return fail(
    id === ""
      ? `The file does not say which ${type} it is. Put one of these in its ${idField}: ${ids}.`
      : `The file is the ${type} ${id}, but the project is missing ${ids}. Add that file instead.`,
  );
}

/** Records the tools that a step has only by id. */
export function addMissingTools(builder: ProjectBuilder, step: Step, ids: readonly Json[]): void {
  if (ids.length === 0) return;
  const missingTools = ids.map(textOf).map((id) => ({ type: "tool", id, name: id }));
  step.origin = { ...step.origin, missingTools };
  builder.notes.add(`${step.name} names tools by id. Simulated calls offer each once you add its file.`);
}

/** The stand-ins for a tool with any of these ids, and the steps that list it among their tools. */
export function stepsMissingTool(
  { steps }: ProjectBuilder,
  ids: readonly string[],
): { standIns: Step[]; holders: Step[] } {
  return {
    standIns: steps.filter((step) => ids.some((id) => id !== "" && standsFor(step, { type: "tool", id }))),
    holders: steps.filter(({ origin }) =>
      objectsOf(origin?.missingTools).some(({ id }) => ids.includes(textOf(id))),
    ),
  };
}

function withoutIds(origin: JsonObject, ids: readonly string[], paths: readonly string[]): JsonObject {
  return [...paths, "missingTools"].reduce((rest, path) => {
    const rows = listOf(at(rest, path));
    const others = rows.filter((row) => !ids.includes(textOf(objectOf(row).id ?? row)));
    return others.length < rows.length ? withValueAt(rest, path.split("."), others) : rest;
  }, origin);
}

/** Attaches a library item to each step that lists one of its ids. `paths` lead to those lists in an `origin`. */
export function attachMissingTool(
  builder: ProjectBuilder,
  ids: readonly string[],
  item: string,
  paths: readonly string[],
  sayWhileRunning?: string,
): void {
  for (const step of stepsMissingTool(builder, ids).holders) {
    (step.tools ??= []).push({ id: item, kind: "use-tool", config: { item }, sayWhileRunning });
    step.origin &&= withoutIds(step.origin, ids, paths);
  }
  builder.project.origin &&= withoutIds(builder.project.origin, ids, paths);
}
