import type { Diagram } from "./diagram.ts";
import type { Size } from "./geometry.ts";

/** All that a layout needs to know of one card, as plain data that can be sent to a worker. */
export interface LayoutCard extends Size {
  id: string;
  /** The steps that its exits lead to, from the top row down. */
  next: string[];
}

/** The cards of a flow, with the start first. */
export function layoutGraph(diagram: Diagram): LayoutCard[] {
  return [...diagram.cards.values()]
    .sort((a, b) => Number(b.isStart) - Number(a.isStart))
    .map(({ id, width, height, rows }) => ({
      id,
      width,
      height,
      next: rows
        .map(({ linked, exit }) => linked ?? exit.leadsTo ?? "")
        .filter((target) => diagram.cards.has(target)),
    }));
}
