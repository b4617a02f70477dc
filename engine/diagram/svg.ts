import { escapeMarkup } from "../../utils/escape-markup.ts";
import type { Flow, Note } from "../document/project.ts";
import { notesOf } from "../document/lookup.ts";
import { moveSteps } from "./move-steps.ts";
import type { Icon, ProjectContext } from "../kinds/kind.ts";
import { BRIEFING_LABEL, CARD, captionOf, type Card } from "./card.ts";
import { drawFlow, unplacedCards, type Diagram } from "./diagram.ts";
import { boundsOf, grow, type Box } from "./geometry.ts";
import { INK, KINDS, TONES } from "./inks.ts";
import { layOut } from "./layout.ts";
import type { Paint } from "./paint.ts";
import { placeUnplaced } from "./placement.ts";
import { DASHES, type Link, type FlowGeometry } from "./flow-geometry.ts";
import { pathOf } from "./route.ts";
import { clipText, wrapText } from "./text.ts";

const MARGIN = 40;

type Attributes = Record<string, string | number | undefined>;

function element(tag: string, attributes: Attributes, inner = ""): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${tag}${given.map(([name, value]) => ` ${name}="${escapeMarkup(String(value))}"`).join("")}>${inner}</${tag}>`;
}

function text(words: string, x: number, y: number, attributes: Attributes = {}): string {
  return element("text", { x, y, fill: INK.muted, ...attributes }, escapeMarkup(words));
}

function rectangle({ x, y, width, height }: Box, attributes: Attributes): string {
  return element("rect", { x, y, width, height, rx: 10, ...attributes });
}

function icon(parts: Icon, x: number, y: number, size: number, stroke: string): string {
  const transform = `translate(${x} ${y}) scale(${size / 24})`;
  const shapes = parts.map(([tag, attributes]) => element(tag, attributes)).join("");
  return element("g", { transform, fill: "none", stroke, "stroke-width": 2 }, shapes);
}

function cardBody(card: Card): string[] {
  const lines = card.summary.flatMap((part) => part.lines);
  const toolsTop = CARD.header + lines.length * CARD.line;
  return [
    ...lines.map((line, index) => text(line, CARD.padding, CARD.header + index * CARD.line + 12)),
    ...card.tools.flatMap((tool, index) => {
      const y = toolsTop + index * CARD.tool;
      return [
        icon(tool.icon ?? [], CARD.padding, y + 5, 12, INK.muted),
        text(clipText(tool.label, 200, CARD.fontSize), CARD.padding + 18, y + 15),
      ];
    }),
  ];
}

function cardRows(card: Card, paint: Paint | undefined): string[] {
  return card.rows.flatMap(({ exit, linked, y }) => {
    const tone = paint?.exits.get(card.id)?.get(exit.id);
    const colour = tone ? TONES[tone] : undefined;
    const label = linked === undefined && exit.unlinked ? `${exit.label}: ${exit.unlinked}` : exit.label;
    return [
      element("path", { d: `M1 ${y - CARD.row / 2}H${card.width - 1}`, stroke: INK.rule }),
      text(clipText(label, card.width - 2 * CARD.padding, CARD.fontSize), CARD.padding, y + 4, {
        fill: colour ?? INK.text,
        opacity: exit.never ? 0.5 : undefined,
      }),
      element("circle", {
        cx: card.width,
        cy: y,
        r: 4,
        fill: linked === undefined ? INK.card : (colour ?? INK.link),
        stroke: colour ?? INK.link,
      }),
    ];
  });
}

function cardSvg(card: Card, at: Box, geometry: FlowGeometry, paint: Paint | undefined): string {
  const tone = paint?.steps.get(card.id);
  const badge = paint?.badges?.get(card.id);
  const colour = KINDS[card.colour];
  const briefing = geometry.briefing.has(card.id);
  const parts = [
    element("title", {}, escapeMarkup(card.name)),
    rectangle(
      { ...at, x: 0, y: 0 },
      {
        fill: INK.card,
        stroke: tone ? TONES[tone] : briefing ? KINDS.violet : INK.border,
        "stroke-width": tone ? 2.5 : 1,
      },
    ),
    rectangle({ x: 10, y: 10, width: 28, height: 28 }, { rx: 7, fill: colour, opacity: 0.12 }),
    icon(card.icon, 16, 16, 16, colour),
    text(clipText(card.name, 182, 13), 46, 22, { fill: INK.text, "font-size": 13, "font-weight": 600 }),
    text(clipText(captionOf(card, briefing), 190, 11), 46, 37, { "font-size": 11 }),
    ...cardBody(card),
    ...cardRows(card, paint),
    badge ? text(badge, card.width, -6, { "text-anchor": "end", fill: tone ? TONES[tone] : INK.muted }) : "",
  ];
  return element("g", { transform: `translate(${at.x} ${at.y})`, "data-step": card.id }, parts.join(""));
}

function linkSvg(link: Link, geometry: FlowGeometry, paint: Paint | undefined): string {
  const tone = paint?.exits.get(link.step)?.get(link.exit);
  return element("path", {
    d: pathOf(geometry.routeOf(link)),
    fill: "none",
    stroke: tone ? TONES[tone] : link.style === "briefing" ? KINDS.violet : INK.link,
    "stroke-width": tone ? 2.5 : 1.5,
    "stroke-dasharray": DASHES[link.style]?.join(" "),
  });
}

function frameSvg(frame: Box): string {
  return (
    rectangle(frame, { rx: 16, fill: INK.briefing, stroke: KINDS.violet, "stroke-dasharray": "5 5" }) +
    text(BRIEFING_LABEL, frame.x + 22, frame.y + 24, { fill: KINDS.violet, "font-weight": 600 })
  );
}

function noteSvg(note: Note): string {
  const most = Math.max(1, Math.floor((note.height - 20) / 18));
  const lines = note.text
    .split("\n")
    .flatMap((line) => (line.trim() === "" ? [""] : wrapText(line, note.width - 24, 13, most)));
  const words = lines
    .slice(0, most)
    .map((line, index) =>
      text(line, note.x + 12, note.y + 25 + index * 18, { fill: INK.text, "font-size": 13 }),
    );
  return rectangle(note, { rx: 6, fill: INK.note, stroke: INK.noteBorder }) + words.join("");
}

function placedDiagram(ctx: ProjectContext, flow: Flow): Diagram {
  const diagram = drawFlow(ctx, flow);
  const missing = unplacedCards(diagram).length;
  if (missing === 0) return diagram;
  const places = missing === flow.steps.length ? layOut(ctx, flow) : placeUnplaced(diagram);
  return drawFlow(ctx, flow, { positions: moveSteps(ctx.project, places).layout.positions });
}

/** A whole flow as a self-contained SVG image, with no script, style sheet or outside reference. */
export function flowToSvg(ctx: ProjectContext, flow: Flow, paint?: Paint): string {
  const { cards, geometry } = placedDiagram(ctx, flow);
  const notes = notesOf(ctx.project, flow.id);
  const routes = geometry.links.map((link) => geometry.routeOf(link).bounds);
  const page = grow(boundsOf([geometry.bounds, ...geometry.briefingFrames, ...notes, ...routes]), MARGIN);
  const parts = [
    rectangle(page, { rx: 0, fill: INK.page }),
    ...geometry.briefingFrames.map(frameSvg),
    ...notes.map(noteSvg),
    ...geometry.links.map((link) => linkSvg(link, geometry, paint)),
    ...geometry.spots.all.map((spot) => cardSvg(cards.get(spot.id) as Card, spot, geometry, paint)),
  ];
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      width: Math.ceil(page.width),
      height: Math.ceil(page.height),
      viewBox: `${page.x} ${page.y} ${page.width} ${page.height}`,
      role: "img",
      "aria-label": `Diagram of ${flow.name || ctx.project.name || "the flow"}`,
      "font-family": "Inter, system-ui, Helvetica, Arial, sans-serif",
      "font-size": CARD.fontSize,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    },
    parts.join(""),
  );
}
