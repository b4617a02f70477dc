import { WeakCache } from "../../utils/weak-cache.ts";
import { createProject, MAIN_FLOW, type Flow, type Settings, type Step } from "../document/project.ts";
import type { Catalog } from "../kinds/catalog.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { usagesOf } from "../kinds/usages.ts";
import { cardOf, type Card } from "./card.ts";

const EMPTY_PROJECT = createProject({ flows: [{ id: MAIN_FLOW }] });
const standaloneCards = new WeakCache<Step, Card>();

function standaloneCard(step: Step, catalog: Catalog, settings: Settings, expanded: boolean): Card {
  return cardOf({ catalog, project: { ...EMPTY_PROJECT, settings } }, step, expanded);
}

/**
 * A step reaches the rest of its project through its form's references. One that has none is drawn from itself and
 * the settings alone, so its card survives edits elsewhere.
 */
export function cardsOf(ctx: ProjectContext, flow: Flow, expanded?: ReadonlySet<string>): Card[] {
  const { catalog, project } = ctx;
  return flow.steps.map((step) => {
    const isExpanded = expanded?.has(step.id) ?? false;
    return usagesOf(catalog, step).some(({ type }) => type === "reference")
      ? cardOf(ctx, step, isExpanded)
      : standaloneCards.get(step, standaloneCard, catalog, project.settings, isExpanded);
  });
}
