import { proxy, wrap, type Remote } from "comlink";
import { create } from "zustand";
import type { Project } from "../../engine/document/project.ts";
import type { Comparison } from "../../engine/review/compare.ts";
import type { Exploration } from "../../engine/review/explore.ts";
import type { Progress } from "../../engine/review/explore/explorer.ts";
import { useDocument } from "../state/document.ts";
import { download, fileStem } from "../browser/download.ts";
import { toast } from "../ui/toast.ts";
import type { Jobs } from "./worker.ts";

export type ReviewTab = "tests" | "explore" | "compare" | "comments";
type Job = keyof Jobs;

interface ReviewState {
  tab: ReviewTab;
  /** The test call whose expectations are on show. */
  openTest?: string;
  draftComment?: string;
  /** The work that is under way, each with how to stop it. */
  running: Partial<Record<Job, () => void>>;
  progress?: Progress;
  explored?: { project: Project; exploration: Exploration };
  compared?: { project: Project; earlier: Project; name: string; comparison: Comparison };
}

const NOTHING_YET: ReviewState = { tab: "tests", running: {} };

/** It outlives the panel, so that playing a finding in the simulator loses nothing. */
export const useReview = create<ReviewState>(() => NOTHING_YET);

useDocument.subscribe(({ opened }, before) => {
  if (opened === before.opened) return;
  for (const stop of Object.values(useReview.getState().running)) stop?.();
  useReview.setState(NOTHING_YET, true);
});

/** Whether calls go the same way in two states of one project. */
export function runsAlike(a: Project, b: Project): boolean {
  return (["flows", "variables", "settings", "destinations", "library"] as const).every(
    (part) => a[part] === b[part],
  );
}

/** Does a job off the main thread. Gives nothing if it is stopped or fails. */
async function inWorker<T>(job: Job, work: (jobs: Remote<Jobs>) => Promise<T>): Promise<T | undefined> {
  useReview.getState().running[job]?.();
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  let stop = (): void => {};
  const stopped = new Promise<undefined>((resolve, reject) => {
    stop = () => resolve(undefined);
    worker.addEventListener("error", reject);
  });
  useReview.setState(({ running }) => ({ running: { ...running, [job]: stop } }));
  try {
    return await Promise.race([work(wrap<Jobs>(worker)), stopped]);
  } catch {
    toast("The review could not finish. Reload the page and try again.", { tone: "danger" });
    return undefined;
  } finally {
    worker.terminate();
    useReview.setState(({ running }) =>
      running[job] === stop ? { running: { ...running, [job]: undefined } } : {},
    );
  }
}

export async function exploreProject(): Promise<void> {
  const { project } = useDocument.getState();
  useReview.setState({ tab: "explore", progress: undefined });
  const onProgress = proxy((progress: Progress) => useReview.setState({ progress }));
  const exploration = await inWorker("explore", (jobs) => jobs.explore(project, onProgress));
  if (exploration) useReview.setState({ explored: { project, exploration } });
}

export async function compareWith(earlier: Project, name: string): Promise<void> {
  const { project } = useDocument.getState();
  const comparison = await inWorker("compare", (jobs) => jobs.compare(earlier, project));
  if (comparison) useReview.setState({ compared: { project, earlier, name, comparison } });
}

export async function downloadReport(): Promise<void> {
  const { project } = useDocument.getState();
  const { explored } = useReview.getState();
  const known = explored && runsAlike(explored.project, project) ? explored.exploration : undefined;
  const page = await inWorker("report", (jobs) => jobs.report(project, known));
  if (page) download(`${fileStem(project.name)}-review.html`, page, "text/html");
}
