import { nextTask } from "../browser/next-task.ts";

/** A pausable computation. It yields the number of inputs played since its last yield. */
export type Work<Value = void> = Generator<number, Value, void>;

/** Inputs per slice: a few milliseconds of work. */
const SLICE = 100;

/** Runs the first slice synchronously, and each later one in its own task. */
export function inSlices(work: Work): void {
  for (let done = 0; done < SLICE;) {
    const step = work.next();
    if (step.done) return;
    done += step.value;
  }
  void nextTask().then(() => inSlices(work));
}
