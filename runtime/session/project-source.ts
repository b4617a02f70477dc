import { readFile, stat } from "node:fs/promises";
import { checkProject } from "../../engine/checks/check-project.ts";
import type { Problem } from "../../engine/document/problem.ts";
import { exceededLimit } from "../../engine/checks/exceeded-limit.ts";
import { replaceKnownApiKeys } from "../../engine/document/known-api-keys.ts";
import { decodeText } from "../../utils/decode-text.ts";
import { FILE_LIMITS } from "../../engine/document/limits.ts";
import { isFromNewerRelease, loadProject } from "../../engine/document/load.ts";
import type { Project } from "../../engine/document/project.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { fail, type Result } from "../../utils/result.ts";
import { catalog } from "../../nodes/index.ts";
import { untestedTools } from "../held-back.ts";

/** The path of a `*.callboard.json` file, its `file:` URL, or its parsed JSON. */
export type ProjectSource = string | URL | object;

export function isFile(source: ProjectSource): source is string | URL {
  return typeof source === "string" || source instanceof URL;
}

async function readProjectFile(path: string | URL): Promise<Result<Project>> {
  try {
    if ((await stat(path)).size > FILE_LIMITS.characters)
      return fail(`The file is larger than the limit of ${FILE_LIMITS.characters / 1e6} MB.`);
    const text = decodeText(await readFile(path));
    const json = text.ok ? readJson(text.value) : text;
    return json.ok ? loadProject(json.value) : json;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return fail(code === "ENOENT" ? "There is no such file." : `It cannot be read: ${message}`);
  }
}

/** Checks only a project's shape, so a draft with errors loads. */
export async function readProject(source: ProjectSource): Promise<Result<Project>> {
  if (!isFile(source)) return loadProject(source);
  if (/^\s*\{/.test(String(source))) return fail("Give the project's path or its parsed JSON, not its text.");
  const read = await readProjectFile(source);
  return read.ok ? read : fail(`${String(source)}: ${read.message}`);
}

/** Everything that is wrong with a project, errors first. */
export function problemsIn(project: Project): Problem[] {
  return checkProject({ project, catalog });
}

/** Why a project may not take live calls. */
export function obstaclesTo(project: Project): string[] {
  if (isFromNewerRelease(project)) return ["It was saved by a newer Callboard. Update Callboard to run it."];
  const exceeded = exceededLimit({ project, catalog });
  if (exceeded) return [exceeded];
  if (replaceKnownApiKeys(project, () => "") !== project)
    return [
      "It holds a key, which could reach a model or a log. Run callboard import on it to make that a secret.",
    ];
  return [
    ...problemsIn(project).flatMap(({ severity, message }) => (severity === "error" ? [message] : [])),
    ...untestedTools({ project, catalog }).map(
      ({ name }) => `${name} has not passed Test. Test it in the Library.`,
    ),
  ];
}
