import { own } from "../../../utils/json.ts";
import { CARD, cardOf } from "../../../engine/diagram/card.ts";
import { drawFlow } from "../../../engine/diagram/diagram.ts";
import type { Box } from "../../../engine/diagram/geometry.ts";
import { Grid } from "../../../engine/diagram/grid.ts";
import { layOut } from "../../../engine/diagram/layout.ts";
import { clearPlace, placeUnplaced, SPACING } from "../../../engine/diagram/placement.ts";
import type { Flow, Position } from "../../../engine/document/project.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";

const PITCH = CARD.width + SPACING.along;
/** Between a flow's cards and those that a further file adds below them. */
const GAP = 600;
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
 * A position for each card of an imported flow. It follows the file's arrangement, spread by `scale` so that
 * our cards do not overlap. If the file places under half of the steps, the flow is laid out afresh.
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

/**
 * Arranges the steps that have no position yet below those that have, and says how the file's coordinates were
 * moved. The `lead` steps, which the file does not place, go in a row before the step that they lead to.
 */
export function placeNewSteps(
  ctx: ProjectContext,
  flow: Flow,
  given: Map<string, Position>,
  lead: readonly string[],
): { scale: number; shift: number } {
  const { positions } = ctx.project.layout;
  const steps = flow.steps.filter(({ id }) => !own(positions, id));
  if (steps.length === 0) return { scale: 1, shift: 0 };
  const leading = steps.filter(({ id }) => lead.includes(id));
  const first = given.get(leading.at(-1)?.links.next ?? "");
  if (first) {
    const left = Math.min(first.x, ...steps.flatMap(({ id }) => given.get(id)?.x ?? []));
    const x = first.x - left < 3 * PITCH ? left : first.x;
    for (const [index, { id }] of leading.entries())
      given.set(id, { x: x - (leading.length - index) * PITCH, y: first.y });
  }
  const { positions: arranged, scale } = arrange(ctx, { ...flow, steps }, given);
  const earlier = flow.steps.flatMap(({ id }) => own(positions, id)?.y ?? []);
  const top = Math.min(...Array.from(arranged.values(), ({ y }) => y));
  const shift = earlier.length > 0 ? Math.max(...earlier) + GAP - top : 0;
  const placed = Array.from(arranged, ([id, { x, y }]) => [id, { x, y: y + shift }] as const);
  // A new object, as `drawFlow` has cached the geometry of the old one.
  ctx.project.layout.positions = { ...positions, ...Object.fromEntries(placed) };
  return { scale, shift };
}
