import { clamp } from "../../utils/loose-json.ts";
import type { Position } from "../document/project.ts";
import { boundsOf, boxBetween, distanceToSegment, grow, overlaps, type Box } from "./geometry.ts";

/** The path of a link: one curve, or orthogonal segments with rounded corners. */
export interface Route {
  shape: "curve" | "corners";
  /** The corners, or points along the curve. */
  points: Position[];
  bounds: Box;
}

const RADIUS = 10;
const CURVE_POINTS = 24;

function pull(from: Position, to: Position): number {
  return Math.round(Math.max(Math.abs(to.x - from.x) / 2, Math.min(24, Math.abs(to.y - from.y))));
}

export function curved(from: Position, to: Position): Route {
  const reach = pull(from, to);
  const points = Array.from({ length: CURVE_POINTS + 1 }, (_, index) => {
    const t = index / CURVE_POINTS;
    const eased = t * t * (3 - 2 * t);
    return {
      x: from.x + (to.x - from.x) * eased + 3 * reach * t * (1 - t) * (1 - 2 * t),
      y: from.y + (to.y - from.y) * eased,
    };
  });
  return { shape: "curve", points, bounds: boxBetween(from, to) };
}

/** Drops collinear points. */
function turnsOf(points: readonly Position[]): Position[] {
  const turns: Position[] = [];
  for (const point of points) {
    const [before, last] = [turns.at(-2), turns.at(-1)];
    if (last?.x === point.x && last.y === point.y) continue;
    const straight =
      before &&
      last &&
      ((before.x === last.x && last.x === point.x) || (before.y === last.y && last.y === point.y));
    if (straight) turns.pop();
    turns.push(point);
  }
  return turns;
}

export function cornered(points: readonly Position[]): Route {
  return { shape: "corners", points: turnsOf(points), bounds: boundsOf(points) };
}

function towards(from: Position, to: Position): string {
  const length = Math.min(RADIUS, (Math.abs(to.x - from.x) + Math.abs(to.y - from.y)) / 2);
  return `${from.x + Math.sign(to.x - from.x) * length} ${from.y + Math.sign(to.y - from.y) * length}`;
}

/**
 * SVG path data, including the arrowhead. Segments are clamped to `area`, so a long link is as cheap to draw as a
 * short one, and links that coincide there have identical data.
 */
export function pathOf(route: Route, area?: Box): string {
  const clamped = (point: Position): Position =>
    area
      ? { x: clamp(point.x, area.x, area.x + area.width), y: clamp(point.y, area.y, area.y + area.height) }
      : point;
  const points = route.shape === "curve" ? route.points : turnsOf(route.points.map(clamped));
  const [from, to] = [points[0], points.at(-1)];
  if (!from || !to) return "";
  const tip = to.x - 1;
  const arrow = `M${tip - 6} ${to.y - 4.5}L${tip} ${to.y}L${tip - 6} ${to.y + 4.5}`;
  if (route.shape === "curve") {
    const reach = pull(from, to);
    // The last few pixels are horizontal, so that the line meets its arrowhead squarely.
    return `M${from.x} ${from.y}C${from.x + reach} ${from.y} ${to.x - reach - 6} ${to.y} ${tip - 6} ${to.y}H${tip}${arrow}`;
  }
  const corners = points.slice(1, -1).map((corner, index) => {
    const [before = corner, after = corner] = [points[index], points[index + 2]];
    return `L${towards(corner, before)}Q${corner.x} ${corner.y} ${towards(corner, after)}`;
  });
  return `M${from.x} ${from.y}${corners.join("")}L${tip} ${to.y}${arrow}`;
}

function segmentsOf({ points }: Route): [Position, Position][] {
  return points.slice(1).map((point, index) => [points[index] ?? point, point]);
}

export function crosses(route: Route, area: Box): boolean {
  if (!overlaps(grow(route.bounds, 1), area)) return false;
  return route.shape === "curve" || segmentsOf(route).some(([a, b]) => overlaps(boxBetween(a, b), area));
}

export function distanceTo(route: Route, point: Position): number {
  return Math.min(...segmentsOf(route).map(([a, b]) => distanceToSegment(point, a, b)));
}

/** Half way along the route, or `atMost` from its start if that is sooner. */
export function middleOf(route: Route, atMost = Infinity): Position {
  const segments = segmentsOf(route);
  const lengths = segments.map(([a, b]) => Math.hypot(b.x - a.x, b.y - a.y));
  let left = Math.min(atMost, lengths.reduce((sum, length) => sum + length, 0) / 2);
  for (const [index, [a, b]] of segments.entries()) {
    const length = lengths[index] ?? 0;
    if (length > 0 && left <= length)
      return { x: a.x + ((b.x - a.x) * left) / length, y: a.y + ((b.y - a.y) * left) / length };
    left -= length;
  }
  return { x: route.bounds.x, y: route.bounds.y };
}
