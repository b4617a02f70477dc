import type { Project } from "../../engine/document/project.ts";
import { newId } from "../state/document.ts";
import { transact, versionsOf, type Transaction, type VersionReason } from "./database.ts";
import { diff } from "./patch.ts";
import { revisionOf, type StoredProject } from "./read-project.ts";
import { surplusVersions } from "./thinning.ts";

const VERSION_EVERY_MS = 2 * 60_000;
const LONGEST_PATCH = 200_000;

interface Revision {
  project: Project;
  revision: number;
  savedAt: number;
}

/** Someone else has saved or deleted the project since this writer last did. */
export type Overtaken = "changed" | "deleted";

function summarise({ project, savedAt }: Revision): { name: string; steps: number; savedAt: number } {
  return {
    name: project.name,
    steps: project.flows.reduce((sum, flow) => sum + flow.steps.length, 0),
    savedAt,
  };
}

async function putVersion(
  transaction: Transaction<"readwrite">,
  id: string,
  stored: Revision,
  reason?: VersionReason,
): Promise<void> {
  const { revision } = stored;
  const versions = transaction.objectStore("versions");
  const texts = transaction.objectStore("texts");
  await texts.put(JSON.stringify(stored.project), [id, revision]);
  const existing = await versions.get([id, revision]);
  if (!existing || (reason && existing.reason === "automatic"))
    await versions.put({ project: id, revision, reason: reason ?? "automatic", ...summarise(stored) });
  for (const old of surplusVersions((await versions.getAll(versionsOf(id))).reverse(), Date.now())) {
    await versions.delete([id, old.revision]);
    await texts.delete([id, old.revision]);
  }
}

/** Saves one project until another writer does. Calls to `write` must not overlap. */
export class ProjectWriter {
  readonly id: string;
  readonly writer: string = newId();
  /** The stored state. Undefined until a new project's first write. */
  saved: Revision | undefined;
  /** The version that patches apply to. */
  base: Revision | undefined;
  /** When this writer stored `base`. Until it has, the stored text may be of an earlier format. */
  private baseStoredAt: number | undefined;

  constructor(stored?: StoredProject) {
    this.id = stored?.id ?? newId();
    this.saved = this.base = stored;
  }

  /** With a reason, it also creates a version. Rethrows the browser's error. */
  async write(project: Project, reason?: VersionReason): Promise<Overtaken | undefined> {
    const { id, writer, saved, base: oldBase } = this;
    const now = Date.now();
    const next =
      saved?.project === project ? saved : { project, revision: (saved?.revision ?? 0) + 1, savedAt: now };
    let base = oldBase ?? next;
    const due = now - (this.baseStoredAt ?? now) > VERSION_EVERY_MS;
    if (reason) base = next;
    // Version the state before the pause, as that is the one worth restoring.
    else if (due && saved) base = saved;
    let patch = JSON.stringify(diff(base.project, project));
    if (patch.length > LONGEST_PATCH) [base, patch] = [next, JSON.stringify(diff(project, project))];
    const storesBase = base !== oldBase || this.baseStoredAt === undefined;

    const overtaken = await transact("readwrite", async (transaction) => {
      const revision = await revisionOf(transaction, id);
      if (revision !== saved?.revision) return revision === undefined ? "deleted" : "changed";
      // Before rebasing on a large change, keep the previous state as a version.
      if (saved && base === next && saved !== next && (reason !== "kept" || this.baseStoredAt === undefined))
        await putVersion(transaction, id, saved);
      if (storesBase || reason) await putVersion(transaction, id, base, saved ? reason : "created");
      await transaction
        .objectStore("heads")
        .put({ id, ...summarise(next), revision: next.revision, writer, base: base.revision, patch });
      return undefined;
    });
    if (overtaken) return overtaken;
    this.saved = next;
    this.base = base;
    if (storesBase || due) this.baseStoredAt = now;
    return undefined;
  }
}

export async function storeAsNew(project: Project): Promise<void> {
  await new ProjectWriter().write(project);
}

export function deleteProject(id: string): Promise<void> {
  return transact("readwrite", async (transaction) => {
    await transaction.objectStore("heads").delete(id);
    await transaction.objectStore("versions").delete(versionsOf(id));
    await transaction.objectStore("texts").delete(versionsOf(id));
  });
}
