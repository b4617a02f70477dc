import type { Project } from "../../engine/document/project.ts";
import { newId } from "../state/document.ts";
import { transact } from "./database.ts";
import { diff } from "./patch.ts";
import { ProjectWriter, storeAsNew } from "./project-writer.ts";
import { decode, readProject } from "./read-project.ts";

// A closing tab cannot wait for IndexedDB, so unsaved work is journalled to localStorage, which is synchronous.

const PREFIX = "callboard.journal.";
const TAB = `callboard.tab.${newId()}`;

interface Entry {
  id: string;
  writer: string;
  /** The revision that the writer last saw stored. */
  revision?: number;
  /** The revision that the patch is made from. Without one the patch holds the whole project. */
  base?: number;
  patch: string;
  /** The lock that its tab holds, unless the tab was closing. */
  tab?: string;
}

/** Lets other tabs tell that this one is alive, and will save its own work. */
export function holdTabLock(): void {
  navigator.locks?.request(TAB, () => new Promise(() => {})).catch(() => {});
}

/** Returns whether it was written. `whole` avoids depending on a stored base that another tab may remove. */
export function writeJournal(
  writer: ProjectWriter,
  project: Project,
  { closing = false, whole = false },
): boolean {
  return (whole ? [undefined, writer.base] : [writer.base]).some((base) => {
    const entry: Entry = {
      id: writer.id,
      writer: writer.writer,
      revision: writer.saved?.revision,
      base: base?.revision,
      patch: JSON.stringify(diff(base?.project, project)),
      tab: closing ? undefined : TAB,
    };
    try {
      localStorage.setItem(PREFIX + writer.writer, JSON.stringify(entry));
      return true;
    } catch {
      return false;
    }
  });
}

export function clearJournal(writer: string): void {
  try {
    localStorage.removeItem(PREFIX + writer);
  } catch {
    // Blocked storage holds no journal.
  }
}

function readEntries(): Entry[] {
  const parse = (key: string): Entry[] => {
    try {
      const entry = JSON.parse(localStorage.getItem(key) ?? "") as Entry;
      return typeof entry.id === "string" && typeof entry.patch === "string" ? [entry] : [];
    } catch {
      return [];
    }
  };
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .flatMap(parse);
  } catch {
    return [];
  }
}

async function projectOf({ id, base, patch }: Entry): Promise<Project | undefined> {
  if (base === undefined) return decode("null", patch);
  const text = await transact("readonly", (transaction) => transaction.objectStore("texts").get([id, base]));
  if (text !== undefined) return decode(text, patch);
  // The tab closed before its first save, which would have made a version of what it opened.
  const stored = await readProject(id);
  return stored.ok && stored.value.revision === base
    ? decode(JSON.stringify(stored.value.project), patch)
    : undefined;
}

/** Stores it as the project's latest state, or on conflict as a new project, whose name it returns. */
async function restore(entry: Entry, project: Project): Promise<string | undefined> {
  const stored = await readProject(entry.id);
  if (stored.ok) {
    const head = await transact("readonly", (transaction) => transaction.objectStore("heads").get(entry.id));
    const isNext = stored.value.revision === entry.revision || head?.writer === entry.writer;
    if (isNext && !(await new ProjectWriter(stored.value).write(project))) return undefined;
  }
  const copy = asCopy(entry, project);
  await storeAsNew(copy);
  return copy.name;
}

function asCopy({ revision }: Entry, project: Project): Project {
  return revision === undefined ? project : { ...project, name: `${project.name} (recovered)` };
}

export interface Recovery {
  /** The names of the new projects made from conflicting work. */
  copies: string[];
  /** Work that still cannot be stored. Its journal is kept. */
  stranded?: { project: Project; writer: string };
}

/** Stores what closed tabs left unsaved. */
export async function recoverJournals(): Promise<Recovery> {
  const recovery: Recovery = { copies: [] };
  for (const entry of readEntries()) {
    const locks = entry.tab ? await navigator.locks?.query().catch(() => undefined) : undefined;
    if (locks?.held?.some((lock) => lock.name === entry.tab)) continue;
    const project = await projectOf(entry).catch(() => undefined);
    if (!project) continue;
    try {
      const copy = await restore(entry, project);
      if (copy !== undefined) recovery.copies.push(copy);
      clearJournal(entry.writer);
    } catch {
      recovery.stranded = { project: asCopy(entry, project), writer: entry.writer };
    }
  }
  return recovery;
}
