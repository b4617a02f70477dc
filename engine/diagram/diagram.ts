import { findStep, positionOf } from "../document/lookup.ts";
import type { Flow, Position, Project, Step } from "../document/project.ts";
import { editedSteps } from "../document/replaced.ts";
import { briefingSteps } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { cardOf, type Card } from "./card.ts";
import { DrawnCards, type Drawn } from "./drawn-cards.ts";
import { Plan, type Spot } from "./plan.ts";
import { changeBetween, surroundingsOf, type Surroundings } from "./surroundings.ts";

/** A flow as it is drawn. Nothing here depends on a browser or a framework. */
export interface Diagram {
  flow: Flow;
  /** All the flows of its project. */
  flows: readonly Flow[];
  cards: DrawnCards;
  /** Keeps its identity, and the routes that it has found, until a card or a link moves. */
  plan: Plan;
  surroundings: Surroundings;
  positions: Project["layout"]["positions"];
  expanded: ReadonlySet<string> | undefined;
}

interface DrawOptions {
  /** The flow as it was last drawn, from which all that is unchanged is kept. */
  previous?: Diagram;
  /** Steps whose folded exits are shown. */
  expanded?: ReadonlySet<string>;
}

/** Whether a call can enter and leave both cards in the same ways. */
function sameWays(a: Card, b: Card): boolean {
  return (
    a.subflow === b.subflow &&
    (a.anywhere === undefined) === (b.anywhere === undefined) &&
    a.rows.length === b.rows.length &&
    a.rows.every(({ exit, linked }, index) => {
      const other = b.rows[index];
      return (
        other?.exit.id === exit.id &&
        other.linked === linked &&
        other.exit.leadsTo === exit.leadsTo &&
        other.exit.never === exit.never
      );
    })
  );
}

function spotOf(card: Card, position: Position | undefined, before: Spot | undefined): Spot | undefined {
  if (!position) return undefined;
  const { x, y } = position;
  if (before?.x === x && before.y === y && before.height === card.height) return before;
  return { id: card.id, x, y, width: card.width, height: card.height };
}

export function drawFlow(ctx: ProjectContext, flow: Flow, { previous, expanded }: DrawOptions = {}): Diagram {
  const {
    flows,
    layout: { positions },
  } = ctx.project;
  const edited = previous?.flow.id === flow.id ? editedSteps(flows, previous.flows) : undefined;
  const surroundings = surroundingsOf(ctx, edited && previous?.surroundings.agents);
  const change = changeBetween(surroundings, previous?.surroundings);
  const worksAlike = previous !== undefined && change !== "workings";
  // A card that runs a subflow looks around only for that subflow's name.
  const isOutdated = ({ looksAround, card }: Drawn): boolean =>
    looksAround && change !== undefined && (change !== "wording" || card.subflow === undefined);
  // Typing changes one step and moves none, so the others need not even be looked at.
  const resting = edited && worksAlike && previous.positions === positions && previous.expanded === expanded;
  let linkedAlike = worksAlike && previous.cards.size === flow.steps.length;
  let placedAlike = true;

  let reads = 0;
  const project = new Proxy(ctx.project, { get: (target, key) => (reads++, Reflect.get(target, key)) });

  const draw = (step: Step): Drawn => {
    const before = previous?.cards.get(step.id);
    const isExpanded = expanded?.has(step.id) ?? false;
    const keeps = before?.step === step && before.card.expanded === isExpanded && !isOutdated(before);
    reads = 0;
    const card = keeps ? before.card : cardOf({ ...ctx, project }, step, isExpanded);
    const looksAround = keeps ? before.looksAround : reads > 0;
    const spot = spotOf(card, positionOf(ctx.project, step.id), before?.spot);
    linkedAlike &&= keeps || (before !== undefined && sameWays(card, before.card));
    placedAlike &&= spot === before?.spot && card.bodyHeight === before?.card.bodyHeight;
    return keeps && spot === before.spot ? before : { step, card, looksAround, spot };
  };
  const stale = (cards: DrawnCards): Step[] => {
    const outdated = change ? cards.values().filter(isOutdated) : [];
    const ids = new Set([...outdated.map(({ card }) => card.id), ...(edited ?? []).map(([{ id }]) => id)]);
    return [...ids].filter((id) => cards.has(id)).map((id) => findStep(ctx.project, id) as Step);
  };
  const cards = resting
    ? previous.cards.with(stale(previous.cards).map(draw))
    : new DrawnCards(flow.steps.map(draw));

  const known = linkedAlike ? previous?.plan : undefined;
  const plan = known && placedAlike ? known : new Plan(cards, known?.briefing ?? briefingSteps(ctx));
  return { flow, flows, cards, plan, surroundings, positions, expanded };
}

export function unplacedSteps(diagram: Diagram): Drawn[] {
  if (diagram.plan.spots.all.length === diagram.cards.size) return [];
  return diagram.cards.values().filter((drawn) => !drawn.spot);
}

export function spotsOf(diagram: Diagram, ids: Iterable<string>): Spot[] {
  return [...ids].flatMap((id) => diagram.cards.get(id)?.spot ?? []);
}
