// The entry of a sandbox process, which runs one language's jobs one at a time. A process can be killed whatever
// the code does. This folder's .js files are plain JavaScript so that Node can fork them unbuilt.

import { runInNewContext } from "node:vm";

/** @import { Job, SandboxMessage } from "./sandbox.ts" */

/**
 * Readies a clean interpreter for a job. Only the function that it returns counts against the job's timeout; that
 * runs the code, and gives its result as JSON or throws its error.
 * @typedef {(job: Job, memoryBytes: number) => Promise<() => string | undefined>} Prepare
 */

const MEMORY_BYTES = 64 * 1024 * 1024;
const LONGEST_RESULT = 1_000_000;

const { prepare } = await (process.argv[2] === "python" ? import("./python.js") : import("./javascript.js"));

/** @param {SandboxMessage} message @returns {Promise<unknown>} */
const send = (message) => new Promise((sent) => process.send?.(message, sent));

/** @param {Job} job @returns {Promise<SandboxMessage>} */
async function run(job) {
  try {
    const call = await prepare(job, MEMORY_BYTES);
    await send("started");
    // The parent kills this process at the timeout. This later one stops an endless loop if the parent has died.
    const timeout = Math.ceil(Math.max(0, job.seconds) + 1) * 1000;
    const json = runInNewContext("call()", { call }, { timeout }) ?? "null";
    return json.length > LONGEST_RESULT
      ? { error: "The result is larger than the limit of 1 MB." }
      : { json };
  } catch (error) {
    return { error: /** @type {Error} */ (error).message.slice(0, 2000) };
  }
}

process.on("message", (job) => void run(/** @type {Job} */ (job)).then(send));
await send("ready");
