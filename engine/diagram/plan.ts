import type { Position } from "../document/project.ts";
import { CARD } from "./card.ts";
import type { DrawnCards } from "./drawn-cards.ts";
import { boundsOf, grow, type Box } from "./geometry.ts";
import { Grid } from "./grid.ts";
import { crosses, distanceTo, type Route } from "./route.ts";
import { ENTRY_LANES, Router, type Ends } from "./router.ts";

/** The place of a step's card. */
export interface Spot extends Box {
  id: string;
}

export interface Link extends Ends {
  step: string;
  exit: string;
  target: string;
  /** `implied` follows a setting and not a link; `never` is not taken; `briefing` starts a private conversation. */
  style: "plain" | "implied" | "never" | "briefing";
}

export const DASHES: Partial<Record<Link["style"], number[]>> = { implied: [6, 5], never: [1, 5] };

const LANES = 5;
const BRIEFING_MARGIN = 22;
/** Room for the title of a briefing's frame. */
const BRIEFING_TITLE = 22;

export function entryOf(card: Position): Position {
  return { x: card.x, y: card.y + CARD.header / 2 };
}

/** Where a flow's cards and links lie. Links are routed when first asked for, so only those in view cost anything. */
export class Plan {
  readonly spots: Grid<Spot>;
  readonly bounds: Box;
  readonly links: Link[] = [];
  /** The steps of transfer agents' private conversations. */
  readonly briefing: ReadonlySet<string>;
  readonly router: Router;
  readonly #routes = new Map<Link, Route>();

  #frames: Box[] | undefined;

  constructor(cards: DrawnCards, briefing: ReadonlySet<string>) {
    this.briefing = briefing;
    this.spots = new Grid();
    for (const { card, spot } of cards.values()) {
      if (!spot) continue;
      this.spots.add(spot);
      for (const [index, { exit, linked, y }] of card.rows.entries()) {
        const target = exit.type === "back" ? undefined : cards.get(linked ?? exit.leadsTo ?? "")?.spot;
        if (!target) continue;
        const implied = linked === undefined ? "implied" : exit.type === "briefing" ? "briefing" : "plain";
        // Of links that turn the same way, the one that starts further along turns first, so they do not cross.
        const fromLane = (target.y > spot.y + y ? card.rows.length - 1 - index : index) % LANES;
        this.links.push({
          step: card.id,
          exit: exit.id,
          target: target.id,
          style: exit.never ? "never" : implied,
          from: { x: spot.x + spot.width, y: spot.y + y },
          to: entryOf(target),
          fromLane,
          toLane: laneOf(target),
        });
      }
    }
    this.bounds = boundsOf(this.spots.all);
    this.router = new Router(this.spots);
  }

  routeOf(link: Link): Route {
    let route = this.#routes.get(link);
    if (!route) this.#routes.set(link, (route = this.router.route(link)));
    return route;
  }

  /** Links that may cross an area, found without routing any. */
  linksNear(area: Box): Link[] {
    return this.links.filter((link) => this.router.mayCross(link, area));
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

  /** A frame around each briefing whose steps lie together, with no other step among them. */
  get briefingFrames(): Box[] {
    if (this.#frames) return this.#frames;
    const inside = this.spots.all.filter((spot) => this.briefing.has(spot.id));
    const groups = new Map(inside.map((spot) => [spot.id, [spot]]));
    for (const link of inside.length > 0 ? this.links : []) {
      const [kept, joined] = [groups.get(link.step), groups.get(link.target)];
      if (!kept || !joined || kept === joined) continue;
      kept.push(...joined);
      for (const spot of joined) groups.set(spot.id, kept);
    }
    this.#frames = [...new Set(groups.values())]
      .map((group) => grow(boundsOf(group), BRIEFING_MARGIN))
      .map((box) => ({ ...box, y: box.y - BRIEFING_TITLE, height: box.height + BRIEFING_TITLE }))
      .filter((frame) => this.spots.within(frame).every((spot) => this.briefing.has(spot.id)));
    return this.#frames;
  }
}

/** Links into one card share a lane, so they merge before they reach it. Its neighbours get other lanes. */
function laneOf({ x, y }: Spot): number {
  return Math.abs(Math.round(x / 350) + Math.round(y / 200)) % ENTRY_LANES;
}
