import type { ChildProcess } from "node:child_process";
import { on } from "node:events";
import type { Json, JsonObject } from "../../utils/json.ts";
import { Fault } from "../connector.ts";
import { ProcessPool } from "./process-pool.ts";

export interface Job {
  language: "python" | "javascript";
  code: string;
  input: JsonObject;
  variables: JsonObject;
  seconds: number;
}

type JobResult = { json: string } | { error: string };

/** A process sends `ready` once. For each job it sends `started` as the code begins, then the result. */
export type SandboxMessage = "ready" | "started" | JobResult;

/** Past this many at once, waiting ones included, a job is refused. */
const MOST_RUNNING = 32;

const pools = { python: new ProcessPool("python"), javascript: new ProcessPool("javascript") };
let running = 0;

/** Starts Python in the background, so that the first function does not wait for it. */
export function warmUpPython(): void {
  pools.python.warmUp();
}

/** If this throws, the process may still be running the code. */
async function runOn(child: ChildProcess, job: Job, signal: AbortSignal): Promise<JobResult> {
  const timeout = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  try {
    const messages = on(child, "message", {
      signal: AbortSignal.any([signal, timeout.signal]),
      close: ["exit"],
    });
    child.send(job);
    for await (const [message] of messages as AsyncIterable<["started" | JobResult]>) {
      if (message !== "started") return message;
      timer = setTimeout(() => timeout.abort(), job.seconds * 1000);
    }
    throw new Fault("error", "The sandbox stopped before the code had finished.");
  } catch (error) {
    throw timeout.signal.aborted
      ? new Fault("timeout", `The code ran for more than ${job.seconds} s and was stopped.`)
      : error;
  } finally {
    clearTimeout(timer);
  }
}

export async function runInSandbox(job: Job, signal: AbortSignal): Promise<Json> {
  if (running >= MOST_RUNNING)
    throw new Fault("error", `${MOST_RUNNING} functions are running already. Try again.`);
  const pool = pools[job.language];
  // The pool's processes are unref'd, so without this Node could exit while the job runs.
  const keepAlive = setInterval(() => {}, 60_000);
  running++;
  try {
    const child = await pool.acquire(signal);
    const result = await runOn(child, job, signal).catch((error: unknown) => {
      child.kill("SIGKILL");
      throw error;
    });
    pool.release(child);
    if ("error" in result) throw new Fault("error", result.error);
    return JSON.parse(result.json) as Json;
  } finally {
    running--;
    clearInterval(keepAlive);
  }
}
