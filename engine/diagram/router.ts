import { clamp } from "../../utils/loose-json.ts";
import type { Position } from "../document/project.ts";
import { boxBetween, grow, type Box } from "./geometry.ts";
import type { Grid } from "./grid.ts";
import { cornered, curved, type Route } from "./route.ts";

/** A link leaves the right side of one card and enters the left side of another. */
export interface Ends {
  from: Position;
  to: Position;
  /** Small integer offsets that separate parallel links. */
  fromLane: number;
  toLane: number;
}

type Span = readonly [from: number, to: number];

export const ENTRY_LANES = 4;
const CLEARANCE = 8;
const LANE = 7;
const STUB = 20;
const LONGEST_CURVE = 1400;
/** How far above or below its ends a link looks for a way through. */
const DETOUR = 700;
/** How far to the left or right of its ends it may step around a card. */
const SIDESTEP = 400;
/** A longer link uses only the corridors that cross the whole flow, which need no search. */
const LONGEST_SEARCH = 6000;

/** The free spans between taken ones, from minus to plus infinity. */
function gapsBetween(taken: Span[]): Span[] {
  const gaps: Span[] = [];
  let edge = -Infinity;
  for (const [from, to] of taken.sort((a, b) => a[0] - b[0])) {
    if (from - edge >= 2 * CLEARANCE) gaps.push([edge, from]);
    edge = Math.max(edge, to);
  }
  return [...gaps, [edge, Infinity]];
}

function isInGap(gaps: readonly Span[], at: number): boolean {
  for (let [low, high] = [0, gaps.length]; low < high;) {
    const middle = (low + high) >> 1;
    const [from, to] = gaps[middle] as Span;
    if (at <= from) high = middle;
    else if (at >= to) low = middle + 1;
    else return true;
  }
  return false;
}

const rowGaps = (boxes: readonly Box[]): Span[] => gapsBetween(boxes.map(({ y, height }) => [y, y + height]));

/** The y within a gap, and within `limit`, that gives the shortest link. */
function bestHeight(gaps: readonly Span[], { from, to, toLane }: Ends, limit: Span): number | undefined {
  let best: number | undefined;
  let least = Infinity;
  for (const [top, bottom] of gaps) {
    const spare = bottom - top - 2 * CLEARANCE;
    const margin = STUB + toLane * LANE;
    // A wide gap has lanes along each side. A narrow one is divided evenly.
    const y = Math.round(
      spare > 2 * (STUB + ENTRY_LANES * LANE)
        ? clamp(to.y, top + margin, bottom - margin)
        : top + CLEARANCE + (spare * (toLane + 0.5)) / ENTRY_LANES,
    );
    const cost = Math.abs(y - from.y) + Math.abs(y - to.y) * 1.01;
    if (y >= limit[0] && y <= limit[1] && cost < least) [best, least] = [y, cost];
  }
  return best;
}

/** Routes links around cards, each one independently and on demand. */
export class Router {
  readonly #cards: Grid<Box>;
  #corridors: Span[] | undefined;
  #gutters: Span[] | undefined;

  constructor(cards: Grid<Box>) {
    this.#cards = cards;
  }

  /** Whether a link's route can cross an area, known without routing it. */
  mayCross(ends: Ends, { x, y, width, height }: Box): boolean {
    const { from, to } = ends;
    if (Math.max(from.x, to.x) + SIDESTEP < x || Math.min(from.x, to.x) - SIDESTEP > x + width) return false;
    const corridor = this.#corridor(ends) ?? to.y;
    return (
      Math.max(from.y, to.y, corridor) + DETOUR >= y &&
      Math.min(from.y, to.y, corridor) - DETOUR <= y + height
    );
  }

  route(ends: Ends): Route {
    const { from, to } = ends;
    const ahead = to.x - from.x;
    if (ahead >= STUB && Math.max(ahead, Math.abs(to.y - from.y)) <= LONGEST_CURVE) {
      const curve = curved(from, to);
      if (this.#curveIsClear(curve)) return curve;
    }
    const out = this.#stub(from, STUB + ends.fromLane * LANE);
    const into = this.#stub(to, -STUB - 4 - ends.toLane * LANE);
    const middle = this.#across(ends, out, into) ?? this.#weave({ x: out, y: from.y }, { x: into, y: to.y });
    return cornered([from, { x: out, y: from.y }, ...middle, { x: into, y: to.y }, to]);
  }

  #corridor(ends: Ends): number | undefined {
    if (Math.abs(ends.to.x - ends.from.x) <= LONGEST_SEARCH) return undefined;
    this.#corridors ??= rowGaps(this.#cards.all);
    return bestHeight(this.#corridors, ends, [-Infinity, Infinity]);
  }

  #curveIsClear({ points, bounds }: Route): boolean {
    const near = this.#cards.within(grow(bounds, -1, CLEARANCE));
    return near.every((card) =>
      points.every((point, index) => {
        const piece = boxBetween(point, points[index + 1] ?? point);
        const apartX = piece.x >= card.x + card.width + 2 || piece.x + piece.width <= card.x - 2;
        return apartX || piece.y >= card.y + card.height + 4 || piece.y + piece.height <= card.y - 4;
      }),
    );
  }

