import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { runtimeFor } from "../calls.testing.ts";
import { answerLive, callWith, serve } from "../library.testing.ts";
import { ProcessPool } from "./process-pool.ts";
import { runInSandbox } from "./sandbox.ts";

const run = (kind, code, timeoutSeconds = 8) =>
  answerLive(
    callWith(
      kind,
      { code, timeoutSeconds, arguments: [{ name: "n", type: "number" }] },
      { variables: { count: 7 } },
    ).useTool("tool", { n: 3 }),
  );
const python = (body, seconds) => run("python-function", `def main(input):\n    ${body}`, seconds);
const javascript = (code, seconds) => run("javascript-code", code, seconds);

test("Python gets its arguments, and returns JSON", async () => {
  expect((await python('return {"half": input["n"] / 2, "all": (1, None), "big": 10**20}')).data).toEqual({
    half: 1.5,
    all: [1, null],
    big: "100000000000000000000",
  });
});

test("JavaScript gets the variables as text, may await, and keeps nothing between runs", async () => {
  const code =
    "globalThis.runs = (globalThis.runs ?? 0) + 1; console.log(1); return { sum: dv.count + await input.n, runs } // done";
  await javascript(code);
  expect((await javascript(code)).data).toEqual({ sum: "73", runs: 1 });
});

test.each([
  [`return open(${JSON.stringify(fileURLToPath(import.meta.url))}).read()`, "no files"],
  ["import socket", "socket"],
  ["return 'a' * 10**9", "MemoryError"],
  ["return main(input)", "RecursionError"],
  ["return 1 / 0", "division by zero (line 2)"],
  ["return (", "SyntaxError"],
  ["return 'a' * 2000000", "larger than the limit"],
])("Python: %s is an error", async (body, words) => {
  expect((await python(body)).error).toContain(words);
});

test.each([
  ["return require('node:fs')", "not defined"],
  ["return process.env", "not defined"],
  ["const a = []; for (;;) a.push(new ArrayBuffer(4e6))", "memory"],
  ["const f = () => f(); f()", "stack"],
  ["\nnull.x", "(line 2)"],
  ["await new Promise(() => {})", "never happens"],
])("JavaScript: %s is an error", async (code, words) => {
  expect((await javascript(code)).error).toContain(words);
});

test("endless loops are stopped", async () => {
  const answers = await Promise.all([python("while True: pass", 1), javascript("for (;;);", 1)]);
  expect(answers.map(({ outcome }) => outcome)).toEqual(["timeout", "timeout"]);
});

const job = (language, code, seconds = 600) => ({ language, code, input: {}, variables: {}, seconds });
const never = () => new AbortController().signal;

test.each([
  ["python", "def main(input):\n    while True: pass", "def main(input): return 1"],
  ["javascript", "for (;;);", "return 1"],
])("%s: other calls are answered during endless loops", async (language, endless, short) => {
  const hangUp = new AbortController();
  const loops = [1, 2].map(() =>
    runInSandbox(job(language, endless), hangUp.signal).catch(({ name }) => name),
  );
  onTestFinished(() => hangUp.abort());

  expect(await runInSandbox(job(language, short), never())).toBe(1);
  hangUp.abort();
  expect(await Promise.all(loops)).toEqual(["AbortError", "AbortError"]);
});

test("a burst of 32 jobs is answered, each with its own result, and one more is refused", async () => {
  const burst = Array.from({ length: 32 }, (_, n) =>
    runInSandbox(job("python", `def main(input): return ${n}`), never()),
  );
  await expect(runInSandbox(job("javascript", "return 1"), never())).rejects.toThrow(
    "32 functions are running",
  );
  expect(await Promise.all(burst)).toEqual([...burst.keys()]);
});

test("Python's results become JSON", async () => {
  const values = `[float("nan"), 2.0, 2**53 + 1, {1}, zip("a", [1]), {1: 0, None: 0, 2.0: 0, ("a", 1): 0}, "é😀"]`;
  expect((await python(`print("ignored"); return ${values}`)).data).toEqual([
    null,
    2,
    "9007199254740993",
    [1],
    [["a", 1]],
    { 1: 0, null: 0, 2: 0, "a,1": 0 },
    "é😀",
  ]);
  expect((await python("import datetime; return datetime.date(2030, 1, 2)")).error).toContain(
    "main returned a date",
  );
});

