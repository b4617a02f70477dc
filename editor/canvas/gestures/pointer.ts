import type { DOMAttributes, MouseEvent as ReactMouseEvent, SyntheticEvent } from "react";
import type { Link } from "../../../engine/diagram/flow-geometry.ts";
import type { Position } from "../../../engine/document/project.ts";
import { reveal, selectLink, showFlow } from "../../state/view.ts";
import { cardAround } from "../actions/add.ts";
import { selectedSpots } from "../actions/arrange.ts";
import { pickNext } from "../actions/links.ts";
import { isOverview, toFlowPoint, useCamera } from "../camera.ts";
import { linksWorthRouting } from "../overview/draw.ts";
import {
  canEdit,
  currentDiagram,
  hoverLink,
  selection,
  selectItems,
  toggled,
  useCanvas,
  currentNotes,
} from "../state.ts";
import { dragLink, dragSelection, dragSelectionBox, resizeNote } from "./drags.ts";
import { track, type Gesture } from "./track.ts";

// Hit testing uses geometry as well as the DOM, so gestures also work in the overview, which has no elements, and on
// a selection that extends beyond the rendered area. Unclaimed events go to React Flow, for pan and zoom.

const LINK_REACH = 9;

interface Hit {
  point: Position;
  step?: string;
  note?: string;
}

function closest(event: SyntheticEvent, selector: string): HTMLElement | null {
  return event.target instanceof Element ? event.target.closest<HTMLElement>(selector) : null;
}

export function linkNear(point: Position, reach = LINK_REACH): Link | undefined {
  const { geometry } = currentDiagram();
  const { area, zoom } = useCanvas.getState().drawn;
  if (isOverview(zoom) && !linksWorthRouting(geometry.linksNear(area))) return undefined;
  return geometry.linkAt(point, reach / useCamera.getState().zoom);
}

function hitOf(event: ReactMouseEvent): Hit {
  const point = toFlowPoint(event);
  const { zoom } = useCamera.getState();
  const drawn = isOverview(zoom) ? currentDiagram().geometry.spotAt(point, 2 / zoom)?.id : undefined;
  const step = closest(event, ".card")?.dataset.step ?? drawn;
  return step === undefined ? { point, note: closest(event, ".note")?.dataset.note } : { point, step };
}

function isSelected({ step, note }: Hit): boolean {
  return selection().steps.has(step ?? "") || selection().notes.has(note ?? "");
}

/** Selects what was hit and nothing else. */
function selectHit({ point, step, note }: Hit): void {
  const link = step === undefined && note === undefined ? linkNear(point) : undefined;
  if (link) selectLink({ step: link.step, exit: link.exit });
  else selectItems(step === undefined ? [] : [step], note === undefined ? [] : [note]);
}

function toggleHit({ step, note }: Hit): void {
  const { steps, notes } = selection();
  selectItems(
    step === undefined ? steps : toggled(steps, step),
    note === undefined ? notes : toggled(notes, note),
  );
}

/** The gesture that a pointer press starts, or undefined to leave it to panning. */
function gestureFor(event: ReactMouseEvent, hit: Hit): Gesture | undefined {
  const { grip, step = "", exit = "" } = closest(event, "[data-grip]")?.dataset ?? {};
  if (grip === "exit") return { ...dragLink({ step, exit }), click: () => pickNext({ step, exit }) };
  const note = currentNotes().find(({ id }) => id === hit.note);
  if (grip === "size" && note) return resizeNote(note, hit.point);
  if (closest(event, "button, textarea, a")) return {};
  if (event.shiftKey || event.metaKey || event.ctrlKey)
    return { ...dragSelectionBox(hit.point), click: () => toggleHit(hit) };
  if (!canEdit() || (hit.step === undefined && !note)) return undefined;
  if (!isSelected(hit)) selectHit(hit);
  return { ...dragSelection(hit.point, hit.step), click: () => selectHit(hit) };
}

export function openStep(stepId: string): void {
  const subflow = currentDiagram().cards.get(stepId)?.subflow;
  if (subflow === undefined) reveal(stepId, ["name"]);
  else showFlow(subflow);
}

let claimed = false;
let menuPoint: Position | undefined;

/** Where in the flow the context menu was opened, while it is open. */
export function contextPoint(): Position | undefined {
  return useCanvas.getState().menuAt ? menuPoint : undefined;
}

function keepFromPanning(event: SyntheticEvent): void {
  if (claimed) event.stopPropagation();
}

export const pointerHandlers: DOMAttributes<HTMLElement> = {
  onPointerDownCapture(event) {
    claimed = false;
    if (event.button !== 0 || !event.isPrimary) return;
    const hit = hitOf(event);
    const gesture = gestureFor(event, hit);
    claimed = gesture !== undefined;
    track(event.nativeEvent, gesture ?? { click: () => selectHit(hit) });
  },
  onMouseDownCapture: keepFromPanning,
  onTouchStartCapture: keepFromPanning,
  onPointerMove(event) {
    if (event.buttons !== 0 || closest(event, ".link-button")) return;
    const hit = hitOf(event);
    if (isOverview(useCamera.getState().zoom))
      event.currentTarget.toggleAttribute("data-over-card", hit.step !== undefined);
    else hoverLink(hit.step === undefined && hit.note === undefined ? linkNear(hit.point) : undefined);
  },
  onPointerLeave: () => hoverLink(undefined),
  onDoubleClick(event) {
    if (closest(event, "button, textarea")) return;
    const { point, step, note } = hitOf(event);
    if (step !== undefined) openStep(step);
    else if (!canEdit()) return;
    else if (note !== undefined) useCanvas.setState({ editedNote: note });
    else {
      const link = linkNear(point);
      const from = link && { step: link.step, exit: link.exit };
      useCanvas.setState({ picker: { anchor: point, at: cardAround(point), from, insert: true } });
    }
  },
  onContextMenu(event) {
    if (closest(event, "textarea")) return;
    event.preventDefault();
    const byKeyboard = event.button !== 2 && !event.ctrlKey;
    const hit = hitOf(event);
    if (!byKeyboard && !isSelected(hit)) selectHit(hit);
    const [spot] = byKeyboard ? selectedSpots() : [];
    menuPoint = byKeyboard ? undefined : hit.point;
    useCanvas.setState({ menuAt: spot ? { x: spot.x + spot.width, y: spot.y } : hit.point });
  },
};
