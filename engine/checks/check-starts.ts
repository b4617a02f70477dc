import { findStep, mainFlow } from "../document/lookup.ts";
import type { Flow, Project, Step } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import { graphOf, reachableSteps, stepsFrom } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { boundaryOf, startOf } from "../kinds/traits.ts";
import { usagesOf } from "../kinds/usages.ts";
import { error, type Fix, type Problem, type ReportProblem } from "../document/problem.ts";

// Where calls begin, and what they can reach from there.

/** The step without incoming links that reaches the most others. */
function likelyFirstStep(ctx: ProjectContext, flow: Flow): Step | undefined {
  const { vertices } = graphOf(ctx);
  const linkedTo = new Set(flow.steps.flatMap((step) => Object.values(step.links)));
  const roots = flow.steps.filter((step) => !linkedTo.has(step.id) && !step.anywhere).slice(0, 20);
  const ranked = [...flow.steps.slice(0, 1), ...roots].map((step) => ({
    step,
    reach: stepsFrom(vertices, [step]).size,
  }));
  return ranked.sort((a, b) => b.reach - a.reach)[0]?.step;
}

function addStart(ctx: ProjectContext, flow: Flow, first: Step | undefined): Fix | undefined {
  const kind = [...ctx.catalog.kinds.keys()].find(
    (name) => boundaryOf(ctx, { id: name, kind: name, name, config: {}, links: {} }) === "start",
  );
  if (kind === undefined) return undefined;
  const apply = (project: Project): Project => {
    let id = `${flow.id}-start`;
    while (findStep(project, id)) id += "-1";
    const start: Step = { id, kind, name: "Start", config: {}, links: first ? { next: first.id } : {} };
    return {
      ...project,
      flows: project.flows.map((other) =>
        other.id === flow.id ? { ...other, steps: [start, ...other.steps] } : other,
      ),
    };
  };
  return { label: "Add a Start", apply };
}

export function checkStarts(ctx: ProjectContext, report: ReportProblem): Problem[] {
  return ctx.project.flows.flatMap((flow): Problem[] => {
    const [start, ...others] = flow.steps.filter((step) => boundaryOf(ctx, step) === "start");
    for (const other of others)
      report(other, error("second-start", "Its flow already has a Start. Delete one of them."));
    if (start) return [];
    const first = likelyFirstStep(ctx, flow);
    const name = flow === mainFlow(ctx.project) ? "The flow" : `The subflow ${flow.name}`;
    const message = `${name} has no Start, so a call cannot begin. Add one${first ? ` before ${stepName(ctx.catalog, first)}` : ""}.`;
    return [
      {
        ...error("no-start", message, undefined, addStart(ctx, flow, first)),
        step: first?.id ?? null,
        subject: first ? undefined : { type: "flow", id: flow.id },
      },
    ];
  });
}

/** The reachable steps. A missing Start is guessed, so that it gives one problem instead of one per step. */
export function assumedReach(ctx: ProjectContext): Set<string> {
  const { vertices, anywhere, briefings } = graphOf(ctx);
  const reached = reachableSteps(ctx);
  const beginAt = (firsts: readonly Step[]): void => {
    for (const id of stepsFrom(vertices, [...firsts, ...anywhere])) {
      reached.add(id);
      for (const briefed of briefings.get(id)?.steps ?? []) reached.add(briefed);
    }
  };
  const guessed = ctx.project.flows.flatMap((flow) =>
    startOf(ctx, flow) ? [] : (likelyFirstStep(ctx, flow) ?? []),
  );
  if (guessed.length > 0) beginAt(guessed);
  // A setting that names an agent begins a new call there, as moving a chat to the phone does.
  const naming = new Map<string, Step[]>();
  for (const { step } of vertices.values())
    for (const usage of usagesOf(ctx.catalog, step)) {
      const namesAgent = usage.applies && usage.type === "reference" && usage.to === "agent";
      const named = namesAgent && findStep(ctx.project, usage.text);
      if (named) naming.set(step.id, [...(naming.get(step.id) ?? []), named]);
    }
  for (const id of naming.size > 0 ? reached : [])
    for (const named of naming.get(id) ?? []) if (!reached.has(named.id)) beginAt([named]);
  return reached;
}
