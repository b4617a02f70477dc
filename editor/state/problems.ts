import { create } from "zustand";
import type { Problem } from "../../engine/document/problem.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";

const NONE: Problem[] = [];

interface ProblemsState {
  all: Problem[];
  byStep: ReadonlyMap<string, Problem[]>;
  /** What was checked. Undefined until the open project's first check. */
  ctx: ProjectContext | undefined;
}

export const useProblemsStore = create<ProblemsState>(() => ({
  all: NONE,
  byStep: new Map(),
  ctx: undefined,
}));

export function publishProblems(ctx: ProjectContext, all: Problem[]): void {
  const byStep = new Map<string, Problem[]>();
  for (const problem of all) {
    if (problem.step === null) continue;
    const list = byStep.get(problem.step);
    if (list) list.push(problem);
    else byStep.set(problem.step, [problem]);
  }
  useProblemsStore.setState({ all, byStep, ctx });
}

export function forgetProblems(): void {
  useProblemsStore.setState(useProblemsStore.getInitialState());
}

/** Debounced, so they lag behind edits. For a current answer, call `checkProject`. */
export function useProblems(): Problem[] {
  return useProblemsStore((state) => state.all);
}

export function useStepProblems(stepId: string): Problem[] {
  return useProblemsStore((state) => state.byStep.get(stepId) ?? NONE);
}
