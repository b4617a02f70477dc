import { showNotice } from "../state/overlays.ts";
import { adopt, isBehind, journalUnsaved, startAutosave } from "../storage/autosave.ts";
import { fetchServedFile, knownRevision, readLink, type ServedFile } from "../storage/file-sync.ts";
import { clearJournal, recoverJournals } from "../storage/journal.ts";
import { readPreference, writePreference } from "../browser/preferences.ts";
import { listProjects } from "../storage/read-project.ts";
import { useSaveState } from "../storage/save-state.ts";
import { toast } from "../ui/toast.ts";
import { adoptRescued, adoptStored, blankProject, readStored } from "./open-project.ts";
import { FIRST_TEMPLATE, readTemplate } from "./templates.ts";

/** Kept in the tab's history entry, so that a reload comes back to the same project. */
interface TabState {
  project?: string;
  /** The file that was being served at the time. */
  served?: string;
}

async function openServed(file: ServedFile): Promise<boolean> {
  return (await import("./served-project.ts")).openServedFile(file);
}

/** Switches to a stored project, with its file if that is being served. Returns whether it opened. */
export async function resumeProject(id: string): Promise<boolean> {
  const file = await fetchServedFile();
  if (file?.native && (await readLink(file.path))?.project === id) return openServed(file);
  const stored = await readStored(id);
  if (stored.ok) adoptStored(stored.value);
  else showNotice({ title: "A project could not be opened", description: stored.message });
  return stored.ok;
}

async function openExample(): Promise<void> {
  const example = await readTemplate(FIRST_TEMPLATE);
  adopt(example.ok ? example.value : blankProject());
}

async function openLatest(file: ServedFile | undefined, tab: TabState): Promise<void> {
  const ids = (await listProjects().catch(() => [])).map(({ id }) => id);
  const own = tab.served === file?.path ? ids.find((id) => id === tab.project) : undefined;
  if (own && (await resumeProject(own))) return;
  if (file && (await openServed(file))) return;
  const last = ids.find((id) => id === readPreference("project"));
  for (const id of new Set(last ? [last, ...ids] : ids)) if (await resumeProject(id)) return;
  await openExample();
}

/** On focus, a tab with nothing unsaved loads what another tab or program has saved meanwhile. */
async function catchUp(): Promise<void> {
  const before = useSaveState.getState();
  if (!before.projectId || before.unsaved || before.trouble || before.file?.unsaved) return;
  const served = before.file && (await fetchServedFile());
  const changedOnDisk = served && served.path === before.file?.path && served.revision !== knownRevision();
  if (!changedOnDisk && !(await isBehind())) return;
  if (useSaveState.getState() !== before || !(await resumeProject(before.projectId))) return;
  if (!useSaveState.getState().file?.trouble)
    toast(
      changedOnDisk
        ? `Loaded the latest ${served.name} from disk.`
        : "Loaded the edits that you made in another tab.",
    );
}

/** Opens what the designer was last working on: this tab's project, the served file, the last project, or the example. */
export async function resumeWork(): Promise<void> {
  startAutosave();
  const tab = (history.state ?? {}) as TabState;
  const [file, { copies, stranded }] = await Promise.all([fetchServedFile(), recoverJournals()]);
  useSaveState.subscribe(({ projectId }, before) => {
    if (projectId === before.projectId) return;
    history.replaceState({ project: projectId, served: file?.path } satisfies TabState, "");
    writePreference("project", projectId);
  });
  if (stranded) {
    adoptRescued(stranded.project);
    if (journalUnsaved()) clearJournal(stranded.writer);
  } else await openLatest(file, tab);
  for (const name of copies)
    toast(`Unsaved work from a closed tab is in your projects as “${name}”.`, { tone: "warning" });
  addEventListener("focus", () => void catchUp());
}
