import { entryOf } from "../../../engine/diagram/flow-geometry.ts";
import { middleOf } from "../../../engine/diagram/route.ts";
import type { Position } from "../../../engine/document/project.ts";
import { link, type ExitRef } from "../../../engine/edits/links.ts";
import { edit } from "../../state/document.ts";
import { bringIntoView } from "../camera.ts";
import { currentDiagram, useCanvas } from "../state.ts";

/** The maximum distance along a link from its exit to its buttons. */
export const BUTTON_REACH = 220;

export function exitPoint({ step, exit }: ExitRef): Position | undefined {
  const { cards, geometry } = currentDiagram();
  const spot = geometry.spotOf(step);
  const row = cards.get(step)?.rows.find((each) => each.exit.id === exit);
  return spot && row && { x: spot.x + spot.width, y: spot.y + row.y };
}

export function linkTo(from: ExitRef, target: string): void {
  edit("Link steps", (project) => link(project, from.step, from.exit, target));
}

/** Opens the step picker for an exit. A new step's link ends at `droppedAt`, if given. */
export function pickNext(from: ExitRef, droppedAt?: Position): void {
  const anchor = droppedAt ?? exitPoint(from);
  if (!anchor) return;
  if (!droppedAt) bringIntoView({ ...anchor, width: 0, height: 0 });
  const at = droppedAt && { x: droppedAt.x, y: droppedAt.y - entryOf({ x: 0, y: 0 }).y };
  useCanvas.setState({ picker: { from, at, anchor } });
}

export function pickInserted(from: ExitRef): void {
  const { geometry } = currentDiagram();
  const found = geometry.findLink(from.step, from.exit);
  if (found)
    useCanvas.setState({
      picker: { from, insert: true, anchor: middleOf(geometry.routeOf(found), BUTTON_REACH) },
    });
}
