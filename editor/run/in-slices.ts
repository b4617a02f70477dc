import { nextTask } from "../browser/next-task.ts";

/** Work that can pause. It yields what it has done since it last did, counted in inputs played. */
export type Work<Value = void> = Generator<number, Value, void>;

/** A few milliseconds' worth. */
const SLICE = 100;

/** Little work is finished before this returns. More goes on between frames. */
export function inSlices(work: Work): void {
  for (let done = 0; done < SLICE;) {
    const step = work.next();
    if (step.done) return;
    done += step.value;
  }
  void nextTask().then(() => inSlices(work));
}
