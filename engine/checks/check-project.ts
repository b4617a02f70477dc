import type { Scope } from "../../expression-lang/index.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import { allSteps } from "../document/lookup.ts";
import type { Project, Step } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import type { ProjectContext } from "../kinds/kind.ts";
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
import { MOST_NAME_SEARCHES, scopeOf } from "../kinds/variable-scope.ts";

const results = new WeakCache<Project, Problem[]>();

function problemAt(ctx: ProjectContext, step: Step, finding: Finding, exit?: string): Problem {
  return { ...finding, message: `${stepName(ctx.catalog, step)}: ${finding.message}`, step: step.id, exit };
}

/** Everything that is wrong with a project, errors first. */
export function checkProject(ctx: ProjectContext): Problem[] {
  return results.get(ctx.project, () => {
    const checks = checking(ctx);
    for (;;) {
      const { done, value } = checks.next();
      if (done) return value;
    }
  });
}

/** `checkProject` as a generator that yields between passes, so that the editor can handle input meanwhile. */
export function* checking(ctx: ProjectContext): Generator<void, Problem[], void> {
  const whole = scopeOf(ctx);
  let searches = 0;
  const scope: Scope = { ...whole, names: () => (++searches > MOST_NAME_SEARCHES ? [] : whole.names()) };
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

  const own: Problem[] = [];
  for (const step of allSteps(ctx.project)) {
    yield;
    for (const finding of checkStep(ctx, scope, step)) own.push(problemAt(ctx, step, finding));
  }
  const all = [
    ...starts,
    ...checkSettings(ctx),
    ...checkDeclarations(ctx),
    ...checkDestinationsAndLibrary(ctx, scope),
    ...own,
    ...linked,
  ];
  return [
    ...all.filter(({ severity }) => severity === "error"),
    ...all.filter(({ severity }) => severity === "warning"),
  ];
}
