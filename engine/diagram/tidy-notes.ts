import { groupBy } from "../../utils/group-by.ts";
import type { Note, Position } from "../document/project.ts";
import type { Diagram } from "./diagram.ts";
import type { Box } from "./geometry.ts";
import type { LayoutCard } from "./layout-graph.ts";

// A note is about the card nearest to it, so tidying up keeps it above that card.

const GAP = 32;

export type NotesByCard = ReadonlyMap<string, readonly Note[]>;

function gapBetween(a: Box, b: Box): number {
  const across = Math.max(0, a.x - b.x - b.width, b.x - a.x - a.width);
  return Math.hypot(across, Math.max(0, a.y - b.y - b.height, b.y - a.y - a.height));
}

export function notesByCard({ geometry }: Diagram, notes: readonly Note[]): NotesByCard {
  const spots = geometry.spots.all;
  const nearestCard = (note: Note): string => {
    // Biased downwards, so that a tidied note stays with the card below it.
    const reach = { ...note, y: note.y + GAP };
    return spots.reduce((a, b) => (gapBetween(reach, b) < gapBetween(reach, a) ? b : a)).id;
  };
  return groupBy(spots.length > 0 ? notes.toSorted((a, b) => a.y - b.y) : [], nearestCard);
}

/** Cards enlarged to hold their notes too. */
export function withRoomForNotes(cards: readonly LayoutCard[], notes: NotesByCard): LayoutCard[] {
  return cards.map((card) =>
    (notes.get(card.id) ?? []).reduce(
      (grown, note) => ({
        ...grown,
        width: Math.max(grown.width, note.width),
        height: grown.height + note.height + GAP,
      }),
      card,
    ),
  );
}

/** Splits the space of each enlarged card between its notes and the card itself. */
export function shareRoom(
  places: ReadonlyMap<string, Position>,
  notes: NotesByCard,
): { steps: Map<string, Position>; notes: Map<string, Position> } {
  const shared = { steps: new Map<string, Position>(), notes: new Map<string, Position>() };
  for (const [id, { x, y: top }] of places) {
    let y = top;
    for (const note of notes.get(id) ?? []) {
      shared.notes.set(note.id, { x, y });
      y += note.height + GAP;
    }
    shared.steps.set(id, { x, y });
  }
  return shared;
}
