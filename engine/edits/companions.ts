import { drawFlow } from "../diagram/diagram.ts";
import { boundsOf, grow } from "../diagram/geometry.ts";
import { clearPlace, SPACING } from "../diagram/placement.ts";
import { cardOf } from "../diagram/card.ts";
import type { Spot } from "../diagram/flow-geometry.ts";
import { findStep, flowOfStep } from "../document/lookup.ts";
import type { Position, Project, Step } from "../document/project.ts";
import { configOf, kindOf } from "../kinds/catalog.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { addSteps, redirectLinks, updateStep } from "./steps.ts";
import { moveSteps } from "../diagram/move-steps.ts";

/** Room for the frame that is drawn around a briefing. */
const FRAME = 24;

/** Columns of cards, each holding those that the column before leads to. */
function inColumns(ctx: ProjectContext, steps: readonly Step[], first: readonly string[]): Spot[] {
  const waiting = new Map(steps.map((step) => [step.id, step]));
  const spots: Spot[] = [];
  let ids = first;
  for (let column = 0; ids.length > 0; column++) {
    const here = [...new Set(ids)].flatMap((id) => waiting.get(id) ?? []);
    let y = 0;
    for (const step of here) {
      const { id, width, height } = cardOf(ctx, step);
      waiting.delete(id);
      spots.push({ id, x: column * (width + SPACING.along), y, width, height });
      y += height + SPACING.across;
    }
    ids = here.flatMap((step) => Object.values(step.links));
  }
  return spots;
}

/** Adds the steps that come with this one, linked and placed, unless their exits are linked already. */
export function addCompanions(ctx: ProjectContext, stepId: string, newId: () => string): Project {
  const { project, catalog } = ctx;
  const step = findStep(project, stepId);
  const flow = flowOfStep(project, stepId);
  if (!step || !flow) return project;
  const kind = kindOf(catalog, step);
  const companions = kind.step?.companions?.(configOf(kind, step));
  if (!companions || Object.keys(companions.links).some((exit) => Object.hasOwn(step.links, exit)))
    return project;

  const ids = new Map(companions.steps.map(({ id }) => [id, newId()]));
  const renamed = (local: Step): Step => ({
    ...redirectLinks(local, (target) => ids.get(target)),
    id: ids.get(local.id) ?? local.id,
  });
  const steps = companions.steps.map(renamed);
  const { links } = renamed({ ...step, links: companions.links });
  const added = updateStep(addSteps(project, flow.id, steps), stepId, (before) => ({
    ...before,
    links: { ...before.links, ...links },
  }));

  const after = { project: added, catalog };
  const diagram = drawFlow(after, flowOfStep(added, stepId) ?? flow);
  const source = diagram.geometry.spotOf(stepId);
  if (!source) return added;
  const spots = inColumns(after, steps, Object.values(links));
  // Above the step's own row, which stays free for what follows its other exits.
  const { width, height } = boundsOf(spots);
  const wanted = {
    x: source.x + source.width + SPACING.along,
    y: source.y - height - 2 * SPACING.across,
    width,
    height,
  };
  const place = grow(clearPlace(diagram.geometry.spots, grow(wanted, FRAME)), -FRAME);
  return moveSteps(
    added,
    new Map(spots.map(({ id, x, y }): [string, Position] => [id, { x: place.x + x, y: place.y + y }])),
  );
}
