import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { createMachine } from "xstate";
import { saveProject } from "../engine/document/save.ts";
import { fixed, contextOf, step } from "../nodes/scripted-call.testing.ts";
import { modelEndpoint } from "../runtime/model/endpoint.testing.ts";
import { shopTurn } from "../runtime/model/shop-model.testing.ts";
import { callboard } from "./driver/command.ts";

const DENTAL = "public/examples/dental-line.callboard.json";
const REAL = "../shared/real-flows";

function json(args, input = "") {
  const { status, stdout } = callboard([...args, "--json"], input);
  return { status, ...JSON.parse(stdout) };
}

function scratch(name, content?) {
  mkdirSync(test.info().outputDir, { recursive: true });
  const path = test.info().outputPath(name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

const broken = () =>
  scratch(
    "broken.json",
    saveProject(contextOf([step("a", "say", { line: fixed("Hi") }, { next: "gone" })]).project),
  );

test("check gives 0 for a sound flow and 1 for one with errors", () => {
  expect(json(["check", DENTAL])).toMatchObject({ status: 0, problems: [] });
  const result = json(["check", broken()]);
  expect(result).toMatchObject({ status: 1, steps: 2 });
  expect(result.problems[0]).toEqual({
    severity: "error",
    code: "dangling-link",
    step: "a",
    message: expect.stringMatching(/^a: /),
  });
});

test("unusable input gives 2 and its cause, with no stack trace, and writes nothing", () => {
  const output = scratch("kept.json", "kept");
  const cases = [
    [scratch("cut.json", readFileSync(DENTAL, "utf8").slice(0, 700)), /cut short.*line \d+/],
    [scratch("other.json", '{"name": "A list"}'), /not a call flow/],
    [scratch("empty.json", ""), /empty/],
    [scratch("missing.json"), /no such file/],
    ["public", /folder/],
  ];
  for (const [file, cause] of cases) {
    const { status, stderr } = callboard(["import", file, "-o", output]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect(json(["check", file])).toEqual({ status: 2, error: { message: expect.stringMatching(cause) } });
  }
  expect(readFileSync(output, "utf8")).toBe("kept");
  expect(json(["export", DENTAL, "--to", "fax", "-o", output]).status).toBe(2);
  expect(callboard(["frobnicate"]).status).toBe(2);
});

test("eval gives a value, or an error", () => {
  expect(json(["eval", "text(price * 3)", "--vars", '{"price": 19.99}'])).toEqual({
    status: 0,
    value: "59.97",
  });
  expect(json(["eval", "-1 - 2"]).value).toBe(-3);
  expect(
    json(["eval", 'llm: "Upset?" OR (tries > 3)', "--vars", '{"tries": 0}', "--llm", "true"]).value,
  ).toBe(true);
  expect(json(["eval", '"5" + 1'])).toMatchObject({
    status: 1,
    error: { message: expect.stringContaining("number(") },
  });
  expect(json(["eval", "trys", "--vars", '{"tries": 0}']).error.message).toContain("tries");
  expect(json(["eval", 'llm: "Upset?"']).error.message).toContain("--llm");
  expect(json(["eval", "1", "--vars", "{a: 1}"]).status).toBe(2);
});

test("errors block an export unless it is a draft", () => {
  const output = scratch("out.json");
  expect(json(["export", broken(), "--to", "xstate", "-o", output])).toMatchObject({ status: 1, files: [] });
  expect(existsSync(output)).toBe(false);
  expect(json(["export", broken(), "--to", "xstate", "-o", output, "--draft"])).toMatchObject({
    status: 0,
    files: [output],
  });
  expect(Object.keys(createMachine(JSON.parse(readFileSync(output, "utf8"))).states.Main!.states)).toContain(
    "a",
  );
});

test("a further agent's file has the name that the instructions give", () => {
  const { files, instructions } = json(["export", DENTAL, "--to", "retell", "-o", scratch("line.json")]);
  expect(files).toEqual([scratch("line.json"), scratch("line-transfer-agent.json")]);
  expect(instructions[0]).toContain("ends in -transfer-agent");
  expect(files.every(existsSync)).toBe(true);
});

test("importing a project writes the same bytes", () => {
  const output = scratch("copy.callboard.json");
  expect(callboard(["import", DENTAL, "-o", output]).status).toBe(0);
  expect(readFileSync(output, "utf8")).toBe(readFileSync(DENTAL, "utf8"));
});

test("a call typed in the terminal replays from its recording, but not on another flow", () => {
  const recording = scratch("call.json");
  const played = json(["run", DENTAL, "--record", recording], "My tooth hurts\n1\n007123\n/hangup\n");
  expect(played).toMatchObject({
    status: 0,
    ending: { reason: "user_hangup" },
    variables: { patient_number: "007123" },
  });
  expect(json(["run", DENTAL, "--inputs", recording]).trace).toEqual(played.trace);
  expect(json(["run", broken(), "--inputs", recording]).error.message).toContain("does not fit this flow");
});

test("a recording that could not be written is refused before the call is played", () => {
  const { status, stdout, stderr } = callboard(["run", DENTAL, "--record", scratch("absent/call.json")]);
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining("no such file or folder")]);
});

test("tools follows the channel", () => {
  const offered = (channel) =>
    json([
      "tools",
      "public/examples/after-hours-callbacks.callboard.json",
      "--channel",
      channel,
    ]).agents[0].tools.map(({ name }) => name);
  expect(offered("phone")).toEqual(expect.arrayContaining(["book_callback", "update_contact"]));
  expect(offered("phone")).not.toContain("set_thinking_hint");
  expect(offered("chat")).toContain("set_thinking_hint");
  expect(json(["tools", DENTAL, "--agent", "Nobody"]).status).toBe(2);
});

test("every command has help with an example, and piped output has no colour", () => {
  const commands = [...callboard(["--help"]).stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(
    ([, name]) => name,
  );
  expect(commands).toEqual(
    expect.arrayContaining([
      "open",
      "check",
      "eval",
      "import",
      "export",
      "run",
      "tools",
      "test",
      "explore",
      "diff",
      "report",
    ]),
  );
  for (const name of commands) expect(callboard([name, "--help"]).stdout).toContain(`callboard ${name} `);
  expect(callboard(["check", broken()]).stdout).not.toContain("\u001b");
});

test("the built command talks to a model and runs Python", async () => {
  const endpoint = await modelEndpoint(shopTurn);
  const args = ["run", "public/examples/order-status.callboard.json", "--json", "--connect", "python,skill"];
  const model = ["--model", "m", "--base-url", endpoint.url, "--persona", "Waiting for a tent"];
  const env = { ...process.env, CALLBOARD_CONFIG_DIR: scratch("config") };
  const { stdout } = await promisify(execFile)(process.execPath, ["dist/cli/main.js", ...args, ...model], {
    env,
  }).finally(() => endpoint.close());
  expect(stdout).toContain("Order 1057 is being packed");
});

test("every chunk of the build loads, and the library shares its user's xstate", () => {
  const chunks = readdirSync("dist/chunks").filter((name) => /-[\w-]{8}\.js$/.test(name));
  expect(chunks.length).toBeGreaterThan(20);
  const script = chunks.map((name) => `await import("./dist/chunks/${name}");`).join("");
  // Some chunks import the entry, which runs a command.
  execFileSync(process.execPath, ["--input-type=module", "--eval", script, "check", DENTAL]);

  const code = chunks.map((name) => readFileSync(`dist/chunks/${name}`, "utf8")).join("");
  expect(code.includes('from "xstate"')).toBe(true);
  expect(code.includes("node_modules/xstate/")).toBe(false);
});

test("published Retell files check, and lookalikes are refused", () => {
  test.skip(!existsSync(REAL), `${REAL} is absent`);
  for (const name of readdirSync(`${REAL}/retell`))
    expect(json(["check", `${REAL}/retell/${name}`]).steps, name).toBeGreaterThan(1);
  for (const name of readdirSync(`${REAL}/not-a-flow`))
    expect(json(["check", `${REAL}/not-a-flow/${name}`]).status, name).toBe(2);
});
