import type { KeyboardEvent } from "react";
import { align, distribute, type Axis } from "../../engine/diagram/align.ts";
import { boundsOf, centreOf } from "../../engine/diagram/geometry.ts";
import type { Position } from "../../engine/document/project.ts";
import { canLeaveBy, type ExitRef } from "../../engine/edits/links.ts";
import { matchesShortcut } from "../commands/keystrokes.ts";
import { isEnabled, type Command, inGroup } from "../commands/registry.ts";
import { isTyping } from "../commands/shortcuts.ts";
import { useView } from "../state/view.ts";
import { cardAround, defaultPlacing, freeExitOf } from "./actions/add.ts";
import { arrangeSelection, goToNeighbour, moveItems, selectedSpots, tidyUp } from "./actions/arrange.ts";
import { copyFromMenu, duplicateSelection, pasteFromMenu } from "./actions/clipboard.ts";
import { exitPoint, pickInserted, pickNext } from "./actions/links.ts";
import { addNote, deleteSelection, hasItems, selectAll, selectionToSubflow } from "./actions/selection.ts";
import { fitting, moveCamera, useCamera, visibleArea, zoomTo } from "./camera.ts";
import { wholeFlow } from "./framing.ts";
import { contextPoint, openStep } from "./gestures/pointer.ts";
import { canEdit, currentDiagram, selection, selectItems, useCanvas } from "./state.ts";

const ZOOM_STEP = 1.3;
const NUDGE = { small: 4, large: 24 } as const;
const DIRECTIONS: Record<string, Position> = {
  Left: { x: -1, y: 0 },
  Right: { x: 1, y: 0 },
  Up: { x: 0, y: -1 },
  Down: { x: 0, y: 1 },
};
const ARROWS = Object.keys(DIRECTIONS).map((name) => `Arrow${name}`);

const selectedLink = (): ExitRef | null => useView.getState().selectedLink;
const onlyStep = (): string | undefined =>
  selection().steps.size === 1 ? [...selection().steps][0] : undefined;
const editsItems = (): boolean => canEdit() && hasItems();
const editsSteps = (least: number) => (): boolean => canEdit() && selection().steps.size >= least;

/** The selected link's exit, or the selected step's first free one, or else its first. */
function exitToLink(): ExitRef | undefined {
  const step = onlyStep();
  const first = currentDiagram()
    .cards.get(step ?? "")
    ?.rows.find(({ exit }) => canLeaveBy(exit));
  return selectedLink() ?? freeExitOf(step) ?? (step && first ? { step, exit: first.exit.id } : undefined);
}

function pickStep(): void {
  const point = contextPoint();
  const placing = point ? { at: cardAround(point) } : defaultPlacing();
  const anchor = point ?? (placing.from && exitPoint(placing.from)) ?? centreOf(visibleArea());
  useCanvas.setState({ picker: { ...placing, anchor } });
}

function openSelected(): void {
  const [note] = selection().notes;
  const step = onlyStep();
  if (step !== undefined) openStep(step);
  else if (note !== undefined) useCanvas.setState({ editedNote: note });
}

async function savePicture(format: "png" | "svg"): Promise<void> {
  await (await import("./actions/picture.ts")).savePicture(format);
}

const ALIGNMENTS: [id: string, label: string, axis: Axis, share: number][] = [
  ["left", "Align left edges", "x", 0],
  ["top", "Align top edges", "y", 0],
  ["middle", "Align middles", "y", 0.5],
  ["bottom", "Align bottom edges", "y", 1],
];

const STEPS = inGroup("Steps", [
  { id: "add", label: "Add a step", shortcuts: ["A"], enabled: canEdit, run: pickStep },
  {
    id: "link",
    label: "Link to a step",
    shortcuts: ["L"],
    enabled: () => canEdit() && exitToLink() !== undefined,
    run: () => pickNext(exitToLink() as ExitRef),
  },
  {
    id: "insert",
    label: "Insert a step on this link",
    enabled: () => canEdit() && selectedLink() !== null,
    run: () => pickInserted(selectedLink() as ExitRef),
  },
  {
    id: "open",
    label: "Open",
    shortcuts: ["Enter"],
    listensItself: true,
    enabled: () => selection().steps.size + selection().notes.size === 1,
    run: openSelected,
  },
  {
    id: "note",
    label: "Add a sticky note",
    shortcuts: ["N"],
    enabled: canEdit,
    run: () => addNote(contextPoint()),
  },
  {
    id: "subflow",
    label: "Turn into a subflow",
    shortcuts: ["Mod+G"],
    enabled: editsSteps(1),
    run: () => void selectionToSubflow(),
  },
  {
    id: "copy",
    label: "Copy",
    shortcuts: ["Mod+C"],
    listensItself: true,
    enabled: hasItems,
    run: () => void copyFromMenu(),
  },
  {
    id: "cut",
    label: "Cut",
    shortcuts: ["Mod+X"],
    listensItself: true,
    enabled: editsItems,
    run() {
      void copyFromMenu();
      deleteSelection("Cut");
    },
  },
  {
    id: "paste",
    label: "Paste",
    shortcuts: ["Mod+V"],
    listensItself: true,
    enabled: canEdit,
    run: () => void pasteFromMenu(contextPoint()),
  },
  { id: "duplicate", label: "Duplicate", shortcuts: ["Mod+D"], enabled: editsItems, run: duplicateSelection },
  {
    id: "delete",
    label: "Delete",
    shortcuts: ["Delete", "Backspace"],
    enabled: () => canEdit() && (hasItems() || selectedLink() !== null),
    run: () => deleteSelection(),
  },
]);

