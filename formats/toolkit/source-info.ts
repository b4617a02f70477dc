import type { Project, Step, Variable } from "../../engine/document/project.ts";
import type { JsonObject } from "../../utils/json.ts";
import { listOf, objectOf, textOf } from "../../utils/loose-json.ts";
import type { Dialect } from "./dialect.ts";

// Source info is what an importer stores under `origin[vendor]` on a part of the project: the part's original
// name or id, and the fields that we do not model. Its keys are part of the project's file format.

export type HasOrigin = { origin?: JsonObject };

/** Empty for a part that did not come from this vendor. */
export function sourceInfo(part: HasOrigin | undefined, { id }: Dialect): JsonObject {
  return objectOf(part?.origin?.[id]);
}

export function addSourceInfo(part: HasOrigin, dialect: Dialect, fields: JsonObject): void {
  part.origin = { ...part.origin, [dialect.id]: { ...sourceInfo(part, dialect), ...fields } };
}

/** The vendor's spelling of a variable that the import had to rename. One stored with `of` lapses on a later rename. */
export function importedName(variable: Variable, dialect: Dialect): string | undefined {
  const { name, id, of } = sourceInfo(variable, dialect);
  const spelling = of === variable.name ? id : name;
  return spelling === undefined ? undefined : textOf(spelling);
}

/** Names parts of a step that only its own vendor has, so that exports to the others report them. */
export function addVendorOnlyParts(step: Step, { id }: Dialect, added: readonly string[]): void {
  const parts = [...listOf(objectOf(step.origin?.onlyFor).parts), ...added];
  if (parts.length > 0) step.origin = { ...step.origin, onlyFor: { vendor: id, parts } };
}

export function settingsFingerprint({ settings }: Project): string {
  const { timezone, longestCallSeconds, silence } = settings;
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = silence;
  return [timezone, longestCallSeconds, remindAfterSeconds, reminders, giveUpAfterSeconds].join();
}

/** While the timers and time zone are unedited, an export writes the file's own instead of ours. */
export function settingsAsImported(project: Project, dialect: Dialect): boolean {
  return sourceInfo(project, dialect).settings === settingsFingerprint(project);
}
