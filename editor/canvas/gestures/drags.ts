import { boxBetween, overlaps } from "../../../engine/diagram/geometry.ts";
import type { Note, Position } from "../../../engine/document/project.ts";
import type { ExitRef } from "../../../engine/edits/links.ts";
import { updateNote } from "../../../engine/edits/notes.ts";
import { edit, endCoalescing } from "../../state/document.ts";
import { moveItems } from "../actions/arrange.ts";
import { linkTo, pickNext } from "../actions/links.ts";
import { useCamera } from "../camera.ts";
import { currentDiagram, selection, selectItems, useCanvas, currentNotes } from "../state.ts";
import type { Gesture } from "./track.ts";

/** Snap distance in screen pixels, for aligning cards and for dropping links. */
const SNAP = 6;
const SMALLEST_NOTE = { width: 120, height: 60 } as const;

/** Snaps the dragged card to the left or top edge of a nearby card. */
function snapped(held: string | undefined, by: Position): Position {
  const { geometry } = currentDiagram();
  const spot = geometry.spotOf(held);
  if (!spot) return by;
  const { steps } = selection();
  const near = geometry.spots.within({
    x: spot.x + by.x - 700,
    y: spot.y + by.y - 500,
    width: 1650,
    height: 1200,
  });
  const reach = Math.min(24, SNAP / useCamera.getState().zoom);
  const along = (axis: "x" | "y"): number => {
    const match = near.find(
      (other) => !steps.has(other.id) && Math.abs(other[axis] - spot[axis] - by[axis]) <= reach,
    );
    return match ? match[axis] - spot[axis] : Math.round(by[axis]);
  };
  return { x: along("x"), y: along("y") };
}

export function dragSelection(start: Position, held?: string): Gesture {
  return {
    pansAtEdge: true,
    move(point, event) {
      const by = { x: point.x - start.x, y: point.y - start.y };
      useCanvas.setState({ drag: { ...selection(), by: snapped(event.altKey ? undefined : held, by) } });
    },
    drop() {
      const { drag } = useCanvas.getState();
      if (drag) moveItems(drag);
    },
    finish: () => useCanvas.setState({ drag: null }),
  };
}

export function dragSelectionBox(start: Position): Gesture {
  const before = selection();
  const selectWithin = (point: Position): void => {
    const box = boxBetween(start, point);
    const { geometry } = currentDiagram();
    const notes = currentNotes().filter((note) => overlaps(note, box));
    selectItems(
      [...before.steps, ...geometry.spots.within(box).map(({ id }) => id)],
      [...before.notes, ...notes.map(({ id }) => id)],
    );
  };
  return {
    pansAtEdge: true,
    move(point) {
      useCanvas.setState({ selectionBox: boxBetween(start, point) });
      selectWithin(point);
    },
    finish: () => useCanvas.setState({ selectionBox: null }),
  };
}

export function dragLink(from: ExitRef): Gesture {
  const cardAt = (point: Position): string | undefined => {
    const { geometry } = currentDiagram();
    const spot = geometry.spotAt(point) ?? geometry.spotAt(point, (2 * SNAP) / useCamera.getState().zoom);
    // A short drag near the exit is an imprecise click, not a self-link.
    return spot?.id === from.step && point.x > spot.x + spot.width - 4 * SNAP ? undefined : spot?.id;
  };
  const takesLinks = (id: string): boolean => currentDiagram().cards.get(id)?.isStart === false;
  return {
    pansAtEdge: true,
    move(to) {
      const card = cardAt(to);
      useCanvas.setState({
        linking: { from, to },
        targetStep: card !== undefined && takesLinks(card) ? card : null,
      });
    },
    drop(point, event) {
      if (!isOverCanvas(event)) return;
      const card = cardAt(point);
      const nearExit = currentDiagram().geometry.spotAt(point, 4 * SNAP)?.id === from.step;
      if (card === undefined) pickNext(from, nearExit ? undefined : point);
      else if (takesLinks(card)) linkTo(from, card);
    },
    finish: () => useCanvas.setState({ linking: null, targetStep: null }),
  };
}

export function resizeNote(note: Note, start: Position): Gesture {
  return {
    move(point) {
      const width = Math.max(SMALLEST_NOTE.width, Math.round(note.width + point.x - start.x));
      const height = Math.max(SMALLEST_NOTE.height, Math.round(note.height + point.y - start.y));
      edit("Resize note", (project) => updateNote(project, note.id, { width, height }), {
        coalesce: `resize ${note.id}`,
      });
    },
    finish: endCoalescing,
  };
}

export function isOverCanvas({ clientX, clientY }: PointerEvent): boolean {
  const box = useCamera.getState().element?.getBoundingClientRect();
  return (
    box !== undefined &&
    clientX >= box.left &&
    clientX <= box.right &&
    clientY >= box.top &&
    clientY <= box.bottom
  );
}
