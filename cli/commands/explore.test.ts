import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openFile } from "../../formats/open.ts";
import { flowOf } from "../../formats/retell/files.testing.ts";
import { catalog } from "../../nodes/index.ts";
import { fixed, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { diffCommand } from "./diff.ts";
import { exploreCommand } from "./explore.ts";
import { reportCommand } from "./report.ts";
import { testCommand } from "./test.ts";
import { compile } from "../../engine/machine/program.ts";
import { explore } from "../../engine/review/explore.ts";
import { runTests } from "../../engine/review/run-test.ts";

const REAL_FLOWS = "../shared/real-flows/retell";

async function contextIn(path) {
  const { value } = await openFile(readFileSync(path, "utf8"), path);
  return { project: value.project, catalog };
}

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "callboard-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function written(name, json) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, JSON.stringify(json));
  return path;
}

describe.each(readdirSync("public/examples"))("the example %s", (file) => {
  it("has test calls, which pass", async () => {
    const results = runTests(compile(await contextIn(`public/examples/${file}`)));
    expect(results.length).toBeGreaterThanOrEqual(3);
    expect(results.filter(({ passed }) => !passed).map(({ name, failures }) => [name, failures])).toEqual([]);
  });

  it("leaves the explorer no exit undecided", async () => {
    expect(explore(await contextIn(`public/examples/${file}`)).counts.undecided).toBe(0);
  });
});

it(
  "leaves at most 1% of exits undecided in each published Retell flow",
  { timeout: 180_000 },
  async ({ skip }) => {
    skip(!existsSync(REAL_FLOWS), `${REAL_FLOWS} is absent`);
    for (const file of readdirSync(REAL_FLOWS)) {
      const { counts } = explore(await contextIn(`${REAL_FLOWS}/${file}`));
      expect(counts.undecided, file).toBeLessThanOrEqual(counts.total / 100);
    }
  },
);

it("saves explored calls, which pass until an edit that diff and the report then show", async () => {
  const folder = scratchFolder();
  const [saved, edited, junit, output] = ["saved.json", "edited.json", "junit.xml", "review.html"].map(
    (name) => join(folder, name),
  );
  const explored = await exploreCommand("public/examples/order-status.callboard.json", { save: saved });
  expect(explored).toMatchObject({
    status: 0,
    json: { exits: { undecided: 0 }, unreachedSteps: [], findings: [] },
  });
  expect(await testCommand(saved, {})).toMatchObject({ status: 0, json: { failed: 0 } });

  writeFileSync(
    edited,
    readFileSync(saved, "utf8").replace('order_status = \\"shipped\\"', 'order_status = \\"sent\\"'),
  );
  expect((await testCommand(edited, { junit })).status).toBe(1);
  expect(readFileSync(junit, "utf8")).toContain("<failure message=");
  const { status, json } = await diffCommand(saved, edited);
  expect([status, json.changes.length, json.changedCalls[0].name]).toEqual([
    0,
    1,
    "A shipped order is on its way",
  ]);
  expect((await reportCommand(edited, { output })).status).toBe(1);
  expect(readFileSync(output, "utf8")).toContain(">failed</span>A shipped order is on its way");
});

it("lists a few of each kind of finding, and all of them if asked", async () => {
  const ids = Array.from({ length: 12 }, (_, index) => `s${index}`);
  const links = Object.fromEntries(ids.map((id) => [id, id]));
  const menu = step("menu", "agent", { greeting: fixed("Hi {{who}}") }, links, {
    conditions: ids.map((id) => words(id)),
  });
  const { project } = contextOf([menu, ...ids.map((id) => step(id, "say", { line: fixed("Bye") }))]);
  const file = written("menu.json", project);
  const { text, json } = await exploreCommand(file, {});
  expect(json.findings.filter(({ code }) => code === "dead-end")).toHaveLength(12);
  expect(text).toMatch(/dead-end, 12\)[^]*And 4 more[^]*unset-variable, 1\)/);
  expect((await exploreCommand(file, { all: true })).text).not.toContain(" more");
});

it("compares two Retell files by what they hold, not by what they are called", async () => {
  const dialling = (number) =>
    flowOf([
      {
        id: "desk",
        type: "transfer_call",
        transfer_destination: { type: "predefined", number },
        transfer_option: { type: "cold_transfer" },
      },
    ]);
  const old = written("old.json", dialling("+14155550101"));
  expect((await diffCommand(old, written("same.json", dialling("+14155550101")))).json.changes).toEqual([]);
  const { json } = await diffCommand(old, written("new.json", dialling("+14155550199")));
  expect(json.changes).toHaveLength(1);
  expect(json.changedCalls[0].message).toContain(
    "sends “+14155550199” outside as the address; before, it sent “+14155550101”",
  );
});