  /** Where a link turns after leaving (or before entering) a card: `length` away, or half way to a close neighbour. */
  #stub(end: Position, length: number): number {
    const side = Math.sign(length);
    const ahead = boxBetween(
      { x: end.x + side, y: end.y },
      { x: end.x + length + side * CLEARANCE, y: end.y },
    );
    const room = this.#cards
      .within(grow(ahead, 0, CLEARANCE))
      .map((card) => (side > 0 ? card.x - end.x : end.x - card.x - card.width) / 2);
    return Math.round(end.x + side * Math.max(4, Math.min(Math.abs(length), ...room)));
  }

  /** How far up and down, within `range`, a line can run from a point before it meets a card. */
  #freeSpan({ x, y }: Position, range: Span): Span {
    this.#gutters ??= gapsBetween(this.#cards.all.map((card) => [card.x, card.x + card.width]));
    if (isInGap(this.#gutters, x)) return range;
    let [top, bottom] = range;
    for (const card of this.#cards.within({ x: x - 3, y: top, width: 6, height: bottom - top })) {
      if (card.y + card.height / 2 < y) top = Math.max(top, card.y + card.height + CLEARANCE);
      else bottom = Math.min(bottom, card.y - CLEARANCE);
    }
    return [top, bottom];
  }

  /** One horizontal segment between the two turns. */
  #across(ends: Ends, out: number, into: number): Position[] | undefined {
    const { from, to } = ends;
    const corridor = this.#corridor(ends);
    const heights = [from.y, to.y, corridor ?? to.y];
    const range: Span = [Math.min(...heights) - DETOUR, Math.max(...heights) + DETOUR];
    const [a, b] = [
      this.#freeSpan({ x: out, y: from.y }, range),
      this.#freeSpan({ x: into, y: to.y }, range),
    ];
    const [top, bottom] = [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
    const allowed = (y: number): boolean => y >= top && y <= bottom;
    const cardsAlong = (y1: number, y2: number): Box[] =>
      this.#cards.within(grow(boxBetween({ x: out, y: y1 }, { x: into, y: y2 }), 0, CLEARANCE));

    const y =
      corridor ??
      [from.y, to.y].find((level) => allowed(level) && cardsAlong(level, level).length === 0) ??
      (top <= bottom ? bestHeight(rowGaps(cardsAlong(top, bottom)), ends, [top, bottom]) : undefined);
    if (y === undefined || !allowed(y)) return undefined;
    return [
      { x: out, y },
      { x: into, y },
    ];
  }

  /** The fallback when no horizontal segment is free: head for the goal, and step around each card in the way. */
  #weave(start: Position, goal: Position): Position[] {
    const points: Position[] = [];
    let at = start;
    const go = (x: number, y: number): void => void points.push((at = { x, y }));
    const firstInWay = (next: Position): Box | undefined =>
      this.#cards
        .within(grow(boxBetween(at, next), 2))
        .sort((a, b) => Math.hypot(a.x - at.x, a.y - at.y) - Math.hypot(b.x - at.x, b.y - at.y))[0];

    for (let turns = 0; turns < 80 && (at.x !== goal.x || at.y !== goal.y); turns++) {
      const level = at.x !== goal.x;
      const next = level ? { x: goal.x, y: at.y } : { x: at.x, y: goal.y };
      const card = firstInWay(next);
      if (!card) {
        go(next.x, next.y);
        continue;
      }
      const { x: left, y: top, width, height } = grow(card, CLEARANCE + 4);
      const [right, bottom] = [left + width, top + height];
      if (level) {
        const near = goal.x > at.x ? Math.max(left, at.x) : Math.min(right, at.x);
        go(near, at.y);
        const sides = goal.y < top + height / 2 ? [top, bottom] : [bottom, top];
        go(near, sides.find((y) => !firstInWay({ x: near, y })) ?? sides[0] ?? top);
      } else {
        const down = goal.y > at.y;
        go(at.x, down ? Math.max(top, at.y) : Math.min(bottom, at.y));
        const sides = at.x < left + width / 2 ? [left, right] : [right, left];
        go(sides.find((x) => !firstInWay({ x, y: at.y })) ?? sides[0] ?? left, at.y);
        go(at.x, down ? Math.min(bottom, goal.y) : Math.max(top, goal.y));
      }
    }
    return [...points, { x: goal.x, y: at.y }];
  }
}
