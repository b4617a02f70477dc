import { isFromNewerRelease } from "../../engine/document/load.ts";
import type { Project } from "../../engine/document/project.ts";
import { closeDialog, withProgress } from "../state/overlays.ts";
import { edit, useDocument } from "../state/document.ts";
import { adopt, saveNow } from "../storage/autosave.ts";
import { describeStorageFault } from "../storage/database.ts";
import { deleteProject, ProjectWriter, storeAsNew } from "../storage/project-writer.ts";
import { listProjects } from "../storage/read-project.ts";
import { useSaveState } from "../storage/save-state.ts";
import { toast } from "../ui/toast.ts";
import { blankProject, mayLeave, readStored } from "./open-project.ts";
import { copyOf, downloadProject } from "./project-file.ts";
import { resumeProject } from "./resume.ts";

function isOpen(id: string): boolean {
  return id === useSaveState.getState().projectId;
}

function complain(message: string): undefined {
  toast(message, { tone: "danger" });
}

function complainOfStorage(error: unknown): undefined {
  complain(describeStorageFault(error));
}

async function latest(id: string): Promise<Project | undefined> {
  if (isOpen(id)) return useDocument.getState().project;
  const stored = await readStored(id);
  return stored.ok ? stored.value.project : complain(stored.message);
}

export async function switchProject(id: string): Promise<void> {
  closeDialog();
  if (!isOpen(id))
    await withProgress("Opening the project", async () => (await mayLeave()) && resumeProject(id));
}

export async function renameProject(id: string, name: string): Promise<void> {
  const stored = isOpen(id) ? undefined : await readStored(id);
  if (stored && !stored.ok) return complain(stored.message);
  const project = stored?.value.project ?? useDocument.getState().project;
  if (isFromNewerRelease(project))
    return complain("A newer Callboard saved this project. Update Callboard to rename it.");
  if (!stored) {
    edit("Rename the project", (open) => ({ ...open, name }));
    await saveNow();
  } else if (await new ProjectWriter(stored.value).write({ ...project, name }).catch(complainOfStorage)) {
    complain("Another tab has just changed that project. Try again.");
  }
}

export async function duplicateProject(id: string): Promise<void> {
  const project = await latest(id);
  if (project) await storeAsNew(copyOf(project)).catch(complainOfStorage);
}

export async function downloadStoredProject(id: string): Promise<void> {
  const project = await latest(id);
  if (project) downloadProject(project);
}

export async function removeProject(id: string): Promise<void> {
  try {
    if (isOpen(id)) {
      const next = (await listProjects()).find((other) => other.id !== id);
      if (!next || !(await resumeProject(next.id))) adopt(blankProject());
    }
    await deleteProject(id);
    // There may now be room for the open project.
    await saveNow();
  } catch (error) {
    complainOfStorage(error);
  }
}
