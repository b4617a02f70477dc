import { spotsOf, startCard } from "../../../engine/diagram/diagram.ts";
import { centreOf } from "../../../engine/diagram/geometry.ts";
import { layoutGraph } from "../../../engine/diagram/layout-graph.ts";
import type { Spot } from "../../../engine/diagram/flow-geometry.ts";
import { notesByCard, shareRoom, withRoomForNotes } from "../../../engine/diagram/tidy-notes.ts";
import type { Position } from "../../../engine/document/project.ts";
import { moveNotes } from "../../../engine/edits/notes.ts";
import { moveSteps } from "../../../engine/diagram/move-steps.ts";
import { edit, useDocument } from "../../state/document.ts";
import { toast } from "../../ui/toast.ts";
import { bringIntoView, moveCamera } from "../camera.ts";
import { focusCanvas } from "../focus.ts";
import { openingView } from "../framing.ts";
import { currentDiagram, selection, selectItems, useCanvas, type Drag, currentNotes } from "../state.ts";

export function selectedSpots(): Spot[] {
  return spotsOf(currentDiagram(), selection().steps);
}

export function moveItems({ steps, notes, by }: Drag, coalesce?: string): void {
  const shifted = ({ x, y }: Position): Position => ({ x: x + by.x, y: y + by.y });
  const moves = new Map(spotsOf(currentDiagram(), steps).map((spot) => [spot.id, shifted(spot)]));
  const held = currentNotes().filter(({ id }) => notes.has(id));
  const noteMoves = new Map(held.map((note) => [note.id, shifted(note)]));
  edit("Move", (project) => moveNotes(moveSteps(project, moves), noteMoves), { coalesce });
}

export function arrangeSelection(label: string, arrange: (spots: Spot[]) => Map<string, Position>): void {
  edit(label, (project) => moveSteps(project, arrange(selectedSpots())));
}

export async function tidyUp(): Promise<void> {
  const before = currentDiagram();
  const { opened } = useDocument.getState();
  useCanvas.setState({ busy: "Tidying up" });
  try {
    const { layOutInWorker } = await import("../../layout/tidy.ts");
    const notes = notesByCard(before, currentNotes());
    const moves = shareRoom(await layOutInWorker(withRoomForNotes(layoutGraph(before), notes)), notes);
    if (useDocument.getState().opened !== opened) return;
    edit("Tidy up", (current) => moveNotes(moveSteps(current, moves.steps), moves.notes));
    if (currentDiagram().flow.id === before.flow.id) moveCamera(openingView(currentDiagram()));
  } catch {
    toast("Tidy up could not start, and nothing was moved. Reload the page and try again.", {
      tone: "danger",
    });
  } finally {
    useCanvas.setState({ busy: null });
  }
}

/** Selects the nearest card in a direction, or the start if none is selected. */
export function goToNeighbour(direction: Position): void {
  const diagram = currentDiagram();
  const { geometry } = diagram;
  const here = selectedSpots().at(-1);
  let next = here ? undefined : (geometry.spotOf(startCard(diagram)?.id) ?? geometry.spots.all[0]);
  let least = Infinity;
  const from = here && centreOf({ ...here, height: 0 });
  for (const spot of geometry.spots.all) {
    if (!from) break;
    const [dx, dy] = [spot.x + spot.width / 2 - from.x, spot.y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + 2.5 * Math.abs(dx * direction.y + dy * direction.x);
    if (ahead > 0 && cost < least) [next, least] = [spot, cost];
  }
  if (!next) return;
  selectItems([next.id]);
  bringIntoView(next);
  focusCanvas(next.id);
}
