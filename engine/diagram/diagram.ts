import { memoizeLast } from "../../utils/weak-cache.ts";
import type { Flow } from "../document/project.ts";
import { briefingSteps } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import type { Card } from "./card.ts";
import { cardsOf } from "./flow-cards.ts";
import { FlowGeometry, type Positions, type Spot } from "./flow-geometry.ts";
import { outlineOf, type Outline } from "./outline.ts";

/** A flow as it is drawn, independent of any browser or framework. */
export interface Diagram {
  flow: Flow;
  /** By step id, in the order of the flow's steps. */
  cards: ReadonlyMap<string, Card>;
  /** Keeps its identity, and so its routes, until a card or a link moves. */
  geometry: FlowGeometry;
}

interface DrawOptions {
  /** Overrides the project's own. */
  positions?: Positions;
  /** Steps whose collapsed exits are shown. */
  expanded?: ReadonlySet<string>;
}

const geometryOf = memoizeLast(
  (outlines: Outline[], positions: Positions, briefing: string[]) =>
    new FlowGeometry(outlines, positions, new Set(briefing)),
);

export function drawFlow(ctx: ProjectContext, flow: Flow, options: DrawOptions = {}): Diagram {
  const { positions = ctx.project.layout.positions, expanded } = options;
  const cards = cardsOf(ctx, flow, expanded);
  return {
    flow,
    cards: new Map(cards.map((card) => [card.id, card])),
    geometry: geometryOf(cards.map(outlineOf), positions, [...briefingSteps(ctx)]),
  };
}

export function startCard({ cards }: Diagram): Card | undefined {
  return [...cards.values()].find(({ isStart }) => isStart);
}

export function unplacedCards({ cards, geometry }: Diagram): Card[] {
  if (geometry.spots.all.length === cards.size) return [];
  return [...cards.values()].filter(({ id }) => !geometry.spotOf(id));
}

export function spotsOf({ geometry }: Diagram, ids: Iterable<string>): Spot[] {
  return [...ids].flatMap((id) => geometry.spotOf(id) ?? []);
}
