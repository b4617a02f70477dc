import { checking } from "../../engine/checks/check-project.ts";
import type { Problem } from "../../engine/document/problem.ts";
import { findStep } from "../../engine/document/lookup.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { nextTask } from "../browser/next-task.ts";
import { currentBehaviour, useDocument } from "../state/document.ts";
import { forgetProblems, publishProblems } from "../state/problems.ts";

const PAUSE_MS = 150;
const SLICE_MS = 8;
/** Checking a runtime's limits needs a full trial export, so its debounce is longer. */
const TARGET_PAUSE_MS = 700;

function checkFailed(against: string): Problem[] {
  const message = `The project could not be checked${against}, so it may have problems that are not listed. Reload the page to try again.`;
  return [{ severity: "warning", code: "check-failed", step: null, message }];
}

async function ownProblems(ctx: ProjectContext): Promise<Problem[]> {
  const checks = checking(ctx);
  let sliceEnd = performance.now() + SLICE_MS;
  // Abandon the check once the project has changed.
  while (ctx === currentBehaviour()) {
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

/** Rechecks the project, debounced, whenever its behaviour changes. Moving a card does not. */
export function startChecking(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** The previous target problems stay listed until new ones arrive, to avoid flicker. */
  let limits: Problem[] = [];

  async function check(ctx: ProjectContext): Promise<void> {
    const own = await ownProblems(ctx).catch(() => checkFailed(""));
    if (ctx !== currentBehaviour()) return;
    const stillThere = limits.filter(({ step }) => step === null || findStep(ctx.project, step));
    publishProblems(ctx, [...own, ...stillThere]);
    if (ctx.project.settings.target) timer = setTimeout(() => void checkTarget(ctx, own), TARGET_PAUSE_MS);
  }

  async function checkTarget(ctx: ProjectContext, own: Problem[]): Promise<void> {
    const found = await targetLimits(ctx).catch(() => checkFailed(" against its runtime's limits"));
    if (ctx !== currentBehaviour()) return;
    limits = found;
    publishProblems(ctx, [...own, ...limits]);
  }

  useDocument.subscribe(({ behaviour, project, opened }, before) => {
    if (behaviour === before.behaviour && opened === before.opened) return;
    if (opened !== before.opened) forgetProblems();
    if (opened !== before.opened || project.settings.target !== before.project.settings.target) limits = [];
    clearTimeout(timer);
    timer = setTimeout(() => void check(behaviour), PAUSE_MS);
  });
}