test("Python has classes, formatting, the standard library and a clock in UTC", async () => {
  const code = `
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

@dataclass
class Line:
    price: Decimal

def main(input):
    total = Line(Decimal("1.10")).price * input["n"]
    day = datetime.strptime("2030-01-02", "%Y-%m-%d")
    return ["{} for %d".format(total) % 3, Counter("aab"), day.timestamp(), datetime.now().year]`;
  expect((await run("python-function", code)).data).toEqual([
    "3.30 for 3",
    { a: 2, b: 1 },
    Date.UTC(2030, 0, 2) / 1000,
    new Date().getUTCFullYear(),
  ]);
});

test("Python's imports are loaded before the code and its timeout start", async () => {
  const code = `
import sys
loaded = [name in sys.modules for name in ("csv", "shlex", "html.parser", "wave")]
import csv as table, shlex
from html.parser import HTMLParser
def main(input): return loaded`;
  expect((await run("python-function", code)).data).toEqual([true, true, true, false]);
});

test("a runtime starts Python in advance only if its project runs some", async () => {
  const warmUp = vi.spyOn(ProcessPool.prototype, "warmUp");
  await runtimeFor("public/examples/dental-line.callboard.json");
  await runtimeFor("public/examples/order-status.callboard.json", { connectors: { python: vi.fn() } });
  expect(warmUp).not.toHaveBeenCalled();
  await runtimeFor("public/examples/order-status.callboard.json");
  expect(warmUp).toHaveBeenCalledOnce();
});

test("Python keeps nothing between runs, not even the state of random", async () => {
  const body =
    "import json, random; json.runs = getattr(json, 'runs', 0) + 1; return [json.runs, random.random()]";
  const results = [];
  // More runs than there are idle processes, so that one is used twice.
  while (results.length < 4) results.push((await python(body)).data);
  expect(results.map(([runs]) => runs)).toEqual([1, 1, 1, 1]);
  expect(new Set(results.map(([, random]) => random)).size).toBe(4);
});

test("Python may use 64 MB, also after a run that broke the interpreter", async () => {
  expect((await python("a = []\n    while True: a.append([len(a)])")).error).toContain("MemoryError");
  expect((await python("import os; os._exit(1)")).outcome).toBe("error");
  expect((await python("a = []\n    for _ in range(200000): a = [a]\n    return repr(a)")).outcome).toBe(
    "error",
  );
  for (const _ of [1, 2]) expect((await python("return len('a' * 60_000_000)")).data).toBe(60_000_000);
  expect((await python("return len('a' * 100_000_000)")).error).toContain("MemoryError");
});

test("Python reaches no file, server, process or environment variable", async () => {
  const folder = mkdtempSync(join(tmpdir(), "callboard-sandbox-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "private.txt"), "private");
  const [existing, made] = ["private.txt", "made.txt"].map((name) => JSON.stringify(join(folder, name)));
  const server = await serve(() => "private");
  vi.stubEnv("CALLBOARD_SECRET_test", "private");
  onTestFinished(() => void vi.unstubAllEnvs());

  for (const [body, words] of [
    [`import os; return os.read(os.open(${existing}, os.O_RDONLY), 9)`, "no files"],
    [`import os; return os.listdir(${JSON.stringify(folder)})`, "no files"],
    [`import os; os.remove(${existing})`, "no files"],
    [`open(${made}, "w")`, "no files"],
    ['import json; open(json.__loader__.archive, "r+")', "no files"],
    [`import _socket; _socket.socket().connect(("127.0.0.1", ${new URL(server.url).port}))`, "network"],
    [`import urllib.request; urllib.request.urlopen("${server.url}")`, "network"],
    [`import os; os.system("echo > " + ${made})`, "processes"],
    [`import subprocess; subprocess.run(["touch", ${made}])`, "processes"],
    ["import js", "No module named 'js'"],
    ['import ctypes; return ctypes.CDLL(None).emscripten_run_script_int(b"1")', "The sandbox has no"],
  ])
    expect((await python(body)).error, body).toContain(words);
  expect((await python("import os; return dict(os.environ)")).data).toEqual({});
  expect([readdirSync(folder), server.received]).toEqual([["private.txt"], []]);
});
