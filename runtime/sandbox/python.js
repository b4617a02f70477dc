// Runs a designer's `main(input)`. Each job starts from a snapshot of the interpreter, so none sees another's data.
import { evaluate, NO_ACCESS, snapshot } from "./cpython.js";

const HARNESS = `
import json, math, os, re, sys
from collections.abc import Iterator, MappingView

os.environ.clear()

def preload(names):
    for name in names:
        try:
            __import__(name)
        except Exception:
            pass  # The job's own import reports it.
    return ""

def plain_key(key):
    if isinstance(key, tuple):
        return ",".join(map(plain_key, key))
    return key if isinstance(key, str) else json.dumps(plain(key)).strip('"').removesuffix(".0")

def plain(value):
    match value:
        case None | bool() | str():
            return value
        case int():
            return value if abs(value) <= 2**53 else str(value)
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {plain_key(key): plain(item) for key, item in value.items()}
        case list() | tuple() | set() | frozenset() | Iterator():
            return [plain(item) for item in value]
        case bytes():
            return {"type": "Buffer", "data": list(value)}
        case range() | MappingView() | re.Match():
            return repr(value)
    raise TypeError(f"main returned a {type(value).__name__}, which JSON cannot hold. Turn it into text first.")

def describe(error):
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, PermissionError):
        text = ${JSON.stringify(NO_ACCESS)}
    line = getattr(error, "lineno", None) if isinstance(error, SyntaxError) else None
    trace = error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == "<function>":
            line = trace.tb_lineno
        trace = trace.tb_next
    return type(error).__name__ + (f": {text}" if text else "") + (f" (line {line})" if line else "")

def run(job):
    if "random" in sys.modules:
        sys.modules["random"].seed()  # Its state is part of the snapshot.
    sys.modules["socket"] = None  # It could not connect, so fail at the import.
    module = sys.modules["function"] = type(sys)("function")
    try:
        exec(compile(job["code"], "<function>", "exec"), vars(module))
        return json.dumps({"value": plain(module.main(job["input"]))})
    except BaseException as error:
        return json.dumps({"error": describe(error)})
`;

/** @param {unknown} value @returns {string} A Python expression for it. */
const literal = (value) => `json.loads(${JSON.stringify(JSON.stringify(value))})`;

evaluate(`exec(${JSON.stringify(HARNESS)}) or ""`);
let restore = snapshot();
/** @type {Set<string>} */
const preloaded = new Set();

/** @param {string} code @returns {string[]} The public modules that it seems to import. */
function modulesIn(code) {
  const lists = [...code.matchAll(/^[ \t]*(?:from|import) +([\w., ]+)/gm)].map(
    ([, list = ""]) => list.split(" import ")[0],
  );
  const names = lists
    .join()
    .split(",")
    .flatMap((item) => /^ *([a-z][a-z\d.]*)\b/.exec(item)?.[1] ?? []);
  // datetime imports this one on first use.
  return code.includes("strptime") ? [...names, "_strptime"] : names;
}

/** @type {import("./sandbox-process.js").Prepare} */
export async function prepare({ code, input }, memoryBytes) {
  restore(memoryBytes);
  // The standard library ships as source, and compiling one module can take half a second. So the code's imports
  // are done outside its timeout, and once: they join the snapshot.
  const names = modulesIn(code).filter((name) => !preloaded.has(name));
  if (names.length > 0) {
    for (const name of names) preloaded.add(name);
    evaluate(`preload(${literal(names)})`);
    restore = snapshot();
    restore(memoryBytes);
  }
  return () => {
    /** @type {{ value?: unknown, error?: string }} */
    const { value, error } = JSON.parse(evaluate(`run(${literal({ code, input })})`));
    if (error !== undefined) throw new Error(error);
    return JSON.stringify(value);
  };
}
