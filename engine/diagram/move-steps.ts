import { findStep } from "../document/lookup.ts";
import type { Position, Project } from "../document/project.ts";

/** Puts cards at whole-pixel positions. Only `layout` changes, so nothing is rechecked. */
export function moveSteps(project: Project, moves: ReadonlyMap<string, Position>): Project {
  let positions: Project["layout"]["positions"] | undefined;
  for (const [id, position] of moves) {
    if (!findStep(project, id)) continue;
    const before = project.layout.positions[id];
    // Adding zero turns -0, which JSON cannot round-trip, into 0.
    const x = Math.round(position.x) + 0;
    const y = Math.round(position.y) + 0;
    if (before?.x === x && before.y === y) continue;
    positions ??= { ...project.layout.positions };
    positions[id] = { ...before, x, y };
  }
  return positions ? { ...project, layout: { ...project.layout, positions } } : project;
}
