import { create } from "zustand";
import type { Problem } from "../../engine/document/problem.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { groupBy } from "../../utils/group-by.ts";

const NONE: Problem[] = [];

interface ProblemsState {
  all: Problem[];
  byStep: ReadonlyMap<string | null, Problem[]>;
  /** What was checked. Undefined until the open project's first check. */
  ctx: ProjectContext | undefined;
}

export const useProblemsStore = create<ProblemsState>(() => ({
  all: NONE,
  byStep: new Map(),
  ctx: undefined,
}));

export function publishProblems(ctx: ProjectContext, all: Problem[]): void {
  useProblemsStore.setState({ all, byStep: groupBy(all, ({ step }) => step), ctx });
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
