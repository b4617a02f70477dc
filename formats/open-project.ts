import { secretPlaceholder } from "../expression-lang/index.ts";
import { exceededLimit } from "../engine/checks/exceeded-limit.ts";
import { replaceKnownApiKeys } from "../engine/document/known-api-keys.ts";
import { loadProject } from "../engine/document/load.ts";
import { fail, succeed, type Result } from "../utils/result.ts";
import { catalog } from "../nodes/index.ts";
import type { Imported } from "./format.ts";
import { UniqueNames } from "../utils/unique-names.ts";

export function apiKeysNote(names: readonly string[]): string[] {
  return names.length === 0
    ? []
    : [`Keys are never stored in a project, so these became secrets to enter: ${names.join(", ")}.`];
}

/** Loads an untrusted project: checks the size limits, and turns any API key in it into a secret. */
export function openProject(file: unknown): Result<Imported> {
  return withinLimits(withoutApiKeys(file));
}

export function withoutApiKeys(file: unknown): Result<Imported> {
  const loaded = loadProject(file);
  if (!loaded.ok) return loaded;
  const free = new UniqueNames(
    loaded.value.secrets.map(({ name }) => name),
    "_",
  );
  const names = new Map<string, string>();
  const hidden = replaceKnownApiKeys(loaded.value, (key) => {
    const name = names.get(key) ?? free.take("api_key");
    names.set(key, name);
    return secretPlaceholder(name);
  });
  const found = [...names.values()];
  const project = { ...hidden, secrets: [...hidden.secrets, ...found.map((name) => ({ name }))] };
  return succeed({ project, notes: apiKeysNote(found) });
}

export function withinLimits(read: Result<Imported>): Result<Imported> {
  const exceeded = read.ok && exceededLimit({ project: read.value.project, catalog });
  return exceeded ? fail(exceeded) : read;
}
