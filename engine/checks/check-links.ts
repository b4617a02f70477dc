import { findStep, linkedStep, mainFlow } from "../document/lookup.ts";
import { graphOf, type Vertex } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { startOf } from "../kinds/traits.ts";
import { stepFixer } from "./check-fields.ts";
import { error, warning, type ReportProblem } from "../document/problem.ts";

function checkStoredLinks(ctx: ProjectContext, { step, exits, links }: Vertex, report: ReportProblem): void {
  for (const id in step.links) {
    const target = step.links[id] as string;
    // `leadsTo` may point into another flow, which a stored link may not.
    if (links.some(({ exit, to }) => exit.id === id && to.id === target && !exit.leadsTo)) continue;
    const exit = exits.find((candidate) => candidate.id === id);
    if (exit && linkedStep(ctx.project, step, id)) continue;
    const remove = stepFixer(step.id)("Remove the link", ["links", id], undefined);
    if (exit) {
      const where = findStep(ctx.project, target) ? "a step in another flow" : "a step that does not exist";
      const message = `The exit "${exit.label}" is linked to ${where}. Link it again.`;
      report(step, error("dangling-link", message, undefined, remove), id);
    } else if (!step.tools?.some(({ off }) => off)) {
      // A tool that is switched off keeps its links for when it is switched on again.
      const message = "It has a link from an exit that it no longer has. The link is never taken.";
      report(step, warning("stale-link", message, undefined, remove), id);
    }
  }
}

/** Links that lead nowhere, and steps that no link leads to. */
export function checkLinks(ctx: ProjectContext, reached: ReadonlySet<string>, report: ReportProblem): void {
  const { vertices } = graphOf(ctx);
  for (const flow of ctx.project.flows) {
    const unused = flow !== mainFlow(ctx.project) && !flow.steps.some(({ id }) => reached.has(id));
    const start = unused && startOf(ctx, flow);
    if (start) {
      const message = `No call can reach the subflow ${flow.name}. Run it from a Subflow step, or delete it.`;
      report(start, warning("unreachable", message));
    }
    for (const step of flow.steps) {
      checkStoredLinks(ctx, vertices.get(step.id) as Vertex, report);
      if (!unused && !reached.has(step.id))
        report(step, warning("unreachable", "No call can reach it. Link an exit to it, or delete it."));
    }
  }
}
