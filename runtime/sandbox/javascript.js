// QuickJS compiled to WebAssembly. The code is given no host function, so it cannot reach Node.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";

/** @param {import("quickjs-emscripten-core").QuickJSContext} context @param {string} code @returns {string | undefined} */
function evaluate(context, code) {
  const started = context.evalCode(`(async () => {${code}\n})().then(JSON.stringify)`, "code");
  context.runtime.executePendingJobs();
  const state = started.error
    ? /** @type {const} */ ({ type: "rejected", error: started.error })
    : context.getPromiseState(started.value);
  if (state.type === "fulfilled") return /** @type {string | undefined} */ (context.dump(state.value));
  if (state.type === "pending") throw new Error("The code waits for something that never happens.");
  /** @type {{name?: string, message?: string, stack?: string} | null} */
  const thrown = context.dump(state.error);
  const line = /code:(\d+)/.exec(thrown?.stack ?? "")?.[1];
  // With no memory left, QuickJS cannot even allocate an error.
  const message = thrown?.message
    ? `${thrown.name}: ${thrown.message}`
    : thrown
      ? JSON.stringify(thrown)
      : "It ran out of memory, or threw nothing.";
  throw new Error(line ? `${message} (line ${line})` : message);
}

/** @type {import("./sandbox-process.js").Prepare} */
export async function prepare({ code, input, variables }, memoryBytes) {
  // A fresh module for each job, left to the garbage collector. Its memory's maximum enforces the limit.
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: memoryBytes / 65_536 });
  const runtime = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newRuntime();
  runtime.setMaxStackSize(256 * 1024);
  const context = runtime.newContext();
  const globals = JSON.stringify(JSON.stringify({ dv: variables, input, metadata: {} }));
  context.evalCode(
    `Object.assign(globalThis, JSON.parse(${globals}), { console: new Proxy({}, { get: () => () => {} }) })`,
  );
  return () => evaluate(context, code);
}
