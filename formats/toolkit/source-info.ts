import { isJsonObject, own, valueAt, withValueAt, type Json, type JsonObject } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import { objectOf } from "../../utils/loose-json.ts";

// Settings that Callboard does not model wait in `origin`, and go back under what an export writes.

/** The value at a dotted path. */
export function at(value: Json | undefined, path: string): Json | undefined {
  return valueAt(value, path.split(".")) as Json | undefined;
}

/** An object less the dotted paths that became native settings. */
export function without(object: JsonObject, ...paths: string[]): JsonObject {
  return paths.reduce((rest, path) => withValueAt(rest, path.split("."), undefined), object);
}

/** `written` wins wherever it has a value. An object left with nothing in it is dropped, unless it was written empty. */
export function over(kept: Json | undefined, written: JsonObject): JsonObject {
  const below = objectOf(kept);
  const entries = [...new Set([...Object.keys(written), ...Object.keys(below)])].flatMap((key) => {
    const ours = own(written, key);
    if (!isJsonObject(ours))
      return ours === undefined && own(below, key) === undefined
        ? []
        : [[key, ours === undefined ? below[key] : ours]];
    const merged = over(own(below, key), ours);
    return Object.keys(merged).length === 0 && Object.keys(ours).length > 0 ? [] : [[key, merged]];
  });
  return Object.fromEntries(entries) as JsonObject;
}

/** What one vendor's importer kept on a part of a project. */
export function keptOn(part: { origin?: JsonObject } | undefined, vendor: string): JsonObject {
  return objectOf(part?.origin?.[vendor]);
}

export function settingsMark({ settings }: Project): string {
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = settings.silence;
  return [
    settings.timezone,
    settings.longestCallSeconds,
    remindAfterSeconds,
    reminders,
    giveUpAfterSeconds,
  ].join();
}

/** If so, the file's own timers go back, and ours are not laid over the vendor's defaults. */
export function settingsAsImported(project: Project, vendor: string): boolean {
  return keptOn(project, vendor).settings === settingsMark(project);
}
