import { useEffect } from "react";
import { drawFlow, spotsOf } from "../../../engine/diagram/diagram.ts";
import { CARD } from "../../../engine/diagram/card.ts";
import { boundsOf, centreOf, overlaps } from "../../../engine/diagram/geometry.ts";
import { clearPlace } from "../../../engine/diagram/placement.ts";
import { isProjectFile, isFromNewerRelease, loadProject } from "../../../engine/document/load.ts";
import { mainFlow, notesOf } from "../../../engine/document/lookup.ts";
import type { Position, Project } from "../../../engine/document/project.ts";
import { readJson } from "../../../engine/document/read-json.ts";
import { copy } from "../../../engine/edits/clipboard.ts";
import { paste } from "../../../engine/edits/paste.ts";
import { isTyping } from "../../commands/shortcuts.ts";
import { currentContext, edit, newId, useDocument } from "../../state/document.ts";
import { toast } from "../../ui/toast.ts";
import { bringIntoView, visibleArea } from "../camera.ts";
import { focusCanvas } from "../focus.ts";
import { canEdit, currentDiagram, selection, selectItems } from "../state.ts";
import { deleteSelection, describeSelection, hasItems } from "./selection.ts";

/**
 * This tab's last copy. It identifies a paste into the same project, and is the fallback if clipboard access is
 * denied.
 */
let lastCopied: { text: string; clipping: Project; opened: number } | undefined;

function clipSelection(): Project {
  const { steps, notes } = selection();
  return copy(currentContext(), steps, notes);
}

function selectionAsText(): string {
  const clipping = clipSelection();
  lastCopied = { text: JSON.stringify(clipping), clipping, opened: useDocument.getState().opened };
  return lastCopied.text;
}

/** Near where it was copied from if that is in view, else in the middle of the view; always clear of other cards. */
function placeFor(clipping: Project, fromHere: boolean): Position {
  const flow = mainFlow(clipping);
  const { spots } = drawFlow({ ...currentContext(), project: clipping }, flow).geometry;
  const box = boundsOf([...spots.all, ...notesOf(clipping, flow.id)]);
  const visible = visibleArea();
  const middle = centreOf(visible);
  const centred = {
    ...box,
    x: middle.x - Math.min(box.width, visible.width) / 2,
    y: middle.y - box.height / 2,
  };
  const wanted = fromHere && overlaps(box, visible) ? box : centred;
  const offset = spots.all.length === 0 ? CARD.header / 2 : 0;
  return clearPlace(currentDiagram().geometry.spots, {
    ...wanted,
    x: wanted.x + offset,
    y: wanted.y + offset,
  });
}

function pasteClipping(label: string, clipping: Project, fromHere: boolean, at?: Position): void {
  const options = {
    flowId: currentDiagram().flow.id,
    at: at ?? placeFor(clipping, fromHere),
    newId,
    fromHere,
  };
  const { project, steps, notes, renamed } = paste(currentContext(), clipping, options);
  if (steps.length + notes.length === 0) return toast("A flow has one start, so there was nothing to add.");
  edit(label, () => project);
  selectItems(steps, notes);
  focusCanvas();
  if (steps.length > 0) bringIntoView(boundsOf(spotsOf(currentDiagram(), steps)));
  const changes = renamed.map(({ from, to }) => `“${from}” is now “${to}”`);
  if (changes.length > 0)
    toast(`This project uses some of the same names differently, so ${changes.join(", ")}.`);
}

function pasteText(text: string, at?: Position): void {
  if (text === lastCopied?.text)
    return pasteClipping(
      "Paste",
      lastCopied.clipping,
      lastCopied.opened === useDocument.getState().opened,
      at,
    );
  const json = readJson(text);
  if (!json.ok || !isProjectFile(json.value))
    return toast("There are no steps on the clipboard. Select some steps and copy them first.");
  const loaded = loadProject(json.value);
  if (!loaded.ok) return toast(`These steps cannot be pasted. ${loaded.message}`, { tone: "warning" });
  if (isFromNewerRelease(loaded.value))
    return toast("These steps come from a newer Callboard. Update this one to paste them.", {
      tone: "warning",
    });
  pasteClipping("Paste", loaded.value, false, at);
}

export function duplicateSelection(): void {
  pasteClipping(`Duplicate ${describeSelection()}`, clipSelection(), true);
}

// Menu commands have no clipboard event, so they use the async API, which the browser may deny.

export async function copyFromMenu(): Promise<void> {
  const text = selectionAsText();
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    toast("Copied for this tab only. To paste in another tab, copy with the keyboard.");
  }
}

export async function pasteFromMenu(at?: Position): Promise<void> {
  let text = lastCopied?.text;
  try {
    text = await navigator.clipboard.readText();
  } catch {
    if (text === undefined)
      toast("The browser does not let this menu read the clipboard. Paste with the keyboard.");
  }
  if (text !== undefined) pasteText(text, at);
}

function onClipboardEvent(event: ClipboardEvent): void {
  const focused = document.activeElement;
  if (isTyping(focused) || focused?.closest("[role=dialog]") || !event.clipboardData) return;
  if (event.type === "paste") {
    if (!canEdit() || event.clipboardData.files.length > 0) return;
    pasteText(event.clipboardData.getData("text/plain"));
  } else {
    if (!hasItems() || getSelection()?.toString()) return;
    event.clipboardData.setData("text/plain", selectionAsText());
    if (event.type === "cut" && canEdit()) deleteSelection("Cut");
  }
  event.preventDefault();
}

export function useClipboardEvents(): void {
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const)
      document.addEventListener(type, onClipboardEvent, { signal: listening.signal });
    return () => listening.abort();
  }, []);
}
