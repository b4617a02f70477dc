import { WeakCache } from "../../utils/weak-cache.ts";
import type { Card, Row } from "./card.ts";
import type { Size } from "./geometry.ts";

/** `implied` follows a setting, not a stored link; `never` cannot be taken; `briefing` starts a private conversation. */
export type LinkStyle = "plain" | "implied" | "never" | "briefing";

/** A card without its text: its size and where its links leave. Most keystrokes leave it equal. */
export interface Outline extends Size {
  id: string;
  /** One per exit row. */
  ports: { exit: string; y: number; target: string | undefined; style: LinkStyle }[];
}

function styleOf({ exit, linked }: Row): LinkStyle {
  if (exit.never) return "never";
  if (linked === undefined) return "implied";
  return exit.type === "briefing" ? "briefing" : "plain";
}

function traceCard({ id, width, height, rows }: Card): Outline {
  const ports = rows.map((row) => {
    const { exit, linked, y } = row;
    const target = exit.type === "back" ? undefined : (linked ?? exit.leadsTo);
    return { exit: exit.id, y, target, style: styleOf(row) };
  });
  return { id, width, height, ports };
}

const outlines = new WeakCache<Card, Outline>();

export function outlineOf(card: Card): Outline {
  return outlines.get(card, traceCard);
}
