import { CALL_LIMITS } from "../document/limits.ts";
import { findStep, mainFlow } from "../document/lookup.ts";
import type { Flow, Step } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import { graphOf } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { boundaryOf, startOf, subflowOf, waits } from "../kinds/traits.ts";
import { loopsAmong } from "./cycles.ts";
import { error, type ReportProblem } from "../document/problem.ts";

export function namesOf(ctx: ProjectContext, ids: readonly string[]): string {
  const names = ids.slice(0, 8).map((id) => stepName(ctx.catalog, findStep(ctx.project, id) as Step));
  return names.join(", ") + (ids.length > names.length ? ` and ${ids.length - names.length} more` : "");
}

export function checkLoops(ctx: ProjectContext, report: ReportProblem): void {
  const { project } = ctx;
  const { vertices } = graphOf(ctx);
  const passable = new Map<Flow, boolean>();
  let depth = 0;
  const isQuick = (step: Step): boolean => {
    const flow = subflowOf(ctx, step);
    return flow ? canPassWithoutWaiting(flow) : !waits(ctx, step);
  };
  const canPassWithoutWaiting = (flow: Flow): boolean => {
    if (!passable.has(flow) && depth < CALL_LIMITS.subflowDepth) {
      passable.set(flow, false);
      depth++;
      const start = startOf(ctx, flow);
      const found = new Set(start ? [start] : []);
      for (const step of found)
        if (isQuick(step)) for (const { to } of vertices.get(step.id)?.links ?? []) found.add(to);
      passable.set(
        flow,
        [...found].some((step) => boundaryOf(ctx, step) === "return"),
      );
      depth--;
    }
    return passable.get(flow) === true;
  };

  const quick = [...vertices.values()].filter(({ step }) => isQuick(step)).map(({ step }) => step.id);
  const next = (id: string): string[] =>
    vertices.get(id)?.links.flatMap(({ exit, to }) => (exit.type === "tool" ? [] : [to.id])) ?? [];
  for (const loop of loopsAmong(quick, next)) {
    const message = `The loop through ${namesOf(ctx, loop)} never waits for the caller, so it could run forever. Put a step that listens into it.`;
    report(findStep(project, loop[0] as string) as Step, error("loop-never-waits", message));
  }
}

/** Subflows that run themselves, or nest deeper than a call can go. */
export function checkNesting(ctx: ProjectContext, report: ReportProblem): void {
  const { project } = ctx;
  const runs = (flow: Flow): { step: Step; id: string }[] =>
    flow.steps.flatMap((step) => {
      const id = subflowOf(ctx, step)?.id;
      return id === undefined ? [] : [{ step, id }];
    });
  const runners = new Map(project.flows.map((flow) => [flow.id, runs(flow)]));
  const callees = (flow: string): string[] => runners.get(flow)?.map(({ id }) => id) ?? [];
  const loops = loopsAmong([...runners.keys()], callees);
  let deepest = loops.length > 0 ? [] : [mainFlow(project).id];
  for (let depth = 0; depth < CALL_LIMITS.subflowDepth; depth++)
    deepest = [...new Set(deepest.flatMap(callees))];
  for (const { step } of deepest.flatMap((flow) => runners.get(flow) ?? [])) {
    const message = `It runs a subflow inside ${CALL_LIMITS.subflowDepth} others, which is the limit. Move its steps into this flow.`;
    report(step, error("subflows-too-deep", message));
  }
  for (const loop of loops) {
    const culprit = runners.get(loop[0] as string)?.find(({ id }) => loop.includes(id));
    if (culprit)
      report(
        culprit.step,
        error(
          "subflow-runs-itself",
          "It runs a subflow that leads back to this step. Link back to an earlier step instead.",
        ),
      );
  }
}
