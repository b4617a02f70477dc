import { centreOf } from "../../../engine/diagram/geometry.ts";
import type { Position } from "../../../engine/document/project.ts";
import { unlink } from "../../../engine/edits/links.ts";
import { addNotes, deleteNotes, NOTE_SIZE } from "../../../engine/edits/notes.ts";
import { clearPlace } from "../../../engine/diagram/placement.ts";
import { deleteSteps } from "../../../engine/edits/steps.ts";
import { currentContext, edit, newId } from "../../state/document.ts";
import { selectLink, useView } from "../../state/view.ts";
import { toast } from "../../ui/toast.ts";
import { bringIntoView, visibleArea } from "../camera.ts";
import { focusCanvas } from "../focus.ts";
import { currentDiagram, selection, selectItems, useCanvas, currentNotes } from "../state.ts";

export function hasItems(): boolean {
  const { steps, notes } = selection();
  return steps.size + notes.size > 0;
}

/** “Greet”, "3 steps" or "note", for the label of an undo step. */
export function describeSelection(): string {
  const { steps, notes } = selection();
  const [first] = steps;
  if (first === undefined) return notes.size === 1 ? "note" : "notes";
  return steps.size === 1 ? `“${currentDiagram().cards.get(first)?.name}”` : `${steps.size} steps`;
}

export function selectAll(): void {
  const notes = currentNotes().map(({ id }) => id);
  selectItems(currentDiagram().cards.keys(), notes);
}

export function deleteSelection(verb = "Delete"): void {
  const { selectedLink } = useView.getState();
  const { steps, notes } = selection();
  if (!selectedLink) {
    edit(`${verb} ${describeSelection()}`, (project) => deleteNotes(deleteSteps(project, steps), notes));
    selectItems([]);
  } else if (currentDiagram().geometry.findLink(selectedLink.step, selectedLink.exit)?.style === "implied") {
    toast("This link comes from a setting. Select the step that it leaves, and change it there.");
  } else {
    edit("Delete link", (project) => unlink(project, selectedLink.step, selectedLink.exit));
    selectLink(null);
  }
  focusCanvas();
}

export function addNote(at?: Position): void {
  const { flow, geometry } = currentDiagram();
  const middle = centreOf(visibleArea());
  const centred = { x: middle.x - NOTE_SIZE.width / 2, y: middle.y - NOTE_SIZE.height / 2, ...NOTE_SIZE };
  const { x, y } = at ?? clearPlace(geometry.spots, centred);
  const note = { id: newId(), flow: flow.id, text: "", x: Math.round(x), y: Math.round(y), ...NOTE_SIZE };
  edit("Add note", (project) => addNotes(project, [note]));
  selectItems([], [note.id]);
  useCanvas.setState({ editedNote: note.id });
  bringIntoView(note);
}

export async function selectionToSubflow(): Promise<void> {
  const { makeSubflow } = await import("../../../engine/edits/make-subflow.ts");
  const made = makeSubflow(currentContext(), selection().steps, "New subflow", newId);
  if (!made.ok) return toast(made.message, { tone: "warning" });
  edit("Turn into a subflow", () => made.value.project);
  selectItems([made.value.step]);
  focusCanvas(made.value.step);
  toast("The steps are now a subflow. Double-click its card to open it.", { tone: "success" });
}
