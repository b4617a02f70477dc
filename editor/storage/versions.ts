import type { Project } from "../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { describeStorageFault, transact, versionsOf, type Version, type VersionReason } from "./database.ts";
import { decode } from "./read-project.ts";
import { useSaveState } from "./save-state.ts";

export type { Version };

export const VERSION_REASONS: Record<VersionReason, string> = {
  created: "First version",
  automatic: "Saved automatically",
  kept: "Kept by you",
  "before-restore": "Before a restore",
  "before-disk": "Before the file on disk was loaded",
  "from-disk": "From the file on disk",
};

/** The open project's versions, newest first. Empty if storage is unavailable. */
export async function listVersions(): Promise<Version[]> {
  const range = versionsOf(useSaveState.getState().projectId);
  const versions = transact("readonly", (transaction) => transaction.objectStore("versions").getAll(range));
  return (await versions.catch(() => [])).reverse();
}

export async function readVersion({ project, revision }: Version): Promise<Result<Project>> {
  try {
    const read = decode(
      await transact("readonly", (transaction) => transaction.objectStore("texts").get([project, revision])),
    );
    return read ? succeed(read) : fail("That version is damaged and cannot be read. Try another.");
  } catch (error) {
    return fail(describeStorageFault(error));
  }
}

export function describeTime(time: number): string {
  if (!Number.isFinite(time) || time === 0) return "At an unknown time";
  const today = new Date(time).toDateString() === new Date().toDateString();
  const words = new Date(time).toLocaleString(undefined, {
    dateStyle: today ? undefined : "medium",
    timeStyle: "short",
  });
  return today ? `Today, ${words}` : words;
}
