import { cardOf } from "../../../engine/diagram/card.ts";
import { drawFlow } from "../../../engine/diagram/diagram.ts";
import type { Box } from "../../../engine/diagram/geometry.ts";
import { Grid } from "../../../engine/diagram/grid.ts";
import { layOut } from "../../../engine/diagram/layout.ts";
import { clearPlace, placeUnplaced } from "../../../engine/diagram/placement.ts";
import type { Flow, Position } from "../../../engine/document/project.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";

const SCALES = [1, 1.25, 1.5, 2, 3];
/** Up to this share of the cards is nudged aside rather than spreading them all. */
const CROWDED = 0.15;

function isCrowded(boxes: readonly Box[], scale: number): boolean {
  const taken = new Grid<Box>();
  let overlapping = 0;
  for (const { x, y, width, height } of boxes) {
    const box = { x: x * scale, y: y * scale, width: width + 24, height };
    if (taken.within(box).length === 0) taken.add(box);
    else if (++overlapping > Math.max(1, boxes.length * CROWDED)) return true;
  }
  return false;
}

/**
 * A place for each card of an imported flow. The file's arrangement is kept, spread by `scale` so that our
 * cards do not overlap. A flow that has none to speak of is laid out afresh.
 */
export function arrange(
  ctx: ProjectContext,
  flow: Flow,
  given: ReadonlyMap<string, Position>,
): { positions: Map<string, Position>; scale: number } {
  const boxes = flow.steps.flatMap((step) => {
    const at = given.get(step.id);
    if (!at) return [];
    const { width, height } = cardOf(ctx, step);
    return [{ id: step.id, ...at, width, height }];
  });
  const scale = boxes.length * 2 < flow.steps.length ? undefined : SCALES.find((by) => !isCrowded(boxes, by));
  if (scale === undefined) return { positions: layOut(ctx, flow), scale: 1 };

  const taken = new Grid<Box>();
  const positions = new Map<string, Position>();
  for (const { id, x, y, width, height } of boxes.toSorted((a, b) => a.y - b.y || a.x - b.x)) {
    const wanted = { x: Math.round(x * scale), y: Math.round(y * scale), width, height };
    const place = taken.within(wanted).length === 0 ? wanted : clearPlace(taken, wanted);
    taken.add(place);
    positions.set(id, { x: place.x, y: place.y });
  }
  if (boxes.length < flow.steps.length) {
    const project = { ...ctx.project, layout: { notes: [], positions: Object.fromEntries(positions) } };
    for (const [id, { x, y }] of placeUnplaced(drawFlow({ ...ctx, project }, flow)))
      positions.set(id, { x, y });
  }
  return { positions, scale };
}
