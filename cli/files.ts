import { accessSync, constants, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { exceededLimit } from "../engine/checks/exceeded-limit.ts";
import { decodeText } from "../utils/decode-text.ts";
import { FILE_LIMITS } from "../engine/document/limits.ts";
import type { Project } from "../engine/document/project.ts";
import { saveProject } from "../engine/document/save.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { openFile } from "../formats/open.ts";
import { catalog } from "../nodes/index.ts";
import { Unusable, usable } from "./outcome.ts";
import { describeFileFault, replaceFile } from "./server/replace-file.ts";

type Opened = Extract<Awaited<ReturnType<typeof openFile>>, { ok: true }>["value"];

/** The files that this command has read, by device and inode, so that links and other paths to them match. */
const inputs = new Map<string, "project" | "other">();

function identityOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

function noteInput(path: string, holds: "project" | "other"): void {
  const identity = identityOf(path);
  if (identity) inputs.set(identity, holds);
}

/** Refuses to overwrite an input file, unless a project is being rewritten as that whole project. */
export function protectInput(path: string, { isWholeProject = false } = {}): void {
  const holds = inputs.get(identityOf(path) ?? "");
  if (holds === undefined || (holds === "project" && isWholeProject)) return;
  throw new Unusable(
    `${path} was not written, because it is also this command's input, and what it holds would be lost. Name another file to write.`,
  );
}

/** Fails early on an unwritable output, before work that would be lost. */
export function requireWritable(path: string): void {
  protectInput(path);
  try {
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new Unusable(`${path} cannot be written. ${describeFileFault(error)}`);
  }
}

export function readText(path: string): string {
  noteInput(path, "other");
  let bytes: Uint8Array | undefined;
  try {
    if (statSync(path).size <= FILE_LIMITS.characters) bytes = readFileSync(path);
  } catch (error) {
    throw new Unusable(`${path}: ${describeFileFault(error)}`);
  }
  if (!bytes)
    throw new Unusable(`${path}: The file is larger than the limit of ${FILE_LIMITS.characters / 1e6} MB.`);
  return usable(decodeText(bytes), path);
}

/** Reads a project, or any format that can be imported. */
export async function readFlow(path: string): Promise<Opened & { ctx: ProjectContext }> {
  const opened = usable(await openFile(readText(path), basename(path)), path);
  if (opened.format === "callboard" && opened.notes.length === 0) noteInput(path, "project");
  return { ...opened, ctx: { project: opened.project, catalog } };
}

export function writeText(path: string, text: string, options?: { isWholeProject: boolean }): void {
  protectInput(path, options);
  try {
    // A device or a pipe, such as /dev/stdout, cannot be replaced by renaming.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, text);
    else replaceFile(path, text);
  } catch (error) {
    throw new Unusable(`${path} was not written. ${describeFileFault(error)}`);
  }
}

/** Refuses a project that exceeds a limit, because it could not be reopened. */
export function writeProject(path: string, project: Project): void {
  const exceeded = exceededLimit({ project, catalog });
  if (exceeded) throw new Unusable(`${path} was not written. ${exceeded}`);
  writeText(path, saveProject(project), { isWholeProject: true });
}
