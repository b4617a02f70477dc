import type { Project } from "../../engine/document/project.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { saveProject } from "../../engine/document/save.ts";
import { openProject } from "../../formats/open-project.ts";
import { edit, useDocument } from "../state/document.ts";
import { adopt, saveNow } from "../storage/autosave.ts";
import {
  fetchServedFile,
  followFile,
  readLink,
  report,
  writeLink,
  type ServedFile,
} from "../storage/file-sync.ts";
import { ProjectWriter, storeAsNew } from "../storage/project-writer.ts";
import type { StoredProject } from "../storage/read-project.ts";
import { useSaveState } from "../storage/save-state.ts";
import { toast } from "../ui/toast.ts";
import { announceImport, announceRefusal, importText } from "./import-file.ts";
import { adoptStored, readStored } from "./open-project.ts";

/** The SHA-256 of the canonical file, which equals the server's revision for that content. */
async function fingerprint(project: Project): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(saveProject(project)));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function projectIn({ text, fault = "" }: ServedFile): Result<Project> {
  const json = text === undefined ? fail(fault) : readJson(text);
  const opened = json.ok ? openProject(json.value) : json;
  if (!opened.ok) return opened;
  for (const note of opened.value.notes)
    toast(`${note} Copy their values from the file now: your first edit saves it without them.`, {
      tone: "danger",
    });
  return succeed(opened.value.project);
}

function link({ path }: ServedFile, agreed: string): Promise<void> {
  return writeLink({ path, project: useSaveState.getState().projectId, agreed });
}

async function openImport(file: ServedFile, earlier: StoredProject | undefined): Promise<boolean> {
  if (earlier) adoptStored(earlier);
  if (earlier) return true;
  const imported = file.text === undefined ? fail(file.fault ?? "") : await importText(file.text, file.name);
  if (!imported.ok) {
    announceRefusal(file.name, imported.message);
    return false;
  }
  adopt(imported.value.project);
  announceImport(file.name, imported.value);
  await link(file, file.revision);
  return true;
}

/** Opens the file's content. The browser's copy remains in the version history. */
async function takeFromDisk(
  file: ServedFile,
  project: Project,
  stored: StoredProject | undefined,
): Promise<void> {
  const writer = new ProjectWriter(stored);
  const overtaken = await writer.write(project, "from-disk").catch(() => "failed");
  adopt(project, overtaken || !writer.saved ? undefined : { id: writer.id, ...writer.saved });
  followFile(file, false);
  await link(file, await fingerprint(project));
}

/** Opens the served file, reconciling it with the browser's copy. Returns whether it opened. */
export async function openServedFile(file: ServedFile): Promise<boolean> {
  const known = await readLink(file.path);
  const read = known && (await readStored(known.project));
  const stored = read?.ok ? read.value : undefined;
  if (!file.native) return openImport(file, known?.agreed === file.revision ? stored : undefined);

  const disk = projectIn(file);
  const theirs = disk.ok ? await fingerprint(disk.value) : undefined;
  const mine = stored && !stored.damaged ? await fingerprint(stored.project) : undefined;
  if (disk.ok && mine !== theirs && (mine === undefined || mine === known?.agreed)) {
    await takeFromDisk(file, disk.value, stored);
    return true;
  }
  if (!stored) {
    announceRefusal(file.name, disk.ok ? "" : disk.message);
    return false;
  }
  adoptStored(stored);
  const same = theirs !== undefined && mine === theirs;
  followFile(file, !same);
  if (same) await link(file, theirs);
  else if (theirs === known?.agreed)
    toast(`Your last edits had not reached ${file.name}. They are being saved to it now.`);
  else {
    const message = disk.ok
      ? `${file.name} was changed on disk, and this browser has edits that are not in it.`
      : `${file.name} cannot be opened. ${disk.message}`;
    report({ trouble: { type: "changed", message } });
  }
  return true;
}

/** Resolves a conflict with the file. The losing side is kept in the browser. */
export async function settleWithDisk(keep: "mine" | "disk"): Promise<void> {
  const file = await fetchServedFile();
  if (!file || file.path !== useSaveState.getState().file?.path)
    return toast("The local server is not serving this file. Run callboard open with it, then try again.", {
      tone: "danger",
    });
  const disk = projectIn(file);
  if (keep === "mine") {
    if (disk.ok) {
      const name = `${disk.value.name} (as it was on disk)`;
      const kept = await storeAsNew({ ...disk.value, name }).then(
        () => true,
        () => false,
      );
      if (kept) toast(`What the file held is in your projects as “${name}”.`);
    }
    return followFile(file, true);
  }
  if (!disk.ok) return toast(`${file.name} cannot be opened. ${disk.message}`, { tone: "danger" });
  if (useDocument.getState().readOnly) return takeFromDisk(file, disk.value, undefined);
  await saveNow("before-disk");
  edit("Load the file on disk", () => disk.value);
  followFile(file, false);
  if (await saveNow("from-disk")) await link(file, await fingerprint(disk.value));
  toast("Loaded the file on disk. Your edits are in the version history.");
}
