import { proxy, type Remote } from "comlink";
import { create } from "zustand";
import type { Project } from "../../engine/document/project.ts";
import type { Comparison } from "../../engine/review/compare.ts";
import type { Exploration } from "../../engine/review/explore.ts";
import type { Progress } from "../../engine/review/explore/explorer.ts";
import { isEqual } from "../../utils/json.ts";
import { callWorker } from "../browser/call-worker.ts";
import { useDocument, onProjectOpened } from "../state/document.ts";
import { download, fileStem } from "../browser/download.ts";
import { toast } from "../ui/toast.ts";
import type { Jobs } from "./worker.ts";

export type ReviewTab = "tests" | "explore" | "compare" | "comments";
type Job = keyof Jobs;

interface ReviewState {
  tab: ReviewTab;
  /** The id of the expanded test call. */
  openTest?: string;
  draftComment?: string;
  /** The running jobs, each with its cancel function. */
  running: Partial<Record<Job, () => void>>;
  progress?: Progress;
  explored?: { project: Project; exploration: Exploration };
  compared?: { project: Project; earlier: Project; name: string; comparison: Comparison };
}

const NOTHING_YET: ReviewState = { tab: "tests", running: {} };

/** It outlives the panel, so that playing a finding in the simulator loses nothing. */
export const useReview = create<ReviewState>(() => NOTHING_YET);

onProjectOpened(() => {
  for (const stop of Object.values(useReview.getState().running)) stop?.();
  useReview.setState(NOTHING_YET, true);
});

/** Whether two states of a project are equal in everything that affects how calls go. */
export function runsAlike(a: Project, b: Project): boolean {
  const ignored = { name: "", description: "", layout: null, tests: null, comments: null };
  return isEqual({ ...a, ...ignored }, { ...b, ...ignored });
}

/** Runs a job in a worker. Resolves to undefined if it is cancelled or fails. */
async function inWorker<T>(job: Job, work: (jobs: Remote<Jobs>) => Promise<T>): Promise<T | undefined> {
  useReview.getState().running[job]?.();
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  useReview.setState(({ running }) => ({ running: { ...running, [job]: stop } }));
  try {
    return await callWorker(worker, work, stopping.signal);
  } catch {
    if (!stopping.signal.aborted)
      toast("The review could not finish. Reload the page and try again.", { tone: "danger" });
    return undefined;
  } finally {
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
