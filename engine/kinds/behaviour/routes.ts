import { flowOfStep, linkedStep, mainFlow } from "../../document/lookup.ts";
import type { Condition, Step } from "../../document/project.ts";
import { stepName } from "../catalog.ts";
import { conditionLabel } from "../exits.ts";
import type { ProjectContext } from "../kind.ts";
import { hasConditions, subflowOf } from "../traits.ts";
import type { Call } from "./call.ts";

/** The id of a from-anywhere route is this prefix plus the id of its step. */
export const ANYWHERE = "anywhere:";

/** A condition with where it leads: along its link, back to an interrupted step, or to a from-anywhere step. */
export type Route = Pick<Condition, "id" | "type" | "text"> & {
  label: string;
  leads: "exit" | "back" | "anywhere";
};

const isFilled = ({ text }: Route): boolean => text.trim() !== "";

function routeOf(condition: Condition, leads: Route["leads"]): Route {
  const { id, type, text } = condition;
  return { id, type, text, label: conditionLabel(condition), leads };
}

/** A step's linked conditions, then its go-back conditions. */
export function ownRoutes(ctx: ProjectContext, step: Step): Route[] {
  const conditions = hasConditions(ctx, step) ? (step.conditions ?? []) : [];
  return [
    ...conditions.filter(({ id }) => linkedStep(ctx.project, step, id)).map((it) => routeOf(it, "exit")),
    ...(step.anywhere?.goBack ?? []).map((it) => routeOf(it, "back")),
  ].filter(isFilled);
}

export function anywhereRoutes({ catalog }: ProjectContext, steps: readonly Step[]): Route[] {
  return steps
    .map((step): Route => {
      const { type = "words", text = "" } = step.anywhere ?? {};
      return { id: ANYWHERE + step.id, type, text, label: stepName(catalog, step), leads: "anywhere" };
    })
    .filter(isFilled);
}

/** The step that a from-anywhere route leads to. */
export function interrupterOf({ id }: Pick<Route, "id">): string {
  return id.slice(ANYWHERE.length);
}

/** Whether the route is enabled now. From-anywhere routes are disabled while `routing` (see `TurnProgress`). */
export function isOpen(call: Call, route: Route, routing: boolean): boolean {
  const { leg, project, plan } = call;
  if (route.leads === "exit") return true;
  if (route.leads === "back") return leg.interruptions.some(({ by }) => by === leg.step);
  const id = interrupterOf(route);
  if (routing || id === leg.step || leg.cooling.some(({ step }) => step === id)) return false;
  const flow = flowOfStep(project, id);
  return (
    flow === mainFlow(project) ||
    flow === flowOfStep(project, leg.step ?? "") ||
    leg.subflows.some((caller) => subflowOf(plan.ctx, plan.step(caller)) === flow)
  );
}

/** The enabled routes of one type, in priority order. */
export function openRoutes(call: Call, type: Route["type"], routing: boolean): Route[] {
  const { plan, leg, context } = call;
  const anywhere = routing ? [] : plan.anywhereRoutes(context.held?.step ?? null);
  return [...plan.routes(leg.step ?? ""), ...anywhere].filter(
    (route) => route.type === type && isOpen(call, route, routing),
  );
}
