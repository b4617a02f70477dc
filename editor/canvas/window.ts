import { Position as Side } from "@xyflow/react";
import { useMemo } from "react";
import { CARD } from "../../engine/diagram/card.ts";
import type { Diagram } from "../../engine/diagram/diagram.ts";
import type { Drawn } from "../../engine/diagram/drawn-cards.ts";
import { grow, type Box } from "../../engine/diagram/geometry.ts";
import { Grid } from "../../engine/diagram/grid.ts";
import type { Link, Spot } from "../../engine/diagram/plan.ts";
import { pathOf, type Route } from "../../engine/diagram/route.ts";
import { Router } from "../../engine/diagram/router.ts";
import type { Position } from "../../engine/document/project.ts";
import { isOverview } from "./camera.ts";
import type { CardNode } from "./cards/StepCard.tsx";
import type { LinkEdge } from "./links/LinkLine.tsx";
import { useCanvas, type Drag } from "./state.ts";

// React Flow is handed only what lies in the drawn area. Sizes and handles are declared, so links show
// with their cards, without waiting to be measured.

export interface Windowed {
  nodes: CardNode[];
  edges: LinkEdge[];
  passing: Link[];
}

/** Of a card with more links than this, the rest catch up when it is let go. */
export const MOST_PULLED = 150;
const NO_LINKS: Link[] = [];
const NOTHING: Windowed = { nodes: [], edges: [], passing: NO_LINKS };

export function dragged<T extends Position>(point: T, id: string, drag: Drag | null): T {
  return drag?.steps.has(id) ? { ...point, x: point.x + drag.by.x, y: point.y + drag.by.y } : point;
}

export function isDragged(link: Link, steps: ReadonlySet<string> | undefined): boolean {
  return steps !== undefined && (steps.has(link.step) || steps.has(link.target));
}

/** While its ends move, a link goes around those two cards only. */
export function routeNow({ plan, cards }: Diagram, link: Link, drag: Drag | null): Route {
  if (!isDragged(link, drag?.steps)) return plan.routeOf(link);
  const ends = [link.step, link.target].map((id) => dragged(cards.get(id)?.spot as Spot, id, drag));
  const moved = {
    ...link,
    from: dragged(link.from, link.step, drag),
    to: dragged(link.to, link.target, drag),
  };
  return new Router(new Grid<Box>(ends)).route(moved);
}

/** The cards that the drag has brought into an area. */
export function draggedInto({ plan }: Diagram, area: Box, drag: Drag): Spot[] {
  const origin = { ...area, x: area.x - drag.by.x, y: area.y - drag.by.y };
  return plan.spots.within(origin).filter(({ id }) => drag.steps.has(id));
}

function nodeOf({ card }: Drawn, { x, y }: Position, inBriefing: boolean): CardNode {
  const { id, width, height } = card;
  return {
    id,
    type: "card",
    data: { card, inBriefing },
    position: { x, y },
    width,
    height,
    measured: { width, height },
    handles: [
      { type: "target", position: Side.Left, x: 0, y: CARD.header / 2 },
      { type: "source", position: Side.Right, x: width, y: CARD.header / 2 },
    ],
    domAttributes: { "aria-roledescription": undefined },
  };
}

function edgeOf({ cards }: Diagram, link: Link, path: string, shown: ReadonlySet<string>): LinkEdge {
  const [source, target] = [cards.get(link.step)?.card, cards.get(link.target)?.card];
  const exit = source?.rows.find((row) => row.exit.id === link.exit)?.exit;
  return {
    id: `${link.step} ${link.exit}`,
    type: "link",
    // React Flow needs both ends among its nodes. The path is ours, so the near end can stand in for a far one.
    source: shown.has(link.step) ? link.step : link.target,
    target: shown.has(link.target) ? link.target : link.step,
    data: { link, path },
    ariaLabel: `Link from ${source?.name}, ${exit?.label}, to ${target?.name}`,
    domAttributes: { "aria-roledescription": undefined },
  };
}

/** Hands back the last list's items wherever they are alike, and that list itself if all are. */
function reusing<T extends { id: string }>(before: T[], now: T[], alike: (a: T, b: T) => boolean): T[] {
  const old = new Map(before.map((item) => [item.id, item]));
  const items = now.map((item) => {
    const twin = old.get(item.id);
    return twin && alike(twin, item) ? twin : item;
  });
  return items.length === before.length && items.every((item, index) => item === before[index])
    ? before
    : items;
}

function sameNode(a: CardNode, b: CardNode): boolean {
  return (
    a.data.card === b.data.card &&
    a.data.inBriefing === b.data.inBriefing &&
    a.position.x === b.position.x &&
    a.position.y === b.position.y
  );
}

function sameEdge(a: LinkEdge, b: LinkEdge): boolean {
  return (
    a.data?.path === b.data?.path &&
    a.data?.link.style === b.data?.link.style &&
    a.data?.link.target === b.data?.link.target &&
    a.source === b.source &&
    a.target === b.target &&
    a.ariaLabel === b.ariaLabel
  );
}

let lastHanded = NOTHING;

/** React Flow redraws whatever is a new object, so what has not changed is handed over as it was last time. */
function steady({ nodes, edges, passing }: Windowed): Windowed {
  lastHanded = {
    nodes: reusing(lastHanded.nodes, nodes, sameNode),
    edges: reusing(lastHanded.edges, edges, sameEdge),
    passing,
  };
  return lastHanded;
}

export function useWindowed(diagram: Diagram): Windowed {
  const { area, zoom } = useCanvas((canvas) => canvas.drawn);
  const drag = useCanvas((canvas) => canvas.drag);
  const { plan, cards } = diagram;
  const overview = isOverview(zoom);
  const moving = drag?.steps;

  const still = useMemo(() => {
    if (overview) return undefined;
    const shown = plan.spots.within(area).filter(({ id }) => !moving?.has(id));
    const ids = new Set(shown.map(({ id }) => id));
    const across = plan.linksAcross(area).filter((link) => !isDragged(link, moving));
    const passing = across.filter((link) => !ids.has(link.step));
    return {
      shown,
      links: across.filter((link) => ids.has(link.step)),
      paths: new Map<Link, string>(),
      passing: passing.length > 0 ? passing : NO_LINKS,
      pulled: moving ? plan.links.filter((link) => isDragged(link, moving)) : NO_LINKS,
    };
  }, [plan, area, overview, moving]);

  if (!still) return steady(NOTHING);
  const shown = new Set(
    [...still.shown, ...(drag ? draggedInto(diagram, area, drag) : [])].map(({ id }) => id),
  );
  const pulled = still.pulled.filter((link) => shown.has(link.step) || shown.has(link.target));
  const links = [...still.links, ...pulled.slice(0, MOST_PULLED)];
  // A steady order keeps elements, and so the keyboard's focus, in place as the area moves.
  const nodes = [...shown].sort().map((id) => {
    const drawn = cards.get(id) as Drawn;
    return nodeOf(drawn, dragged(drawn.spot as Spot, id, drag), plan.briefing.has(id));
  });
  const clip = grow(area, 20);
  const pathNow = (link: Link): string => {
    const path = still.paths.get(link) ?? pathOf(routeNow(diagram, link, drag), clip);
    if (!isDragged(link, moving)) still.paths.set(link, path);
    return path;
  };
  const edges = links
    .map((link) => edgeOf(diagram, link, pathNow(link), shown))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  return steady({ nodes, edges, passing: still.passing });
}
