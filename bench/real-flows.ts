import { existsSync, readFileSync } from "node:fs";
import { withCardsApart } from "../engine/diagram/placement.ts";
import type { Project } from "../engine/document/project.ts";
import { openFile } from "../formats/open.ts";
import { catalog } from "../nodes/index.ts";

/** Published Retell flows. They are not ours to distribute, so they lie outside the repository. */
export const REAL_FLOWS = "../shared/real-flows/retell";
export const LARGEST_REAL = `${REAL_FLOWS}/flow-24-485-steps.json`;
export const SMALL_REAL = ["02", "12", "41"].map((number) => `${REAL_FLOWS}/flow-${number}-20-steps.json`);

/** Imports a file as the editor does. Undefined if the file is absent. */
export async function realFlow(path: string): Promise<Project | undefined> {
  if (!existsSync(path)) return undefined;
  const opened = await openFile(readFileSync(path, "utf8"), path);
  if (!opened.ok) throw new Error(`${path}: ${opened.message}`);
  return withCardsApart({ project: opened.value.project, catalog });
}
