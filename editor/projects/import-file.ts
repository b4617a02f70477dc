import { withCardsApart } from "../../engine/diagram/placement.ts";
import { decodeText } from "../../utils/decode-text.ts";
import { FILE_LIMITS } from "../../engine/document/limits.ts";
import type { Project } from "../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { nextTask } from "../browser/next-task.ts";
import { showNotice, withProgress } from "../state/overlays.ts";
import { currentContext } from "../state/document.ts";
import { toast } from "../ui/toast.ts";
import { openAsNew } from "./open-project.ts";
import { projectTitle } from "./project-file.ts";

interface Imported {
  project: Project;
  notes: readonly string[];
  missing?: readonly unknown[];
}

export async function importText(text: string, name: string): Promise<Result<Imported>> {
  const formats = await import("../../formats/open.ts").catch(() => undefined);
  if (!formats)
    return fail(
      "The part of Callboard that reads files could not be loaded. Check your connection and reload the page.",
    );
  const opened = await formats.openFile(text, name, nextTask);
  // Overlaps in a native project are deliberate.
  if (!opened.ok || opened.value.format === "callboard") return opened;
  const project = withCardsApart({ ...currentContext(), project: opened.value.project });
  return succeed({ ...opened.value, project });
}

export async function textOfFile(file: File): Promise<Result<string>> {
  if (file.size > FILE_LIMITS.characters)
    return fail(`The file is larger than the limit of ${FILE_LIMITS.characters / 1e6} MB.`);
  const bytes = await file.arrayBuffer().catch(() => undefined);
  if (!bytes) return fail("It cannot be read. If it is a folder, choose a file inside it.");
  return decodeText(bytes);
}

async function importFile(file: File): Promise<Result<Imported>> {
  const text = await textOfFile(file);
  return text.ok ? importText(text.value, file.name) : text;
}

export function announceImport(name: string, { project, notes, missing = [] }: Imported): void {
  if (notes.length + missing.length === 0)
    return toast(`Opened ${name} as a new project.`, { tone: "success" });
  showNotice({
    title: `Imported “${projectTitle(project)}”`,
    description: `${name} is open as a new project. Here is what to know about how it came across.`,
    notes,
    next: missing.length > 0 ? { label: "Add missing files", dialog: "add-files" } : undefined,
  });
}

export function announceRefusal(name: string, message: string): void {
  showNotice({ title: `${name} was not opened`, description: message });
}

/** Always opens as a new project, so that a file never overwrites work. */
export async function openPickedFile(file: File): Promise<void> {
  await withProgress(`Opening ${file.name}`, async () => {
    const imported = await importFile(file);
    if (!imported.ok) return announceRefusal(file.name, imported.message);
    await nextTask();
    if (await openAsNew(imported.value.project)) announceImport(file.name, imported.value);
  });
}