const ARRANGE = inGroup("Arrange", [
  { id: "tidy", label: "Tidy up", shortcuts: ["Shift+T"], enabled: canEdit, run: () => void tidyUp() },
  ...ALIGNMENTS.map(([id, label, axis, share]) => ({
    id: `align-${id}`,
    label,
    enabled: editsSteps(2),
    run: () => arrangeSelection(label, (spots) => align(spots, axis, share)),
  })),
  ...(["x", "y"] as const).map((axis) => {
    const label = axis === "x" ? "Space evenly across" : "Space evenly down";
    const run = (): void => arrangeSelection(label, (spots) => distribute(spots, axis));
    return { id: `distribute-${axis}`, label, enabled: editsSteps(3), run };
  }),
  ...Object.entries(DIRECTIONS).map(([name, direction]) => ({
    id: `nudge-${name.toLowerCase()}`,
    label: `Nudge ${name.toLowerCase()}`,
    shortcuts: [`Arrow${name}`],
    listensItself: true,
    enabled: editsItems,
    run: () => nudge(direction, NUDGE.small),
  })),
]);

const VIEW = inGroup("Canvas", [
  { id: "select-all", label: "Select all", shortcuts: ["Mod+A"], run: selectAll },
  {
    id: "deselect",
    label: "Select nothing",
    shortcuts: ["Escape"],
    listensItself: true,
    enabled: () => hasItems() || selectedLink() !== null,
    run: () => selectItems([]),
  },
  ...Object.entries(DIRECTIONS).map(([name, direction]) => ({
    id: `go-${name.toLowerCase()}`,
    label: `Go to the next step ${{ Up: "above", Down: "below" }[name] ?? `on the ${name.toLowerCase()}`}`,
    shortcuts: [`Mod+Arrow${name}`],
    listensItself: true,
    run: () => goToNeighbour(direction),
  })),
  {
    id: "zoom-in",
    label: "Zoom in",
    shortcuts: ["+", "="],
    run: () => zoomTo(useCamera.getState().zoom * ZOOM_STEP),
  },
  {
    id: "zoom-out",
    label: "Zoom out",
    shortcuts: ["-"],
    run: () => zoomTo(useCamera.getState().zoom / ZOOM_STEP),
  },
  { id: "zoom-reset", label: "Zoom to 100%", shortcuts: ["Shift+0"], run: () => zoomTo(1) },
  {
    id: "fit",
    label: "Fit the whole flow",
    shortcuts: ["Shift+1"],
    run: () => moveCamera(fitting(wholeFlow(currentDiagram()))),
  },
  {
    id: "fit-selection",
    label: "Zoom to the selection",
    shortcuts: ["Shift+2"],
    enabled: () => selection().steps.size > 0,
    run: () => moveCamera(fitting(boundsOf(selectedSpots()))),
  },
  { id: "picture", label: "Save as a picture", run: () => void savePicture("png") },
  { id: "picture-svg", label: "Save as an SVG picture", run: () => void savePicture("svg") },
]);

export const CANVAS_COMMANDS = [...STEPS, ...ARRANGE, ...VIEW].map((command) => ({
  ...command,
  id: `canvas.${command.id}`,
}));

export function canvasCommand(id: string): Command {
  return CANVAS_COMMANDS.find((command) => command.id === `canvas.${id}`) as Command;
}

function nudge({ x, y }: Position, distance: number): void {
  moveItems({ ...selection(), by: { x: x * distance, y: y * distance } }, "nudge");
}

/** Arrows, Enter and Escape have other meanings elsewhere, so they are handled only while the canvas has focus. */
export function onCanvasKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || isTyping(event.target)) return;
  const direction = ARROWS.includes(event.key) ? DIRECTIONS[event.key.slice("Arrow".length)] : undefined;
  const onButton = event.target instanceof HTMLButtonElement;
  const command = ["deselect", ...(onButton ? [] : ["open"])]
    .map(canvasCommand)
    .find((each) => each.shortcuts?.some((shortcut) => matchesShortcut(event, shortcut)) && isEnabled(each));
  if (command) command.run();
  else if (!direction || event.altKey) return;
  else if (event.ctrlKey || event.metaKey || !editsItems()) goToNeighbour(direction);
  else nudge(direction, event.shiftKey ? NUDGE.large : NUDGE.small);
  event.preventDefault();
}
