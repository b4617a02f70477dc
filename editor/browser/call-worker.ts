import { wrap, type Remote } from "comlink";

/** Runs one job in a new worker, then terminates it. Rejects if the worker fails to load or `signal` aborts. */
export async function callWorker<Api, T>(
  worker: Worker,
  job: (api: Remote<Api>) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const failed = new Promise<never>((_, reject) => {
    worker.addEventListener("error", reject);
    signal?.addEventListener("abort", reject);
  });
  try {
    return await Promise.race([job(wrap<Api>(worker)), failed]);
  } finally {
    worker.terminate();
  }
}
