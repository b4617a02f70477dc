import { Position as Side } from "@xyflow/react";
import { useMemo } from "react";
import { CARD, type Card } from "../../engine/diagram/card.ts";
import type { Diagram } from "../../engine/diagram/diagram.ts";
import { grow, type Box } from "../../engine/diagram/geometry.ts";
import { Grid } from "../../engine/diagram/grid.ts";
import type { Link, Spot } from "../../engine/diagram/flow-geometry.ts";
import { pathOf, type Route } from "../../engine/diagram/route.ts";
import { Router } from "../../engine/diagram/router.ts";
import type { Position } from "../../engine/document/project.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import { isOverview } from "./camera.ts";
import type { CardNode } from "./cards/StepCard.tsx";
import type { LinkEdge } from "./links/LinkLine.tsx";
import { useCanvas, type Drag } from "./state.ts";

// React Flow receives only what lies in the rendered area. Sizes and handles are declared, so links render with their
// cards instead of waiting for measurement.

export interface Windowed {
  nodes: CardNode[];
  edges: LinkEdge[];
  passing: Link[];
}

/** The maximum number of links rerouted during a drag. The rest update on drop. */
export const MOST_PULLED = 150;
const NOTHING: Windowed = { nodes: [], edges: [], passing: [] };

export function dragged<T extends Position>(point: T, id: string, drag: Drag | null): T {
  return drag?.steps.has(id) ? { ...point, x: point.x + drag.by.x, y: point.y + drag.by.y } : point;
}

export function isDragged(link: Link, steps: ReadonlySet<string> | undefined): boolean {
  return steps !== undefined && (steps.has(link.step) || steps.has(link.target));
}

/** During a drag, a link is routed around its own two cards only. */
export function routeNow({ geometry }: Diagram, link: Link, drag: Drag | null): Route {
  if (!isDragged(link, drag?.steps)) return geometry.routeOf(link);
  const ends = [link.step, link.target].map((id) => dragged(geometry.spotOf(id) as Spot, id, drag));
  const moved = {
    ...link,
    from: dragged(link.from, link.step, drag),
    to: dragged(link.to, link.target, drag),
  };
  return new Router(new Grid<Box>(ends)).route(moved);
}

/** The cards that the drag has brought into an area. */
export function draggedInto({ geometry }: Diagram, area: Box, drag: Drag): Spot[] {
  const origin = { ...area, x: area.x - drag.by.x, y: area.y - drag.by.y };
  return geometry.spots.within(origin).filter(({ id }) => drag.steps.has(id));
}

function nodeOf(card: Card, { x, y }: Position, inBriefing: boolean): CardNode {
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

function edgeOf(link: Link, path: string, ends: Pick<LinkEdge, "source" | "target" | "ariaLabel">): LinkEdge {
  return {
    ...ends,
    id: `${link.step} ${link.exit}`,
    type: "link",
    data: { link, path },
    domAttributes: { "aria-roledescription": undefined },
  };
}

function labelOf({ cards }: Diagram, link: Link): string {
  const source = cards.get(link.step);
  const exit = source?.rows.find((row) => row.exit.id === link.exit)?.exit;
  return `Link from ${source?.name}, ${exit?.label}, to ${cards.get(link.target)?.name}`;
}

// React Flow re-renders every node or edge whose identity changes.
const nodesByCard = new WeakCache<Card, CardNode>();
const edgesByLink = new WeakCache<Link, LinkEdge>();

export function useWindowed(diagram: Diagram): Windowed {
  const { area, zoom } = useCanvas((canvas) => canvas.drawn);
  const drag = useCanvas((canvas) => canvas.drag);
  const { geometry, cards } = diagram;
  const overview = isOverview(zoom);
  const moving = drag?.steps;

  const still = useMemo(() => {
    if (overview) return undefined;
    const shown = geometry.spots.within(area).filter(({ id }) => !moving?.has(id));
    const ids = new Set(shown.map(({ id }) => id));
    const across = geometry.linksAcross(area).filter((link) => !isDragged(link, moving));
    const passing = across.filter((link) => !ids.has(link.step));
    return {
      shown,
      links: across.filter((link) => ids.has(link.step)),
      passing,
      pulled: moving ? geometry.links.filter((link) => isDragged(link, moving)) : [],
    };
  }, [geometry, area, overview, moving]);

  if (!still) return NOTHING;
  const shown = new Set(
    [...still.shown, ...(drag ? draggedInto(diagram, area, drag) : [])].map(({ id }) => id),
  );
  const pulled = still.pulled.filter((link) => shown.has(link.step) || shown.has(link.target));
  const links = [...still.links, ...pulled.slice(0, MOST_PULLED)];
  // A stable order keeps DOM elements, and so focus, in place as the area moves.
  const nodes = [...shown].sort().map((id) => {
    const position = dragged(geometry.spotOf(id) as Spot, id, drag);
    return nodesByCard.get(cards.get(id) as Card, nodeOf, position, geometry.briefing.has(id));
  });
  const edges = links
    .map((link) =>
      edgesByLink.get(link, edgeOf, pathOf(routeNow(diagram, link, drag), grow(area, 20)), {
        // React Flow needs both ends among its nodes. We draw the path, so the visible end can stand in for the other.
        source: shown.has(link.step) ? link.step : link.target,
        target: shown.has(link.target) ? link.target : link.step,
        ariaLabel: labelOf(diagram, link),
      }),
    )
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  return { nodes, edges, passing: still.passing };
}
