import { useEffect } from "react";
import { create } from "zustand";
import type { TestCall } from "../../engine/document/project.ts";
import type { Program } from "../../engine/machine/program.ts";
import { runTest, type TestResult } from "../../engine/review/run-test.ts";
import { programOf } from "../run/store.ts";
import { useBehaviour } from "../state/document.ts";

/** Tests run in time slices of this length, so that the editor stays responsive. */
const SLICE_MILLISECONDS = 20;
const NONE: ReadonlyMap<TestCall, TestResult> = new Map();

/** The tests that have run so far, and the program that they ran on. */
const useFinished = create<{ program?: Program; results: typeof NONE }>(() => ({ results: NONE }));

export function runAllAgain(): void {
  useFinished.setState({ results: NONE });
}

/** Runs the saved test calls, and reruns those that an edit may affect. A pending test has no result. */
export function useTestResults(tests: readonly TestCall[]): { program: Program; results: typeof NONE } {
  const program = programOf(useBehaviour());
  const results = useFinished((finished) => (finished.program === program ? finished.results : NONE));
  useEffect(() => {
    const pending = tests.filter((test) => !results.has(test));
    if (pending.length === 0) return;
    const timer = setTimeout(() => {
      const current = new Set(tests);
      const next = new Map([...results].filter(([test]) => current.has(test)));
      const until = performance.now() + SLICE_MILLISECONDS;
      for (const test of pending) {
        next.set(test, runTest(program, test));
        if (performance.now() > until) break;
      }
      useFinished.setState({ program, results: next });
    });
    return () => clearTimeout(timer);
  }, [program, tests, results]);
  return { program, results };
}
