// CPython compiled to WebAssembly, from the pyodide package. WebAssembly can act only through its imports, so the
// allowlist here is the whole sandbox: nothing relies on restricting Python code.
//
// `loadPyodide` is not used: it starts a bridge through which Python reaches all of Node, and takes three times as
// long. This uses the Emscripten module beneath it and CPython's C API, so package.json pins the exact version.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
// @ts-expect-error: the file has no declarations.
import createModule from "pyodide/pyodide.asm.mjs";

/** @typedef {((...args: number[]) => unknown) & { sig?: string }} WasmImport */

export const NO_ACCESS = "The sandbox has no files, network or processes.";

/** The only file, in Emscripten's in-memory file system. */
const STDLIB = "/lib/python314.zip";
const EPERM = 63;
const O_WRONLY_RDWR_CREAT_TRUNC = 0o1103;
const PY_EVAL_INPUT = 258;

/** Imports that are passed through. None opens or writes a file, or gives access to a JavaScript object. */
const ALLOWED = new Set(
  [
    // Start-up, and calls through C function pointers.
    "environ_get environ_sizes_get _emscripten_get_progname _Py_emscripten_runtime __hiwire_deduplicate_new",
    "_PyEM_TrampolineCall_JS",
    // Reading the in-memory file system.
    "fd_read fd_seek fd_close fd_fdstat_get _try_fcntl64 __syscall_fcntl64 __syscall_getcwd",
    "__syscall_stat64 __syscall_fstat64 __syscall_lstat64 _maybe_poll_async",
    // Time and randomness.
    "clock_time_get clock_res_get emscripten_date_now emscripten_get_now random_get",
    "_tzset_js _localtime_js _gmtime_js _mktime_js _timegm_js",
  ].flatMap((names) => names.split(" ")),
);

/** @param {string} file @returns {Buffer<ArrayBuffer>} */
const packaged = (file) => readFileSync(createRequire(import.meta.url).resolve(`pyodide/${file}`));

let heapLimit = Infinity;

/** @param {string} name @param {WasmImport} original @returns {WasmImport} What WebAssembly is given instead. */
function restricted(name, original) {
  if (ALLOWED.has(name)) return original;
  if (name === "emscripten_resize_heap") return (size) => size >>> 0 <= heapLimit && original(size);
  if (name === "__syscall_openat")
    return (folder, path, flags, mode) =>
      emscripten.UTF8ToString(path) === STDLIB && !(flags & O_WRONLY_RDWR_CREAT_TRUNC)
        ? original(folder, path, flags, mode)
        : -EPERM;
  // Python turns a failed system call into an OSError that the code can catch.
  if (name.startsWith("__syscall_")) return () => -EPERM;
  return () => {
    throw new Error(NO_ACCESS);
  };
}

// Emscripten takes local time from Date, and a function must give the same result on every machine.
process.env.TZ = "UTC";

const wasm = new WebAssembly.Module(packaged("pyodide.asm.wasm"));

const emscripten = await createModule({
  // Pyodide's additions to the module read this when it loads.
  API: { runtimeEnv: { IN_NODE: true }, config: {} },
  noInitialRun: true,
  // No standard input or output.
  noFSInit: true,
  thisProgram: "python",
  /** @param {{ env: Record<string, WasmImport> }} imports @param {(...made: unknown[]) => void} receive */
  instantiateWasm(imports, receive) {
    // In place, because Emscripten also fills the function table from this object. WASI's imports are the same one.
    const { env } = imports;
    for (const [name, original] of Object.entries(env))
      env[name] = Object.assign(restricted(name, original), { sig: original.sig });
    // The two that loadPyodide would add.
    env.Jsv_GetError_import = env.JsvError_Check = restricted("", () => {});
    receive(new WebAssembly.Instance(wasm, imports), wasm);
  },
  preRun: [
    (/** @type {{ ENV: object }} */ { ENV }) => Object.assign(ENV, { PYTHONHOME: "/", PYTHONHASHSEED: "0" }),
  ],
});
emscripten.FS.mkdirTree("/lib");
emscripten.FS.writeFile(STDLIB, packaged("python_stdlib.zip"));
emscripten._Py_InitializeEx(0);

const globals = emscripten._PyModule_GetDict(
  emscripten._PyImport_AddModule(emscripten.stringToNewUTF8("__main__")),
);

/**
 * Evaluates a Python expression that gives text. Nothing is freed: restoring a snapshot does that.
 * @param {string} expression
 * @returns {string}
 */
export function evaluate(expression) {
  const value = emscripten._PyRun_String(
    emscripten.stringToNewUTF8(expression),
    PY_EVAL_INPUT,
    globals,
    globals,
  );
  if (!value) throw new Error("Python could not finish. It may have run out of memory.");
  return emscripten.UTF8ToString(emscripten._PyUnicode_AsUTF8(value));
}

/**
 * Copies the interpreter's whole state, which is far quicker than starting another.
 * @returns {(memoryBytes: number) => void} Restores it, and lets the heap grow by that much.
 */
export function snapshot() {
  const heap = emscripten.HEAPU8.slice(0, emscripten._sbrk(0));
  const stack = emscripten.stackSave();
  return (memoryBytes) => {
    for (const stream of emscripten.FS.streams) if (stream) emscripten.FS.close(stream);
    emscripten.HEAPU8.fill(0, heap.length).set(heap);
    emscripten.stackRestore(stack);
    heapLimit = heap.length + memoryBytes;
  };
}
