import { checking } from "../../engine/checks/check-project.ts";
import type { Problem } from "../../engine/document/problem.ts";
import { findStep } from "../../engine/document/lookup.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { nextTask } from "../browser/next-task.ts";
import { currentContext, useDocument } from "../state/document.ts";
import { forgetProblems, publishProblems } from "../state/problems.ts";

const PAUSE_MS = 150;
const SLICE_MS = 8;
/** Finding a runtime's limits takes a whole trial export, so it waits for a longer pause. */
const TARGET_PAUSE_MS = 700;

function checkFailed(against: string): Problem[] {
  const message = `The project could not be checked${against}, so it may have problems that are not listed. Reload the page to try again.`;
  return [{ severity: "warning", code: "check-failed", step: null, message }];
}

async function ownProblems(ctx: ProjectContext): Promise<Problem[]> {
  const checks = checking(ctx);
  let sliceEnd = performance.now() + SLICE_MS;
  // What is found in a project that has since been edited is not shown.
  while (ctx === currentContext()) {
    const { done, value } = checks.next();
    if (done) return value;
    if (performance.now() < sliceEnd) continue;
    await nextTask();
    sliceEnd = performance.now() + SLICE_MS;
  }
  return [];
}

async function targetLimits(ctx: ProjectContext): Promise<Problem[]> {
  return (await import("./target-limits.ts")).targetProblemsInWorker(ctx);
}

/** Checks after a pause in the edits. A move leaves the project context as it is, so it costs no check. */
export function startChecking(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** The last ones found stay listed until the next are, so that they do not flicker. */
  let limits: Problem[] = [];

  async function check(ctx: ProjectContext): Promise<void> {
    const own = await ownProblems(ctx).catch(() => checkFailed(""));
    if (ctx !== currentContext()) return;
    const stillThere = limits.filter(({ step }) => step === null || findStep(ctx.project, step));
    publishProblems(ctx, [...own, ...stillThere]);
    if (ctx.project.settings.target) timer = setTimeout(() => void checkTarget(ctx, own), TARGET_PAUSE_MS);
  }

  async function checkTarget(ctx: ProjectContext, own: Problem[]): Promise<void> {
    const found = await targetLimits(ctx).catch(() => checkFailed(" against its runtime's limits"));
    if (ctx !== currentContext()) return;
    limits = found;
    publishProblems(ctx, [...own, ...limits]);
  }

  useDocument.subscribe(({ ctx, project, opened }, before) => {
    if (ctx === before.ctx) return;
    if (opened !== before.opened) forgetProblems();
    if (opened !== before.opened || project.settings.target !== before.project.settings.target) limits = [];
    clearTimeout(timer);
    timer = setTimeout(() => void check(ctx), PAUSE_MS);
  });
}
