import { create } from "zustand";
import type { Problem } from "../../engine/document/problem.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { useDocument } from "./document.ts";

const NONE: Problem[] = [];

interface ProblemsState {
  all: Problem[];
  byStep: ReadonlyMap<string, Problem[]>;
  /** What was checked. Nothing until the open project has been checked once. */
  ctx: ProjectContext | undefined;
}

export const useProblemsStore = create<ProblemsState>(() => ({
  all: NONE,
  byStep: new Map(),
  ctx: undefined,
}));

function readAlike(a: Problem[], b: Problem[]): boolean {
  const alike = (one: Problem, other: Problem | undefined): boolean =>
    one === other ||
    (one.message === other?.message &&
      one.severity === other.severity &&
      one.step === other.step &&
      one.exit === other.exit &&
      String(one.path) === String(other.path) &&
      one.fix?.label === other.fix?.label);
  return a.length === b.length && a.every((problem, index) => alike(problem, b[index]));
}

/** Keeps each step's list as it was unless it reads differently, so that only changed cards redraw. */
export function publishProblems(ctx: ProjectContext, all: Problem[]): void {
  const before = useProblemsStore.getState();
  const byStep = new Map<string, Problem[]>();
  for (const problem of all) {
    if (problem.step === null) continue;
    const list = byStep.get(problem.step);
    if (list) list.push(problem);
    else byStep.set(problem.step, [problem]);
  }
  for (const [step, list] of byStep) {
    const old = before.byStep.get(step);
    if (old && readAlike(old, list)) byStep.set(step, old);
  }
  useProblemsStore.setState({ all, byStep, ctx });
}

export function forgetProblems(): void {
  useProblemsStore.setState(useProblemsStore.getInitialState());
}

/** They follow an edit by a moment. To decide something now, call `checkProject`. */
export function useProblems(): Problem[] {
  return useProblemsStore((state) => state.all);
}

/** The project as it was last checked, for what looks through every step and so should not follow each key. */
export function useCheckedContext(): ProjectContext {
  const checked = useProblemsStore((state) => state.ctx);
  return useDocument((state) => checked ?? state.ctx);
}

export function useStepProblems(stepId: string): Problem[] {
  return useProblemsStore((state) => state.byStep.get(stepId) ?? NONE);
}
