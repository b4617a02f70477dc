import { allSteps, findStep } from "../document/lookup.ts";
import type { Step } from "../document/project.ts";
import { kindOf } from "../kinds/catalog.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { agentOf } from "../kinds/traits.ts";

/** What cards can show beside their own step, from what matters most. */
export interface Surroundings {
  agents: string[];
  /** These can change which steps belong to a briefing, though every card in the flow keeps its exits. */
  workings: unknown[];
  flowNames: string[];
  wording: unknown[];
}

/** `known` saves looking for the agents, if they are the same ones as before. */
export function surroundingsOf(ctx: ProjectContext, known?: readonly string[]): Surroundings {
  const { project, catalog } = ctx;
  const { flows, variables, destinations, library, settings } = project;
  const agents =
    known?.map((id) => findStep(project, id) as Step) ??
    allSteps(project).filter((step) => kindOf(catalog, step).step?.agent);
  const roles = agents.map((step) => agentOf(ctx, step)?.isTransferAgent);
  const handOffs = destinations.flatMap(({ id, type, live, test }) =>
    type === "agent" ? [id, live, test] : [],
  );
  return {
    agents: agents.map(({ id }) => id),
    workings: [...flows.map(({ id }) => id), ...roles, ...handOffs],
    flowNames: flows.map(({ name }) => name),
    wording: [destinations, library, settings, variables, ...agents.map(({ name }) => name)],
  };
}

type Change = "workings" | "flowNames" | "wording";

/** The weightiest part that differs, if any does. */
export function changeBetween(now: Surroundings, before: Surroundings | undefined): Change | undefined {
  return (["workings", "flowNames", "wording"] as const).find(
    (key) =>
      now[key].length !== before?.[key].length || now[key].some((part, index) => part !== before[key][index]),
  );
}
