import { own } from "../../utils/json.ts";
import type { Channel, Step } from "../document/project.ts";
import { kindOf, stepName } from "../kinds/catalog.ts";
import { conditionWords, exitsOf } from "../kinds/exits.ts";
import type { Colour, Exit, Icon, ProjectContext } from "../kinds/kind.ts";
import { channelMark } from "../kinds/offered-tools.ts";
import { attachedTools, boundaryOf, channelOf, subflowOf, summaryOf } from "../kinds/traits.ts";
import type { Size } from "./geometry.ts";
import { wrapText } from "./text.ts";

/** Card metrics in pixels at full zoom, shared by the editor and the SVG picture. */
export const CARD = {
  width: 248,
  header: 48,
  padding: 12,
  fontSize: 12,
  line: 17,
  /** Below the summary and the tools. */
  gap: 9,
  tool: 20,
  row: 28,
  /** The row that expands the collapsed exits. */
  more: 22,
  foot: 4,
} as const;

/** Markdown headings and bold markers, which are common in prompts and are noise on a card. */
const MARKDOWN_MARKS = /^# |(?<!\S)#{2,6} (?=\p{L})|\*\*(?=\p{L})|(?<=[\p{L}:.])\*\*/gu;

const MOST = { linesEach: 3, lines: 6, tools: 4 } as const;

export interface Row {
  exit: Exit;
  /** The id of the step that the exit is linked to. */
  linked: string | undefined;
  /** From the top of the card to the middle of the row. */
  y: number;
}

/** What a step's card shows, and how large that makes it. */
export interface Card extends Size {
  id: string;
  name: string;
  kindLabel: string;
  icon: Icon;
  colour: Colour;
  summary: { text: string; lines: string[] }[];
  tools: { label: string; icon?: Icon }[];
  /** Of the summary and the tools, with the gap below them. */
  bodyHeight: number;
  rows: Row[];
  /** The number of collapsible exits. They have rows only while the card is expanded. */
  collapsible: number;
  expanded: boolean;
  /** The condition on which the call comes here from any step. */
  anywhere: string | undefined;
  channel: Channel | undefined;
  isStart: boolean;
  subflow: string | undefined;
}

export const BRIEFING_LABEL = "Private briefing · the caller is on hold";

/** The small line under a card's name: its kind, unless that is its name, and where and when it applies. */
export function captionOf(card: Card, inBriefing: boolean): string {
  const marks = [
    card.name === card.kindLabel ? undefined : card.kindLabel,
    card.anywhere === undefined ? undefined : "From anywhere",
    inBriefing ? "In private" : card.channel && channelMark(card.channel),
  ];
  return marks.filter(Boolean).join(" · ");
}

function wrapSummary(texts: readonly string[]): Card["summary"] {
  let left: number = MOST.lines;
  return texts.flatMap((text) => {
    if (left <= 0) return [];
    const lines = wrapText(
      text,
      CARD.width - 2 * CARD.padding,
      CARD.fontSize,
      Math.min(left, MOST.linesEach),
    );
    left -= lines.length;
    return lines.length > 0 ? [{ text, lines }] : [];
  });
}

function toolsOf(ctx: ProjectContext, step: Step): Card["tools"] {
  const tools = attachedTools(ctx, step).map(({ kind, tool, attachment }) => {
    const picked = tool
      .presets?.(ctx)
      .find((preset) =>
        Object.entries(preset.config).every(([key, value]) => own(attachment.config, key) === value),
      );
    return { label: picked?.label ?? tool.label ?? kind.label, icon: picked?.like.icon ?? kind.icon };
  });
  if (tools.length <= MOST.tools) return tools;
  return [...tools.slice(0, MOST.tools - 1), { label: `${tools.length - MOST.tools + 1} more tools` }];
}

export function cardOf(ctx: ProjectContext, step: Step, expanded = false): Card {
  const kind = kindOf(ctx.catalog, step);
  const summary = wrapSummary(summaryOf(ctx, step).map((text) => text.replace(MARKDOWN_MARKS, "")));
  const tools = toolsOf(ctx, step);
  const lines = summary.reduce((count, part) => count + part.lines.length, 0);
  const body = lines * CARD.line + tools.length * CARD.tool;
  const top = CARD.header + (body > 0 ? body + CARD.gap : 0);

  const exits = exitsOf(ctx, step);
  const collapses = (exit: Exit): boolean => Boolean(exit.collapsible) && !Object.hasOwn(step.links, exit.id);
  const collapsible = exits.filter(collapses).length;
  const rows = exits
    .filter((exit) => expanded || !collapses(exit))
    .map((exit, index) => ({ exit, linked: own(step.links, exit.id), y: top + (index + 0.5) * CARD.row }));

  return {
    id: step.id,
    name: stepName(ctx.catalog, step),
    kindLabel: kind.label,
    icon: kind.icon,
    colour: kind.colour,
    summary,
    tools,
    bodyHeight: top - CARD.header,
    rows,
    collapsible,
    expanded,
    anywhere: step.anywhere && conditionWords(step.anywhere),
    channel: channelOf(ctx, step),
    isStart: boundaryOf(ctx, step) === "start",
    subflow: subflowOf(ctx, step)?.id,
    width: CARD.width,
    height: top + rows.length * CARD.row + (collapsible > 0 ? CARD.more : rows.length > 0 ? CARD.foot : 0),
  };
}
