import { flowOfStep, mainFlow } from "../document/lookup.ts";
import type { Flow, Step } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import { graphOf, type Vertex } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { agentOf, boundaryOf, conversationOf, subflowOf, waits } from "../kinds/traits.ts";
import { error, type ReportProblem } from "../document/problem.ts";
import { neverComesBack } from "./ways-out.ts";

// A destination can lead into a subflow that no Subflow step is running. Its Return then has nowhere to go.

function vertexOf(ctx: ProjectContext, step: Step): Vertex {
  return graphOf(ctx).vertices.get(step.id) as Vertex;
}

function stepsThatReturn(ctx: ProjectContext, flow: Flow): Set<Step> {
  const before = new Map(flow.steps.map((step) => [step, [] as Step[]]));
  for (const step of flow.steps)
    if (!neverComesBack(ctx, step))
      for (const { to } of vertexOf(ctx, step).links) before.get(to)?.push(step);
  const found = new Set(flow.steps.filter((step) => boundaryOf(ctx, step) === "return"));
  for (const step of found) for (const earlier of before.get(step) ?? []) found.add(earlier);
  return found;
}

/** The flows that a call can be in while `subflow` is not running. */
function flowsOutside(ctx: ProjectContext, runners: readonly Step[], subflow: Flow): Set<Flow | undefined> {
  const found = new Set<Flow | undefined>([mainFlow(ctx.project)]);
  for (let size = 0; size < found.size;) {
    size = found.size;
    for (const runner of runners) {
      const run = subflowOf(ctx, runner);
      if (run !== subflow && found.has(flowOfStep(ctx.project, runner.id))) found.add(run);
    }
  }
  return found;
}

/** An agent's tools are offered wherever it listens, which may be after its own subflow has returned. */
function listensAt(
  ctx: ProjectContext,
  runners: readonly Step[],
  agent: Step,
  isAt: (step: Step) => boolean,
): boolean {
  const { project } = ctx;
  const returnsFrom = new Set([flowOfStep(project, agent.id)]);
  const interruptions = graphOf(ctx).anywhere.filter(
    ({ id }) => flowOfStep(project, id) === mainFlow(project),
  );
  const found = new Set([agent]);
  const goOnFrom = (step: Step): void => {
    for (const { to } of vertexOf(ctx, step).links) found.add(to);
  };
  for (const step of found) {
    if (step !== agent && agentOf(ctx, step)) continue;
    if (conversationOf(ctx, step) && waits(ctx, step)) {
      if (isAt(step)) return true;
      for (const interruption of interruptions.splice(0)) found.add(interruption);
    }
    const { callee } = vertexOf(ctx, step);
    if (callee && isAt(step)) found.add(callee);
    if (!subflowOf(ctx, step)?.steps.some((inner) => agentOf(ctx, inner))) goOnFrom(step);
    const flow = flowOfStep(project, step.id);
    if (boundaryOf(ctx, step) !== "return" || !returnsFrom.delete(flow)) continue;
    for (const runner of runners.filter((each) => subflowOf(ctx, each) === flow)) {
      returnsFrom.add(flowOfStep(project, runner.id));
      goOnFrom(runner);
    }
  }
  return false;
}

export function checkReturns(ctx: ProjectContext, report: ReportProblem): void {
  const { project, catalog } = ctx;
  if (project.flows.length < 2) return;
  const { vertices, callerSteps } = graphOf(ctx);
  const reached = [...callerSteps].map((id) => vertices.get(id) as Vertex);
  const runners = reached.filter(({ callee }) => callee).map(({ step }) => step);
  const returning = new Map<Flow, Set<Step>>();
  const outsides = new Map<Flow, Set<Flow | undefined>>();

  function strands(from: Step, to: Step, flow: Flow): boolean {
    if (!returning.has(flow)) returning.set(flow, stepsThatReturn(ctx, flow));
    if (!returning.get(flow)?.has(to)) return false;
    const outside = outsides.get(flow) ?? flowsOutside(ctx, runners, flow);
    outsides.set(flow, outside);
    const isOutside = ({ id }: Step): boolean => outside.has(flowOfStep(project, id));
    return agentOf(ctx, from) ? listensAt(ctx, runners, from, isOutside) : isOutside(from);
  }

  for (const { step, links } of reached) {
    for (const { exit, to } of links) {
      if (exit.type !== "tool" && !exit.leadsTo) continue;
      for (const target of new Set([to, vertices.get(exit.testLeadsTo ?? "")?.step ?? to])) {
        const flow = flowOfStep(project, target.id);
        if (!flow || flow === mainFlow(project) || !strands(step, target, flow)) continue;
        const name = stepName(catalog, target);
        const message = `It can send the call to ${name} while the subflow ${flow.name} is not running, so its Return would hang up. Move ${name} to the main flow, or end its steps with an End.`;
        report(step, error("subflow-not-running", message), exit.id);
      }
    }
  }
}
