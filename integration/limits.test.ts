import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { edit, openDocument, useDocument } from "../editor/state/document.ts";
import { useToasts } from "../editor/ui/toast.ts";
import { LIMITS, renderTemplate } from "../expression-lang/index.ts";
import { exceededLimit } from "../engine/checks/exceeded-limit.ts";
import { CALL_LIMITS, FILE_LIMITS, PROJECT_LIMITS } from "../engine/document/limits.ts";
import { measure } from "../engine/document/measure.ts";
import { readJson } from "../engine/document/read-json.ts";
import { saveProject } from "../engine/document/save.ts";
import { loadRecording } from "../engine/run/recording.ts";
import { EXPORT_TARGETS, exportProject } from "../formats/export.ts";
import { openFile } from "../formats/open.ts";
import { fixed, rule, contextOf, ScriptedCall, step, words } from "../nodes/scripted-call.testing.ts";
import { everyKind } from "./samples.ts";

const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const ends = (count, more = {}) => times(count, (at) => step(`s${at}`, "end", {}, {}, more));
const nested = (levels) => (levels === 0 ? 1 : [nested(levels - 1)]);

const SHAPES = [
  ["steps", FILE_LIMITS.steps, (count) => contextOf(ends(count - 1))],
  ["nested values", FILE_LIMITS.nesting, (count) => contextOf([], { origin: { deep: nested(count - 2) } })],
  [
    "subflows",
    PROJECT_LIMITS.subflows,
    (count) => contextOf([], { flows: times(count, (at) => ({ id: `f${at}` })) }),
  ],
  [
    "library items",
    PROJECT_LIMITS.libraryItems,
    (count) => contextOf([], { library: times(count, (at) => ({ id: `l${at}`, kind: "skill" })) }),
  ],
  [
    "destinations",
    PROJECT_LIMITS.destinations,
    (count) => contextOf([], { destinations: times(count, (at) => ({ id: `d${at}` })) }),
  ],
  [
    "from-anywhere steps",
    PROJECT_LIMITS.anywhere,
    (count) => contextOf(ends(count, { anywhere: words("bye") })),
  ],
  [
    "entries",
    PROJECT_LIMITS.entries,
    (count) => contextOf([step("a", "agent", {}, {}, { conditions: times(count, (at) => words(`c${at}`)) })]),
  ],
  [
    "variables",
    PROJECT_LIMITS.variables,
    (count) => contextOf(times(count, (at) => step(`s${at}`, "keypad", { variable: `v${at}` }))),
  ],
  [
    "places that set one",
    PROJECT_LIMITS.settersTimesVariables / 2500,
    (count) => contextOf(times(count, (at) => step(`s${at}`, "keypad", { variable: `v${at % 2500}` }))),
  ],
  [
    "briefings",
    PROJECT_LIMITS.briefedSteps / 100,
    (count) =>
      contextOf([
        ...times(count, (at) => step(`t${at}`, "transfer", { mode: "agentic" }, { briefing: "s0" })),
        ...times(100, (at) => step(`s${at}`, "say", {}, { next: `s${at + 1}` })),
      ]),
  ],
];

test.each(SHAPES)(
  "%s: what can be drawn reopens, and one more is refused as a file and as an edit",
  async (name, limit, make) => {
    const [inside, outside] = [make(limit).project, make(limit + 1).project];
    openDocument(contextOf([]).project);
    edit("Grow", () => inside);
    edit("Grow", () => outside);
    expect(useDocument.getState().project === inside).toBe(true);
    expect(useToasts.getState().at(-1).message).toContain(name);
    expect((await openFile(saveProject(inside), "a.json")).message).toBeUndefined();
    expect((await openFile(saveProject(outside), "a.json")).message).toContain("the limit");
  },
);

test("a project is measured as the bytes that it saves as", () => {
  const project = { ...everyKind(), name: 'Café "電話" 😀\n' };
  expect(measure(project).bytes + "\n".length).toBe(Buffer.byteLength(saveProject(project)));
  expect(
    exceededLimit(contextOf([], { description: "電".repeat((FILE_LIMITS.characters / 3 + 1) | 0) })),
  ).toContain("50 MB");
});

test("a file of millions of values is refused before it is parsed, but commas in text are no values", () => {
  expect(readJson(`[${"{},".repeat(FILE_LIMITS.values + 1)}`).message).toContain("2,000,000 values");
  expect(readJson(JSON.stringify([`"${",".repeat(FILE_LIMITS.values + 1)}`])).ok).toBe(true);
});

test("a file with a great many faults gets a plain refusal", async () => {
  const file = {
    format: "callboard",
    version: 1,
    flows: [{ id: "main" }],
    variables: times(300_000, () => ({})),
  };
  expect((await openFile(JSON.stringify(file), "a.json")).message).toMatch(/^The project is damaged: /);
});

test("a recording with too many inputs is refused", () => {
  const inputs = times(FILE_LIMITS.recordedInputs + 1, () => ({ type: "time", at: 0 }));
  expect(loadRecording({ format: "callboard-recording", inputs }).message).toContain("100,000 inputs");
});

test("a long value in many placeholders is cut at the limit", () => {
  const { text } = renderTemplate("{{a}}".repeat(1000), { a: "x".repeat(LIMITS.textLength) });
  expect(text.length).toBe(LIMITS.filledText);
});

test("the longest chain of steps checks, runs to its end and exports everywhere", async () => {
  const count = FILE_LIMITS.steps - 3;
  const chain = times(count, (at) =>
    step(
      `s${at}`,
      "branch",
      {},
      { otherwise: `s${at + 1}`, no: `s${count}` },
      { conditions: [rule("no", "n = 1")] },
    ),
  );
  const agent = step("agent", "agent", { goesStraightOn: true }, { next: "s0" });
  const ctx = contextOf([agent, ...chain, step(`s${count}`, "end", { line: fixed("Bye") })], {
    variables: [{ name: "n", type: "number", initial: 0 }],
  });
  const call = new ScriptedCall(ctx);
  expect([call.path.length, call.endings]).toEqual([FILE_LIMITS.steps, ["0:agent_hangup"]]);
  for (const { id } of EXPORT_TARGETS)
    expect((await exportProject(ctx, id, { draft: true })).files.length).toBeGreaterThan(0);
}, 600_000);

test("the manual states every limit", () => {
  const page = readFileSync("docs/limits.md", "utf8");
  const { characters, ...counts } = FILE_LIMITS;
  const numbers = [counts, PROJECT_LIMITS, LIMITS].flatMap((limits) => Object.values(limits));
  for (const number of [characters / 1e6, CALL_LIMITS.subflowDepth, ...numbers])
    expect(page).toContain(`| ${number.toLocaleString("en")} `);
});
