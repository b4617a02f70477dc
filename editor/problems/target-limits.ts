import type { Remote } from "comlink";
import type { Problem } from "../../engine/document/problem.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { targetProblems } from "../../formats/target-limits.ts";
import { callWorker } from "../browser/call-worker.ts";
import type { Prepare } from "../export/worker.ts";

let running: AbortController | undefined;

/** Makes the trial export off the main thread. A later call aborts this one, which then rejects. */
export function targetProblemsInWorker(ctx: ProjectContext): Promise<Problem[]> {
  return targetProblems(ctx, ({ project }, target) => {
    running?.abort();
    running = new AbortController();
    const worker = new Worker(new URL("../export/worker.ts", import.meta.url), { type: "module" });
    return callWorker(worker, (prepare: Remote<Prepare>) => prepare(project, target, "live"), running.signal);
  });
}
