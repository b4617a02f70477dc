import type { Scope } from "../../expression-lang/index.ts";
import { allSteps } from "../document/lookup.ts";
import type { Project, Step } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { agentOf, transfers } from "../kinds/traits.ts";
import { checkEndings } from "./check-endings.ts";
import { checkLinks } from "./check-links.ts";
import { checkLoops, checkNesting } from "./check-loops.ts";
import {
  checkDeclarations,
  checkDestinationsAndLibrary,
  checkSettings,
  checkUnsetVariables,
} from "./check-parts.ts";
import { checkPlacement } from "./check-placement.ts";
import { assumedReach, checkStarts } from "./check-starts.ts";
import { checkStep } from "./check-step.ts";
import type { Finding, Problem, ReportProblem } from "../document/problem.ts";
import { MOST_NAME_SEARCHES, projectVariables, scopeOf } from "../kinds/variable-scope.ts";

/** All that a step's own checks can depend on besides the step. While it stays the same, their results are reused. */
function surroundings(ctx: ProjectContext, steps: readonly Step[]): unknown[] {
  const { settings, destinations, library, secrets, flows } = ctx.project;
  const variables = [...projectVariables(ctx).values()].map(({ name, type }) => `${name}:${type}`);
  const targets = steps.flatMap((step) =>
    agentOf(ctx, step) ? [`agent:${step.id}`] : transfers(ctx, step) ? [step.id] : [],
  );
  return [
    ctx.catalog,
    settings,
    destinations,
    library,
    secrets,
    JSON.stringify([variables, targets, flows.map(({ id }) => id)]),
  ];
}

let last: { surroundings: unknown[]; byStep: WeakMap<Step, Problem[]> } | undefined;
const results = new WeakMap<Project, Problem[]>();

function problemAt(ctx: ProjectContext, step: Step, finding: Finding, exit?: string): Problem {
  return { ...finding, message: `${stepName(ctx.catalog, step)}: ${finding.message}`, step: step.id, exit };
}

/** Everything that is wrong with a project, errors first. */
export function checkProject(ctx: ProjectContext): Problem[] {
  const checks = checking(ctx);
  for (;;) {
    const { done, value } = checks.next();
    if (done) return value;
  }
}

/** The same, pausing between its parts so that an editor can take input. */
export function* checking(ctx: ProjectContext): Generator<void, Problem[], void> {
  const known = results.get(ctx.project);
  if (known) return known;
  const steps = allSteps(ctx.project);
  const whole = scopeOf(ctx);
  let searches = 0;
  const scope: Scope = { ...whole, names: () => (++searches > MOST_NAME_SEARCHES ? [] : whole.names()) };
  const now = surroundings(ctx, steps);
  if (!last?.surroundings.every((part, index) => part === now[index]))
    last = { surroundings: now, byStep: new WeakMap() };
  const { byStep } = last;
  yield;

  const linked: Problem[] = [];
  const report: ReportProblem = (step, finding, exit) =>
    void linked.push(problemAt(ctx, step, finding, exit));
  const starts = checkStarts(ctx, report);
  checkPlacement(ctx, report);
  yield;
  checkLoops(ctx, report);
  checkNesting(ctx, report);
  yield;
  const reached = assumedReach(ctx);
  checkLinks(ctx, reached, report);
  yield;
  checkEndings(ctx, reached, report);
  yield;
  for (const [step, finding] of checkUnsetVariables(ctx)) report(step, finding);

  for (const step of steps) {
    if (byStep.has(step)) continue;
    byStep.set(
      step,
      checkStep(ctx, scope, step).map((finding) => problemAt(ctx, step, finding)),
    );
    yield;
  }
  const own = steps.flatMap((step) => byStep.get(step) ?? []);
  const all = [
    ...starts,
    ...checkSettings(ctx),
    ...checkDeclarations(ctx),
    ...checkDestinationsAndLibrary(ctx, scope),
    ...own,
    ...linked,
  ];
  const problems = [
    ...all.filter(({ severity }) => severity === "error"),
    ...all.filter(({ severity }) => severity === "warning"),
  ];
  results.set(ctx.project, problems);
  return problems;
}
