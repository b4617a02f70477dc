import { createProject, MAIN_FLOW, type Project } from "../../engine/document/project.ts";
import { fail, type Result } from "../../utils/result.ts";
import { createStep } from "../../engine/edits/steps.ts";
import { boundaryOf } from "../../engine/kinds/traits.ts";
import { closeDialog, showNotice } from "../state/overlays.ts";
import { currentContext, newId, useDocument } from "../state/document.ts";
import { adopt, isOvertaken, saveNow } from "../storage/autosave.ts";
import { describeStorageFault } from "../storage/database.ts";
import { saveFileNow } from "../storage/file-sync.ts";
import { storeAsNew } from "../storage/project-writer.ts";
import { readProject, type StoredProject } from "../storage/read-project.ts";
import { useSaveState } from "../storage/save-state.ts";
import { describeTime } from "../storage/versions.ts";
import { toast } from "../ui/toast.ts";
import { copyOf, downloadProject, projectTitle, wasDownloaded } from "./project-file.ts";

/** Saves the open project's work somewhere safe. Returns whether another project may be opened. */
export async function mayLeave(): Promise<boolean> {
  await saveFileNow();
  await saveNow();
  const { project, past, future } = useDocument.getState();
  const { unsaved, file } = useSaveState.getState();
  const untouched = past.length + future.length === 0 && !isRescued();
  if (!unsaved || untouched || wasDownloaded(project) || (file && !file.unsaved)) return true;
  const copy = copyOf(project);
  if (
    isOvertaken() &&
    (await storeAsNew(copy).then(
      () => true,
      () => false,
    ))
  ) {
    toast(`Your edits from this tab were kept as “${copy.name}”.`);
    return true;
  }
  closeDialog();
  toast(`“${projectTitle(project)}” is not saved. Download it before you open another project.`, {
    tone: "danger",
    action: { label: "Download", run: () => downloadProject(useDocument.getState().project) },
  });
  return false;
}

let rescued = 0;

/** Opens unsaved work from an earlier visit, which has no undo history to show that it was edited. */
export function adoptRescued(project: Project): void {
  adopt(project);
  rescued = useDocument.getState().opened;
}

function isRescued(): boolean {
  return rescued !== 0 && rescued === useDocument.getState().opened;
}

export async function openAsNew(project: Project): Promise<boolean> {
  if (!(await mayLeave())) return false;
  closeDialog();
  adopt(project);
  return true;
}

export function readStored(id: string): Promise<Result<StoredProject>> {
  return readProject(id).catch((error: unknown) => fail(describeStorageFault(error)));
}

export function adoptStored(stored: StoredProject): void {
  adopt(stored.project, stored);
  if (!stored.damaged) return;
  showNotice({
    title: "An earlier version was opened",
    description: `The browser's latest copy of “${projectTitle(stored.project)}” is damaged. This is the last good version (${describeTime(stored.savedAt)}). Check it for your most recent edits.`,
  });
}

/** A project with only a Start step. */
export function blankProject(): Project {
  const ctx = currentContext();
  const steps = [...ctx.catalog.kinds.keys()]
    .map((kind) => createStep(newId(), kind))
    .filter((step) => boundaryOf(ctx, step) === "start")
    .slice(0, 1);
  return createProject({
    name: "Untitled project",
    // Opening hours are most likely in the designer's own time zone.
    settings: { timezone: Intl.DateTimeFormat().resolvedOptions().timeZone },
    flows: [{ id: MAIN_FLOW, name: "Main flow", steps }],
    layout: { positions: Object.fromEntries(steps.map(({ id }) => [id, { x: 0, y: 0 }])) },
  });
}
