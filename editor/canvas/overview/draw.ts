import { CARD } from "../../../engine/diagram/card.ts";
import type { Diagram } from "../../../engine/diagram/diagram.ts";
import type { Box } from "../../../engine/diagram/geometry.ts";
import type { Link, Spot } from "../../../engine/diagram/flow-geometry.ts";
import { wrapText } from "../../../engine/diagram/text.ts";
import { clamp } from "../../../utils/loose-json.ts";
import type { CanvasPaint } from "../../state/view.ts";

/** With more links than this in view, they are drawn as straight lines instead of being routed. */
const MOST_ROUTED = 400;
/** From this zoom up, a card has room for its name. */
export const NAMES_FROM = 0.17;
const NAME_PIXELS = 10.5;

export function linksWorthRouting(links: readonly Link[]): boolean {
  return links.length <= MOST_ROUTED;
}

/** A 2D canvas whose coordinates are the flow's, and whose colours are the theme's. */
export interface Pen {
  context: CanvasRenderingContext2D;
  zoom: number;
  colour(token: string): string;
}

/** Sizes and clears a canvas so that it shows `area` at `zoom`. */
export function penFor(canvas: HTMLCanvasElement, area: Box, zoom: number): Pen | undefined {
  const scale = zoom * Math.min(2, devicePixelRatio);
  const [width, height] = [Math.round(area.width * scale), Math.round(area.height * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) return undefined;
  context.reset();
  context.setTransform(scale, 0, 0, scale, -area.x * scale, -area.y * scale);
  const style = getComputedStyle(document.documentElement);
  const colours = new Map<string, string>();
  const colour = (token: string): string => {
    if (!colours.has(token)) colours.set(token, style.getPropertyValue(`--${token}`));
    return colours.get(token) ?? "";
  };
  return { context, zoom, colour };
}

/** Sets the colour and the width on screen of the strokes that follow. */
export function setStroke({ context, zoom, colour }: Pen, token: string, pixels: number): void {
  context.strokeStyle = colour(token);
  context.lineWidth = pixels / zoom;
}

export function outline({ context }: Pen, boxes: Iterable<Box>): void {
  for (const { x, y, width, height } of boxes) {
    context.beginPath();
    context.roundRect(x, y, width, height, 12);
    context.stroke();
  }
}

function drawNamedCard({ context, zoom, colour }: Pen, spot: Spot, name: string, ink: string): void {
  context.beginPath();
  context.roundRect(spot.x, spot.y, spot.width, spot.height, 12);
  context.fill();
  context.strokeStyle = colour(ink);
  context.stroke();
  const size = NAME_PIXELS / zoom;
  const most = clamp(Math.floor((spot.height - CARD.padding) / (size * 1.2)), 1, 3);
  // Lines may overrun slightly: `fillText` condenses them, which reads better than a broken word.
  const lines = wrapText(name, spot.width * 1.2, size, most);
  context.fillStyle = colour("text");
  for (const [index, line] of lines.entries()) {
    const y = spot.y + spot.height / 2 + (index - (lines.length - 1) / 2) * size * 1.2;
    context.fillText(line, spot.x + spot.width / 2, y, spot.width - CARD.padding);
  }
}

/** Draws cards in their kinds' colours. With paint, painted cards take its tones and the rest turn grey. */
export function drawCards(
  pen: Pen,
  { cards }: Diagram,
  spots: readonly Spot[],
  paint: CanvasPaint | null,
  named = pen.zoom >= NAMES_FROM,
): void {
  const { context, zoom, colour } = pen;
  const painted = paint !== null && paint.steps.size > 0;
  context.font = `500 ${NAME_PIXELS / zoom}px ${colour("font")}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  let filling = "";
  for (const spot of spots) {
    const card = cards.get(spot.id);
    if (!card) continue;
    const tone = paint?.steps.get(spot.id);
    const ink = tone ? `tone-${tone}` : painted ? "border-strong" : `kind-${card.colour}`;
    if (named) {
      context.fillStyle = colour(painted ? "surface" : `${ink}-soft`);
      context.lineWidth = (tone ? 3 : 1) / zoom;
      drawNamedCard(pen, spot, card.name, ink);
    } else {
      if (ink !== filling) context.fillStyle = colour((filling = ink));
      const least = (tone ? 3 : 1) / zoom;
      context.fillRect(spot.x, spot.y, Math.max(spot.width, least), Math.max(spot.height, least));
    }
  }
}
