import type { Position } from "../document/project.ts";
import { boundsOf } from "./geometry.ts";
import { SPACING } from "./placement.ts";
import type { Spot } from "./flow-geometry.ts";

export type Axis = "x" | "y";
const LENGTH = { x: "width", y: "height" } as const;

/** Aligns cards at their common start (`share` 0), middle (0.5) or end (1). */
export function align(spots: readonly Spot[], axis: Axis, share: number): Map<string, Position> {
  const bounds = boundsOf(spots);
  const at = (spot: Spot): number => bounds[axis] + (bounds[LENGTH[axis]] - spot[LENGTH[axis]]) * share;
  return new Map(spots.map((spot) => [spot.id, { x: spot.x, y: spot.y, [axis]: at(spot) }]));
}

/** Gives cards equal gaps. They spread beyond the last one only if they would otherwise touch. */
export function distribute(spots: readonly Spot[], axis: Axis): Map<string, Position> {
  const bounds = boundsOf(spots);
  const length = LENGTH[axis];
  const free = bounds[length] - spots.reduce((sum, spot) => sum + spot[length], 0);
  const gap = Math.max(SPACING.across / 2, free / Math.max(1, spots.length - 1));
  const moves = new Map<string, Position>();
  let at = bounds[axis];
  for (const spot of spots.toSorted((a, b) => a[axis] - b[axis])) {
    moves.set(spot.id, { x: spot.x, y: spot.y, [axis]: at });
    at += spot[length] + gap;
  }
  return moves;
}
