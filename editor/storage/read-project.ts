import { loadProject } from "../../engine/document/load.ts";
import type { Project } from "../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { transact, versionsOf, type Head, type Transaction } from "./database.ts";
import { applyPatch, type Patch } from "./patch.ts";

export interface StoredProject {
  id: string;
  project: Project;
  revision: number;
  savedAt: number;
  /** The latest state could not be read, so this is the last good version. */
  damaged?: boolean;
}

export type ProjectSummary = Pick<Head, "id" | "name" | "steps" | "savedAt">;

/** Decodes stored JSON, with any patch applied. Undefined if either is corrupt. */
export function decode(text: string | undefined, patch?: string): Project | undefined {
  try {
    const base: unknown = JSON.parse(text ?? "");
    const loaded = loadProject(patch === undefined ? base : applyPatch(base, JSON.parse(patch) as Patch));
    return loaded.ok ? loaded.value : undefined;
  } catch {
    return undefined;
  }
}

function isWhole(head: Head): boolean {
  const numbers = [head.steps, head.savedAt, head.revision, head.base];
  return numbers.every(Number.isFinite) && typeof head.name === "string" && typeof head.patch === "string";
}

/** Undefined if there is no such project. */
export async function revisionOf(transaction: Transaction, id: string): Promise<number | undefined> {
  const head = await transaction.objectStore("heads").get(id);
  if (!head || isWhole(head)) return head?.revision;
  return (await transaction.objectStore("texts").getAllKeys(versionsOf(id))).at(-1)?.[1] ?? 0;
}

export function readProject(id: string): Promise<Result<StoredProject>> {
  return transact("readonly", async (transaction) => {
    const head = await transaction.objectStore("heads").get(id);
    const revision = await revisionOf(transaction, id);
    if (!head || revision === undefined) return fail("That project is no longer in this browser.");
    const texts = transaction.objectStore("texts");
    const latest = isWhole(head) && decode(await texts.get([id, head.base]), head.patch);
    if (latest) return succeed({ id, project: latest, revision, savedAt: head.savedAt });
    for (const key of (await texts.getAllKeys(versionsOf(id))).reverse()) {
      const project = decode(await texts.get(key));
      const savedAt = (await transaction.objectStore("versions").get(key))?.savedAt ?? Date.now();
      if (project) return succeed({ id, project, revision, savedAt, damaged: true });
    }
    return fail(
      "The browser's copy of that project is damaged, and so are its earlier versions. Open a downloaded copy instead.",
    );
  });
}

/** The latest first. */
export function listProjects(): Promise<ProjectSummary[]> {
  return transact("readonly", async (transaction) => {
    const summaries: ProjectSummary[] = [];
    for (const head of await transaction.objectStore("heads").getAll()) {
      const known = isWhole(head)
        ? head
        : (await transaction.objectStore("versions").getAll(versionsOf(head.id))).at(-1);
      summaries.push({
        id: head.id,
        name: known?.name ?? "Damaged project",
        steps: known?.steps ?? 0,
        savedAt: known?.savedAt ?? 0,
      });
    }
    return summaries.sort((a, b) => b.savedAt - a.savedAt);
  });
}
