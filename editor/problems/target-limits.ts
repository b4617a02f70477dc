import { wrap } from "comlink";
import type { Problem } from "../../engine/document/problem.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { targetProblems } from "../../formats/target-limits.ts";
import type { Prepare } from "../export/worker.ts";

let running: Worker | undefined;

/** The trial export is made off the main thread. A later call ends this one, which then never settles. */
export function targetProblemsInWorker(ctx: ProjectContext): Promise<Problem[]> {
  return targetProblems(ctx, async ({ project }, target) => {
    running?.terminate();
    const worker = (running = new Worker(new URL("../export/worker.ts", import.meta.url), {
      type: "module",
    }));
    const broken = new Promise<never>((_, reject) => worker.addEventListener("error", reject));
    try {
      return await Promise.race([wrap<Prepare>(worker)(project, target, "live"), broken]);
    } finally {
      worker.terminate();
    }
  });
}
