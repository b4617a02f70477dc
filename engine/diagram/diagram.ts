import { allSteps, findStep, positionOf } from "../document/lookup.ts";
import type { Flow, Position, Project, Step } from "../document/project.ts";
import { editedSteps } from "../document/replaced.ts";
import { kindOf } from "../kinds/catalog.ts";
import { briefingSteps } from "../kinds/graph.ts";
import type { Scene } from "../kinds/kind.ts";
import { agentOf } from "../kinds/traits.ts";
import { cardOf, type Card } from "./card.ts";
import { DrawnCards, type Drawn } from "./drawn-cards.ts";
import { Plan, type Spot } from "./plan.ts";

/** What cards can show beside their own step. */
interface Surroundings {
  agents: string[];
  /** Nothing in these can change where a call may go. */
  wording: unknown[];
  workings: unknown[];
}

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
  unfolded: ReadonlySet<string> | undefined;
}

interface DrawOptions {
  /** The flow as it was last drawn, from which all that is unchanged is kept. */
  previous?: Diagram;
  /** Steps whose folded exits are shown. */
  unfolded?: ReadonlySet<string>;
}

function surroundingsOf(scene: Scene, known?: readonly string[]): Surroundings {
  const { project, catalog } = scene;
  const { flows, variables, destinations, library, settings } = project;
  const agents =
    known?.map((id) => findStep(project, id) as Step) ??
    allSteps(project).filter((step) => kindOf(catalog, step).step?.agent);
  return {
    agents: agents.map(({ id }) => id),
    wording: [variables, ...[...flows, ...agents].map(({ name }) => name)],
    workings: [
      destinations,
      library,
      settings,
      ...flows.map(({ id }) => id),
      ...agents.map((step) => agentOf(scene, step)?.isTransferAgent),
    ],
  };
}

function sameParts(parts: readonly unknown[], before: readonly unknown[]): boolean {
  return parts.length === before.length && parts.every((part, index) => part === before[index]);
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

export function drawFlow(scene: Scene, flow: Flow, { previous, unfolded }: DrawOptions = {}): Diagram {
  const {
    flows,
    layout: { positions },
  } = scene.project;
  const edited = previous?.flow.id === flow.id ? editedSteps(flows, previous.flows) : undefined;
  const surroundings = surroundingsOf(scene, edited && previous?.surroundings.agents);
  const worksAlike =
    previous !== undefined && sameParts(surroundings.workings, previous.surroundings.workings);
  const settled = worksAlike && sameParts(surroundings.wording, previous.surroundings.wording);
  // Typing changes one step and moves none, so the others need not even be looked at.
  const resting = edited && worksAlike && previous.positions === positions && previous.unfolded === unfolded;
  let linkedAlike = worksAlike && previous.cards.size === flow.steps.length;
  let placedAlike = true;

  let reads = 0;
  const project = new Proxy(scene.project, { get: (target, key) => (reads++, Reflect.get(target, key)) });

  const draw = (step: Step): Drawn => {
    const before = previous?.cards.get(step.id);
    const isUnfolded = unfolded?.has(step.id) ?? false;
    const keeps =
      before?.step === step && before.card.unfolded === isUnfolded && (settled || !before.looksAround);
    reads = 0;
    const card = keeps ? before.card : cardOf({ ...scene, project }, step, isUnfolded);
    const looksAround = keeps ? before.looksAround : reads > 0;
    const spot = spotOf(card, positionOf(scene.project, step.id), before?.spot);
    linkedAlike &&= keeps || (before !== undefined && sameWays(card, before.card));
    placedAlike &&= spot === before?.spot && card.bodyHeight === before?.card.bodyHeight;
    return keeps && spot === before.spot ? before : { step, card, looksAround, spot };
  };
  const stale = (from: DrawnCards): Step[] => [
    ...(settled
      ? []
      : from
          .values()
          .flatMap(({ step, looksAround }) => (looksAround ? (findStep(scene.project, step.id) ?? []) : []))),
    ...(edited ?? []).map(([step]) => step).filter(({ id }) => from.has(id)),
  ];
  const cards = resting
    ? previous.cards.with(stale(previous.cards).map(draw))
    : new DrawnCards(flow.steps.map(draw));

  const known = linkedAlike ? previous?.plan : undefined;
  const plan = known && placedAlike ? known : new Plan(cards, known?.briefing ?? briefingSteps(scene));
  return { flow, flows, cards, plan, surroundings, positions, unfolded };
}

export function unplacedSteps(diagram: Diagram): Drawn[] {
  if (diagram.plan.spots.all.length === diagram.cards.size) return [];
  return diagram.cards.values().filter((drawn) => !drawn.spot);
}

export function spotsOf(diagram: Diagram, ids: Iterable<string>): Spot[] {
  return [...ids].flatMap((id) => diagram.cards.get(id)?.spot ?? []);
}
