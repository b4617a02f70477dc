import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { Json, JsonObject } from "../../utils/json.ts";
import { Fault } from "../connector.ts";

export interface Job {
  language: "python" | "javascript";
  code: string;
  input: JsonObject;
  variables: JsonObject;
  seconds: number;
}

export type Report = { json: string } | { error: string };

/** Nothing queues, so one slow function never holds up another call's. Past this many at once, a job is refused. */
const MOST_RUNNING = 32;
const KEPT_WARM = 2;
// The build puts the script beside this module's chunk.
const SCRIPT = fileURLToPath(new URL(/* @vite-ignore */ "./sandbox-process.js", import.meta.url));

const warm = new Set<ChildProcess>();
let running = 0;

function start(): ChildProcess {
  // An empty environment, so that even a fault in an interpreter finds no key there.
  const child = fork(SCRIPT, { env: {}, execArgv: [], stdio: ["ignore", "ignore", "ignore", "ipc"] });
  const forget = (): boolean => warm.delete(child);
  return child.on("exit", forget).on("error", forget);
}

async function nextMessage(child: ChildProcess, signal: AbortSignal): Promise<unknown> {
  const heard = new AbortController();
  const options = { signal: AbortSignal.any([signal, heard.signal]) };
  const died = once(child, "exit", options).then(() =>
    Promise.reject(new Fault("error", "The sandbox stopped before the code had finished.")),
  );
  try {
    return ((await Promise.race([once(child, "message", options), died])) as unknown[])[0];
  } finally {
    heard.abort();
  }
}

export async function runInSandbox(job: Job, signal: AbortSignal): Promise<Json> {
  if (running >= MOST_RUNNING)
    throw new Fault("error", `${MOST_RUNNING} functions are running already. Try again.`);
  const [waiting] = warm;
  const child = waiting ?? start();
  let limit: AbortSignal | undefined;
  warm.delete(child);
  child.channel?.ref();
  running++;
  try {
    if (!waiting) await nextMessage(child, signal);
    limit = AbortSignal.timeout(Math.ceil(Math.max(0, job.seconds) * 1000));
    child.send(job);
    const report = (await nextMessage(child, AbortSignal.any([signal, limit]))) as Report;
    if ("error" in report) throw new Fault("error", report.error);
    if (warm.size < KEPT_WARM) warm.add(child);
    return JSON.parse(report.json) as Json;
  } catch (error) {
    throw limit?.aborted
      ? new Fault("timeout", `The code ran for more than ${job.seconds} s and was stopped.`)
      : error;
  } finally {
    running--;
    if (!warm.has(child)) child.kill("SIGKILL");
    // A warm process keeps nobody waiting, and ends by itself when its channel closes.
    child.unref();
    child.channel?.unref();
  }
}
