import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { newPage, run, terminalEnv } from "./tools.testing.ts";

let scratch;

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), "callboard-package-"));
  vi.stubEnv("CALLBOARD_CONFIG_DIR", join(scratch, "config"));
});
afterEach(() => rmSync(scratch, { recursive: true, force: true }));

/** What a clone would hold if the working tree were committed. */
function freshClone() {
  const clone = join(scratch, "clone");
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    encoding: "utf8",
  });
  for (const file of listed.split("\0")) if (file && existsSync(file)) cpSync(file, join(clone, file));
  return clone;
}

async function expectEditor(cwd, command, ...args) {
  const page = await newPage();
  const server = spawn(command, [...args, "--port", "0"], {
    cwd,
    env: terminalEnv(),
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  try {
    let printed = "";
    server.stdout.on("data", (piece) => (printed += piece));
    await expect
      .poll(() => printed.includes("Press Ctrl+C") || server.exitCode !== null, { timeout: 600_000 })
      .toBe(true);
    expect(printed).toContain("running at");
    await page.goto(/running at (\S+)/.exec(printed)[1]);
    await page.locator(".react-flow__node").first().waitFor({ state: "visible" });
  } finally {
    await page.goto("about:blank");
    if (server.exitCode === null) process.kill(-Number(server.pid), "SIGTERM");
    await exited;
  }
}

const PROGRAM = `
import { checkProject, expressions, loadRuntime, orThrow, type CallLog } from "callboard/runtime";

const runtime = orThrow(await loadRuntime("line.callboard.json"));
const call = orThrow(await runtime.startCall({ voice: { say() {} } }));
const log: CallLog = await call.ended;
// @ts-expect-error: the types are real ones
const wrong: number = log.callId;
await runtime.saveContact({ firstName: "Ana", phones: ["+14155550101"] });
const contact = await runtime.contacts.find({ phone: "+14155550101" });
const sum = expressions.compile("1 + 2")({});
console.log(JSON.stringify({ said: log.transcript[0]?.text, name: contact?.firstName, code: log.extracted.n, python: log.extracted.p, sum, problems: checkProject(runtime.project).length }));
await runtime.close();
`;

const GREETING = {
  format: "callboard",
  version: 1,
  library: [
    {
      id: "js",
      kind: "javascript-code",
      name: "answer",
      config: {
        description: "Multiplies",
        code: "return { n: 6 * 7 }",
        responseFields: [{ path: "n", variable: "n", type: "number" }],
      },
    },
    {
      id: "py",
      kind: "python-function",
      name: "next",
      config: {
        description: "Adds",
        code: 'def main(input):\n    return {"p": 42 + 1}',
        responseFields: [{ path: "p", variable: "p", type: "number" }],
      },
    },
  ],
  flows: [
    {
      id: "main",
      steps: [
        { id: "start", kind: "start", links: { next: "hello" } },
        {
          id: "hello",
          kind: "say",
          config: { line: { mode: "fixed", text: "Hello." } },
          links: { next: "code" },
        },
        { id: "code", kind: "use-tool", config: { item: "js" }, links: { otherwise: "python" } },
        { id: "python", kind: "use-tool", config: { item: "py" }, links: { otherwise: "end" } },
        { id: "end", kind: "end" },
      ],
    },
  ],
};

/** The checkout's compiler, on the installed package's declarations alone. */
function typeCheck(app, file, ...flags) {
  const strict = ["--ignoreConfig", "--strict", "--module", "nodenext", "--target", "es2023"];
  run(app, resolve("node_modules/.bin/tsc"), ...strict, ...flags, file);
}

async function expectWorkingInstall(from) {
  const app = join(scratch, "app");
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
  run(app, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", from);
  for (const name of ["@livekit", "livekit-server-sdk", "react"])
    expect(existsSync(join(app, "node_modules", name))).toBe(false);

  const bin = join(app, "node_modules/.bin/callboard");
  const file = "billing.callboard.json";
  cpSync(join(app, "node_modules/callboard/dist/editor/examples", file), join(app, file));
  writeFileSync(join(app, "line.callboard.json"), JSON.stringify(GREETING));
  const uses = {
    check: [[file]],
    eval: [["1 + 2"]],
    export: ["callboard", "xstate", "retell", "elevenlabs", "vapi", "pipecat", "mermaid"].map((to) => [
      file,
      "--to",
      to,
      "--draft",
      "-o",
      `${to}.out`,
    ]),
    import: [["retell.out", "-o", "back.callboard.json"]],
    run: [["line.callboard.json"]],
    secrets: [["list"]],
    tools: [[file, "--channel", "phone"]],
    test: [["line.callboard.json"]],
    explore: [["line.callboard.json"]],
    diff: [[file, file]],
    report: [["line.callboard.json", "-o", "report.html"]],
  };
  const commands = [
    ...run(app, bin, "--help")
      .split("Commands:")[1]
      .matchAll(/^ {2}([a-z]+)/gm),
  ].map(([, name]) => name);
  expect(Object.keys(uses)).toEqual(
    expect.arrayContaining(commands.filter((name) => name !== "open" && name !== "help")),
  );
  for (const [command, lists] of Object.entries(uses).filter(([name]) => commands.includes(name)))
    for (const args of lists)
      expect(JSON.parse(run(app, bin, command, ...args, "--json"))).not.toHaveProperty("error");
  await expectEditor(app, bin, "open", file);

  writeFileSync(join(app, "program.ts"), PROGRAM);
  typeCheck(app, "program.ts");
  expect(JSON.parse(run(app, process.execPath, "program.js"))).toMatchObject({
    said: "Hello.",
    name: "Ana",
    code: 42,
    python: 43,
    sum: { value: 3 },
    problems: 0,
  });
  return app;
}

test("a fresh clone starts without LiveKit, and what npm pack makes of it works elsewhere", async () => {
  const clone = freshClone();
  await expectEditor(clone, "npm", "start", "--");
  for (const name of ["@livekit/agents", "@livekit/rtc-node", "livekit-server-sdk"])
    expect(existsSync(join(clone, "node_modules", name))).toBe(false);

  writeFileSync(join(clone, "dist/chunks/old-build.js"), "");
  run(clone, "npm", "pack", "--pack-destination", scratch);
  const app = await expectWorkingInstall(
    join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith(".tgz")),
    ),
  );
  const installed = join(app, "node_modules/callboard");
  expect(readdirSync(join(installed, "dist/chunks"))).not.toContain("old-build.js");

  // With the optional peers beside it, the adapter loads, and the shipped worker fits the shipped types.
  for (const name of ["@livekit", "livekit-server-sdk", "@types/node"]) {
    rmSync(join(app, "node_modules", name), { recursive: true, force: true });
    run(app, "ln", "-s", resolve("node_modules", name), join("node_modules", name));
  }
  writeFileSync(join(app, "worker.ts"), readFileSync(join(installed, "examples/livekit-worker.ts")));
  typeCheck(app, "worker.ts", "--noEmit", "--skipLibCheck", "--types", "node");
  const script = 'console.log(typeof (await import("callboard/livekit")).runJob); process.exit()';
  expect(run(app, process.execPath, "--input-type=module", "--eval", script).trim()).toBe("function");
});

test("installed from a git URL, it works elsewhere", async () => {
  const clone = freshClone();
  run(clone, "git", "init", "--quiet");
  run(clone, "git", "add", ".");
  run(
    clone,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "--quiet",
    "-m",
    "Test",
  );
  await expectWorkingInstall(`git+${pathToFileURL(clone).href}`);
});
