import { own } from "../../utils/json.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import type { Position, Project } from "../document/project.ts";
import { CARD } from "./card.ts";
import { boundsOf, grow, type Box } from "./geometry.ts";
import { Grid } from "./grid.ts";
import type { LinkStyle, Outline } from "./outline.ts";
import { crosses, distanceTo, type Route } from "./route.ts";
import { ENTRY_LANES, Router, type Ends } from "./router.ts";

export type Positions = Project["layout"]["positions"];

/** The bounding box of a step's card. */
export interface Spot extends Box {
  id: string;
}

export interface Link extends Ends {
  step: string;
  exit: string;
  target: string;
  style: LinkStyle;
}

export const DASHES: Partial<Record<LinkStyle, number[]>> = { implied: [6, 5], never: [1, 5] };

const LANES = 5;
const BRIEFING_MARGIN = 22;
/** Room for the title of a briefing's frame. */
const BRIEFING_TITLE = 22;

export function entryOf(card: Position): Position {
  return { x: card.x, y: card.y + CARD.header / 2 };
}

/** Links into one card share a lane, so they merge before they reach it. Its neighbours get other lanes. */
function laneOf({ x, y }: Spot): number {
  return Math.abs(Math.round(x / 350) + Math.round(y / 200)) % ENTRY_LANES;
}

function linksFrom({ id, ports }: Outline, spots: ReadonlyMap<string, Spot>): Link[] {
  const source = spots.get(id);
  return ports.flatMap(({ exit, y, target: targetId = "", style }, index) => {
    const target = spots.get(targetId);
    if (!source || !target) return [];
    const from = { x: source.x + source.width, y: source.y + y };
    // Of links that turn the same way, the one that starts further along turns first, so they do not cross.
    const fromLane = (target.y > from.y ? ports.length - 1 - index : index) % LANES;
    return {
      step: id,
      exit,
      target: target.id,
      style,
      from,
      to: entryOf(target),
      fromLane,
      toLane: laneOf(target),
    };
  });
}

/** A frame around each group of linked briefing steps, unless another step lies inside it. */
function framesAround(briefing: ReadonlySet<string>, spots: Grid<Spot>, links: readonly Link[]): Box[] {
  const groups = new Map(spots.all.filter(({ id }) => briefing.has(id)).map((spot) => [spot.id, [spot]]));
  for (const link of links) {
    const [group, joined] = [groups.get(link.step), groups.get(link.target)];
    if (!group || !joined || group === joined) continue;
    group.push(...joined);
    for (const spot of joined) groups.set(spot.id, group);
  }
  return [...new Set(groups.values())]
    .map((group) => grow(boundsOf(group), BRIEFING_MARGIN))
    .map((box) => ({ ...box, y: box.y - BRIEFING_TITLE, height: box.height + BRIEFING_TITLE }))
    .filter((frame) => spots.within(frame).every(({ id }) => briefing.has(id)));
}

/** Where a flow's cards and links lie. Links are routed lazily, so only those in view cost anything. */
export class FlowGeometry {
  readonly spots: Grid<Spot>;
  readonly bounds: Box;
  readonly links: Link[];
  /** The steps of transfer agents' private conversations. */
  readonly briefing: ReadonlySet<string>;
  readonly briefingFrames: Box[];
  readonly #spotsById = new Map<string, Spot>();
  readonly #router: Router;
  readonly #routes = new WeakCache<Link, Route>();

  constructor(outlines: readonly Outline[], positions: Positions, briefing: ReadonlySet<string>) {
    for (const { id, width, height } of outlines) {
      const position = own(positions, id);
      if (position) this.#spotsById.set(id, { id, x: position.x, y: position.y, width, height });
    }
    this.spots = new Grid(this.#spotsById.values());
    this.bounds = boundsOf(this.spots.all);
    this.links = outlines.flatMap((outline) => linksFrom(outline, this.#spotsById));
    this.briefing = briefing;
    this.briefingFrames = framesAround(briefing, this.spots, this.links);
    this.#router = new Router(this.spots);
  }

  /** Undefined for a step that has no position yet. */
  spotOf(id: string | undefined): Spot | undefined {
    return this.#spotsById.get(id ?? "");
  }

  routeOf(link: Link): Route {
    return this.#routes.get(link, () => this.#router.route(link));
  }

  /** Links that may cross an area, found without routing any. */
  linksNear(area: Box): Link[] {
    return this.links.filter((link) => this.#router.mayCross(link, area));
  }

  /** Every link that crosses an area, wherever its ends are. */
  linksAcross(area: Box): Link[] {
    return this.linksNear(area).filter((link) => crosses(this.routeOf(link), area));
  }

  findLink(step: string, exit: string): Link | undefined {
    return this.links.find((link) => link.step === step && link.exit === exit);
  }

  linkAt(point: Position, within: number): Link | undefined {
    let nearest: Link | undefined;
    let least = within;
    for (const link of this.linksAcross(grow({ ...point, width: 0, height: 0 }, within))) {
      const distance = distanceTo(this.routeOf(link), point);
      if (distance <= least) [nearest, least] = [link, distance];
    }
    return nearest;
  }

  spotAt(point: Position, within = 0): Spot | undefined {
    return this.spots.within(grow({ ...point, width: 0, height: 0 }, within)).at(-1);
  }
}
