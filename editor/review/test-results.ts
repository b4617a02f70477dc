import { useEffect, useMemo, useState } from "react";
import type { TestCall } from "../../engine/document/project.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { runTest, type TestResult } from "../../engine/review/run-test.ts";
import { compile, type Program } from "../../engine/machine/program.ts";
import { runsAlike } from "./review-state.ts";

/** Tests run in slices this long, so that the editor stays responsive. */
const SLICE_MILLISECONDS = 20;

let known: { program: Program; results: WeakMap<TestCall, TestResult> } | undefined;

function knownFor(ctx: ProjectContext): NonNullable<typeof known> {
  if (!known || !runsAlike(known.program.ctx.project, ctx.project))
    known = { program: compile(ctx), results: new WeakMap() };
  return known;
}

export interface TestResults {
  program: Program;
  /** Undefined while a test is still to run. */
  resultOf(test: TestCall): TestResult | undefined;
  runAll(): void;
}

/** Runs the saved test calls, and runs again those that an edit may affect. */
export function useTestResults(ctx: ProjectContext): TestResults {
  const [slices, setSlices] = useState(0);
  const current = useMemo(() => knownFor(ctx), [ctx]);
  useEffect(() => {
    const due = ctx.project.tests.filter((test) => !current.results.has(test));
    if (due.length === 0) return;
    const timer = setTimeout(() => {
      const until = performance.now() + SLICE_MILLISECONDS;
      for (const test of due) {
        current.results.set(test, runTest(current.program, test));
        if (performance.now() > until) break;
      }
      setSlices(slices + 1);
    });
    return () => clearTimeout(timer);
  }, [ctx, current, slices]);
  const runAll = (): void => {
    for (const test of ctx.project.tests) current.results.delete(test);
    setSlices(slices + 1);
  };
  return { program: current.program, resultOf: (test) => current.results.get(test), runAll };
}
