import type { Position, Project } from "../document/project.ts";
import { moveSteps } from "./move-steps.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { CARD } from "./card.ts";
import { drawFlow, unplacedCards, type Diagram } from "./diagram.ts";
import { grow, type Box, type Size } from "./geometry.ts";
import { Grid } from "./grid.ts";
import type { Spot } from "./flow-geometry.ts";

/** Gaps between cards: horizontal, which leaves room for links, and vertical. */
export const SPACING = { along: 104, across: 48 } as const;

function slide(taken: Grid<Box>, wanted: Box, direction: 1 | -1): Box {
  let box = wanted;
  for (;;) {
    const inWay = taken.within(grow(box, SPACING.across / 2, SPACING.across - 1));
    if (inWay.length === 0) return box;
    const edges = inWay.map((card) => (direction > 0 ? card.y + card.height : card.y - box.height));
    box = {
      ...box,
      y: (direction > 0 ? Math.max(...edges) : Math.min(...edges)) + direction * SPACING.across,
    };
  }
}

/** `wanted` if it is clear of every card, or else the nearest clear box below or above it. */
export function clearPlace(taken: Grid<Box>, wanted: Box): Box {
  const [below, above] = [slide(taken, wanted, 1), slide(taken, wanted, -1)];
  // Later exits read downwards, so a box above must be much nearer to win.
  return below.y - wanted.y <= 3 * (wanted.y - above.y) ? below : above;
}

/** A clear place for the step that follows a card. */
export function placeAfter(taken: Grid<Box>, source: Box, size: Size): Box {
  const { width, height } = size;
  return clearPlace(taken, { x: source.x + source.width + SPACING.along, y: source.y, width, height });
}

/** Places for the steps that have none: after a step that leads to them, or else below the flow. */
export function placeUnplaced(diagram: Diagram): Map<string, Position> {
  const taken = new Grid<Box>(diagram.geometry.spots.all);
  const waiting = new Map(unplacedCards(diagram).map((card) => [card.id, card]));
  const places = new Map<string, Box>();
  const placeFollowers = (first: Spot): void => {
    const queue = [first];
    for (const source of queue)
      for (const { linked, exit } of diagram.cards.get(source.id)?.rows ?? []) {
        const card = waiting.get(linked ?? exit.leadsTo ?? "");
        if (card) queue.push(put(card.id, placeAfter(taken, source, card)));
      }
  };
  const put = (id: string, box: Box): Spot => {
    waiting.delete(id);
    places.set(id, box);
    taken.add(box);
    return { ...box, id };
  };

  for (const spot of diagram.geometry.spots.all) placeFollowers(spot);
  const { x, y, height: below } = diagram.geometry.bounds;
  for (const { id, width, height } of waiting.values())
    placeFollowers(put(id, slide(taken, { x, y: y + below, width, height }, 1)));
  return places;
}

export function hasOverlaps({ geometry }: Diagram): boolean {
  return geometry.spots.all.some((spot) => geometry.spots.within(spot).length > 1);
}

/** Moves cards down until none overlaps another, which keeps the arrangement recognisable. */
export function separate({ geometry }: Diagram): Map<string, Position> {
  const taken = new Grid<Box>();
  const moves = new Map<string, Position>();
  for (const spot of geometry.spots.all.toSorted((a, b) => a.y - b.y || a.x - b.x)) {
    const place = taken.within(grow(spot, 8)).length === 0 ? spot : slide(taken, spot, 1);
    taken.add(place);
    if (place !== spot) moves.set(spot.id, place);
  }
  return moves;
}

/** Separates overlapping cards in an imported project, whose cards had other sizes. */
export function withCardsApart(ctx: ProjectContext): Project {
  const crowded = ctx.project.flows.map((flow) => drawFlow(ctx, flow)).filter(hasOverlaps);
  return moveSteps(ctx.project, new Map(crowded.flatMap((diagram) => [...separate(diagram)])));
}

/** Moves a link's target, and all that lies beyond it, far enough to the right for a card at `x` to fit before it. */
export function makeRoom({ geometry }: Diagram, x: number, target: Box): Map<string, Position> {
  const shift = x + CARD.width + SPACING.along - target.x;
  if (shift <= SPACING.along / 2) return new Map();
  const beyond = geometry.spots.all.filter((spot) => spot.x + spot.width / 2 >= target.x);
  return new Map(beyond.map((spot) => [spot.id, { x: spot.x + shift, y: spot.y }]));
}

/** Moves down the cards that a grown card now covers, and those that they then cover. */
export function pushAside({ geometry }: Diagram, grown: Spot): Map<string, Position> {
  const moved = new Map<string, Spot>();
  const pushers = [{ spot: grown, top: grown.y }];
  for (const { spot, top } of pushers) {
    const bottom = spot.y + spot.height;
    const swept = { ...spot, y: top, height: bottom + CARD.padding - top };
    for (const other of geometry.spots.within(swept).filter(({ y }) => y > top)) {
      const y = bottom + SPACING.across;
      if (y <= (moved.get(other.id) ?? other).y) continue;
      moved.set(other.id, { ...other, y });
      pushers.push({ spot: { ...other, y }, top: other.y });
    }
  }
  return moved;
}
