import { isFromNewerRelease } from "../../engine/document/load.ts";
import type { Project } from "../../engine/document/project.ts";
import { openDocument, useDocument } from "../state/document.ts";
import { describeStorageFault, transact, type VersionReason } from "./database.ts";
import { clearJournal, holdTabLock, writeJournal } from "./journal.ts";
import { ProjectWriter } from "./project-writer.ts";
import { revisionOf, type StoredProject } from "./read-project.ts";
import { createSaveQueue } from "./save-queue.ts";
import { useSaveState } from "./save-state.ts";

/** The open project's writer, and the state to save. */
let open: { writer: ProjectWriter; wanted: Project } | undefined;

const queue = createSaveQueue(save, 400);

function isUnsaved(): boolean {
  return open !== undefined && open.wanted !== open.writer.saved?.project;
}

export function isOvertaken(): boolean {
  const { trouble } = useSaveState.getState();
  return trouble !== null && trouble.type !== "failed";
}

async function save(reason?: VersionReason): Promise<void> {
  const saving = open;
  if (!saving) return;
  let { trouble } = useSaveState.getState();
  try {
    if (!isOvertaken()) {
      const overtaken = isUnsaved() || reason ? await saving.writer.write(saving.wanted, reason) : undefined;
      trouble = overtaken ? { type: overtaken } : null;
    }
  } catch (error) {
    trouble = { type: "failed", message: describeStorageFault(error) };
  }
  if (saving !== open) return;
  useSaveState.setState({ trouble, unsaved: isUnsaved() });
  // A journal must never be older than what is stored.
  clearJournal(saving.writer.writer);
  journalUnsaved();
}

/** Journals unsaved work. Returns whether everything is now stored or journalled. */
export function journalUnsaved(closing = false): boolean {
  if (!open || !isUnsaved()) return true;
  return writeJournal(open.writer, open.wanted, { closing, whole: isOvertaken() });
}

/** With a reason, it also creates a version. Returns whether the save succeeded. */
export async function saveNow(reason?: VersionReason): Promise<boolean> {
  await queue.now(() => save(reason));
  return useSaveState.getState().trouble === null;
}

/** Opens a project and autosaves it from now on. Unsaved work on the previous one is discarded. */
export function adopt(project: Project, stored?: StoredProject): void {
  if (open) clearJournal(open.writer.writer);
  open = undefined;
  openDocument(project, isFromNewerRelease(project));
  open = { writer: new ProjectWriter(stored), wanted: project };
  useSaveState.setState({ projectId: open.writer.id, unsaved: isUnsaved(), trouble: null, file: null });
  void queue.now();
}

/** Whether another tab has saved the open project since this one did. */
export async function isBehind(): Promise<boolean> {
  const writer = open?.writer;
  if (!writer) return false;
  const revision = await transact("readonly", (transaction) => revisionOf(transaction, writer.id)).catch(
    () => undefined,
  );
  return (revision ?? 0) > (writer.saved?.revision ?? Infinity);
}

export function startAutosave(): void {
  holdTabLock();
  useDocument.subscribe(({ project, past, future, readOnly }, before) => {
    if (!open || readOnly || project === before.project) return;
    // Automatic positioning must not rewrite a file that was only viewed.
    if (useSaveState.getState().file && past.length + future.length === 0) return;
    open.wanted = project;
    if (!useSaveState.getState().unsaved) useSaveState.setState({ unsaved: true });
    queue.soon();
  });
  let closing = false;
  addEventListener("pageshow", () => (closing = false));
  addEventListener("pagehide", () => journalUnsaved((closing = true)));
  document.addEventListener("visibilitychange", () => {
    journalUnsaved(closing);
    if (!closing) void queue.now();
  });
  addEventListener("beforeunload", (event) => {
    // Some fields, such as a variable's name, commit only on blur.
    document.activeElement?.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
    if (!journalUnsaved()) event.preventDefault();
  });
  // Request persistent storage, to prevent eviction. Some browsers prompt for it, so wait for the first edit.
  const stopWaiting = useDocument.subscribe(({ past }) => {
    if (past.length === 0) return;
    stopWaiting();
    navigator.storage?.persist().catch(() => {});
  });
}
