import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { loadProject } from "../engine/document/load.ts";
import type { Project } from "../engine/document/project.ts";
import { FIXTURES } from "../formats/samples.testing.ts";
import { BRIEFER, DASHBOARD, MULTI_PROMPT, SINGLE_PROMPT, SURVEY } from "../formats/retell/files.testing.ts";

/** A file as a release stored it, by its path under `released/`. */
export function releasedText(path: string): string {
  return readFileSync(new URL(`released/${path}`, import.meta.url), "utf8");
}

/** The frozen project that has one of every kind, with every field filled. */
export function everyKind(): Project {
  const loaded = loadProject(JSON.parse(releasedText("v1/projects/every-kind.callboard.json")));
  if (!loaded.ok) throw new Error(loaded.message);
  return loaded.value;
}

/** A file of every shape that is imported, as its name and its parsed value. */
export const VENDOR_FILES: readonly [string, unknown][] = [
  ...Object.entries({ DASHBOARD, SINGLE_PROMPT, MULTI_PROMPT, BRIEFER, SURVEY }).map(
    ([name, file]): [string, unknown] => [`Retell ${name}`, JSON.parse(JSON.stringify(file))],
  ),
  ...FIXTURES.map((path): [string, unknown] => [path, parse(readFileSync(path, "utf8"))]),
];
