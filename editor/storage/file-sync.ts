import type { Project } from "../../engine/document/project.ts";
import { useDocument } from "../state/document.ts";
import { isOvertaken, saveNow } from "./autosave.ts";
import { transact, type FileLink } from "./database.ts";
import { localServer } from "../browser/local-server.ts";
import { createSaveQueue } from "./save-queue.ts";
import { useSaveState, type SaveState } from "./save-state.ts";

const RETRY_MS = 3000;

/** The file that `callboard open FILE` was given. */
export interface ServedFile {
  path: string;
  name: string;
  /** A Callboard project, which edits are saved to. Any other file is only imported. */
  native: boolean;
  /** The SHA-256 of its bytes. */
  revision: string;
  /** Undefined if it cannot be read, in which case `fault` says why. */
  text?: string;
  fault?: string;
}

/** The file's revision when it was last read or written, and what it should hold. */
let disk: { revision: string; wanted: Project } | undefined;

const queue = createSaveQueue(saveToDisk, 600);

export function report(change: Partial<NonNullable<SaveState["file"]>>): void {
  useSaveState.setState(({ file }) => ({ file: file && { ...file, ...change } }));
}

export async function fetchServedFile(): Promise<ServedFile | undefined> {
  const answer = await localServer?.request<ServedFile | null>("GET", "file");
  return (answer?.ok && answer.value) || undefined;
}

export function readLink(path: string): Promise<FileLink | undefined> {
  return transact("readonly", (transaction) => transaction.objectStore("files").get(path)).catch(
    () => undefined,
  );
}

/** Failure is harmless: without a link, the next visit asks which side to keep, or starts from the file. */
export async function writeLink(link: FileLink): Promise<void> {
  await transact("readwrite", (transaction) => transaction.objectStore("files").put(link)).catch(() => {});
}

function fileToWrite(): SaveState["file"] {
  const { file } = useSaveState.getState();
  return file?.unsaved && file.trouble?.type !== "changed" && !isOvertaken() ? file : null;
}

async function saveToDisk(): Promise<void> {
  const saving = disk;
  if (!saving || !localServer || !fileToWrite()) return;
  const project = saving.wanted;
  const inBrowser = await saveNow();
  const path = fileToWrite()?.path;
  if (path === undefined || saving !== disk) return;
  const { projectId } = useSaveState.getState();
  const answer = await localServer.request<{ revision: string }>("PUT", "file", {
    path,
    revision: saving.revision,
    project,
  });
  // A link that is ahead of the browser's copy would make that older copy look like new work.
  if (answer.ok && inBrowser) await writeLink({ path, project: projectId, agreed: answer.value.revision });
  if (saving !== disk) return;
  if (answer.ok) {
    saving.revision = answer.value.revision;
    return report({ unsaved: saving.wanted !== project, trouble: null });
  }
  report({ trouble: { type: answer.status === 409 ? "changed" : "failed", message: answer.message } });
  if (answer.status !== 409) setTimeout(queue.soon, RETRY_MS);
}

export function saveFileNow(): Promise<void> {
  return queue.now();
}

export function knownRevision(): string | undefined {
  return disk?.revision;
}

/** Saves the open project to the file from now on. `unsaved` means that the file's content differs. */
export function followFile({ name, path, revision }: ServedFile, unsaved: boolean): void {
  const { project } = useDocument.getState();
  disk = { revision, wanted: project };
  useSaveState.setState({ file: { name, path, unsaved, trouble: null } });
  queue.soon();
}

useDocument.subscribe(({ project, past, future, opened }, before) => {
  if (opened !== before.opened) disk = undefined;
  if (!disk || project === before.project || past.length + future.length === 0) return;
  disk.wanted = project;
  if (!useSaveState.getState().file?.unsaved) report({ unsaved: true });
  queue.soon();
});

// A small keepalive request outlives the tab. A larger project waits in the journal for the next visit.
addEventListener("pagehide", () => {
  const path = fileToWrite()?.path;
  if (!disk || path === undefined) return;
  void localServer?.request(
    "PUT",
    "file",
    { path, revision: disk.revision, project: disk.wanted },
    { keepalive: true },
  );
});
