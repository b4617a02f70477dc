import { expect, test } from "vitest";
import { saveProject } from "../engine/document/save.ts";
import { fixed, contextOf, step } from "../nodes/scripted-call.testing.ts";
import { exportProject } from "./export.ts";
import { targetProblems } from "./target-limits.ts";

const recording = (settings = {}) =>
  contextOf(
    [step("stop", "stop-recording", {}, { next: "bye" }), step("bye", "end", { line: fixed("Goodbye.") })],
    { settings },
  );

test("a project exports as its own file, with a line for each step", async () => {
  const ctx = contextOf([step("bye", "end")]);
  const { files, report } = await exportProject(ctx, "callboard");
  expect(files).toEqual([{ suffix: "", text: saveProject(ctx.project) }]);
  expect(report).toEqual(["start", "bye"].map((id) => ({ step: id, fidelity: "exact", note: "" })));
});

test.each([
  ["an error", contextOf([step("hello", "say")]), /^hello: .*is empty/],
  ["an unsupported step", recording(), /^stop: Retell has nothing like/],
])("%s blocks all but a draft", async (_, ctx, reason) => {
  expect(await exportProject(ctx, "retell")).toMatchObject({
    files: [],
    blocked: [expect.stringMatching(reason)],
  });
  expect(await exportProject(ctx, "retell", { draft: true })).toMatchObject({
    files: [{ suffix: "" }],
    blocked: [],
  });
});

test("the chosen runtime's limits are warnings", async () => {
  expect(await targetProblems(recording())).toEqual([]);
  expect(await targetProblems(recording({ target: "retell" }))).toMatchObject([
    { severity: "warning", code: "target-unsupported", step: "stop" },
  ]);
});

test.each(["retell", "vapi"])("a keypad of one digit and one try is singular for %s", async (target) => {
  const config = { prompt: fixed("Press a key."), digits: 1, tries: 1, variable: "key" };
  const ctx = contextOf([
    step("desk", "agent", { goesStraightOn: true }, { next: "menu" }),
    step("menu", "keypad", config, { complete: "end", incomplete: "end" }),
    step("end", "end"),
  ]);
  const [{ text }] = (await exportProject(ctx, target, { draft: true })).files;
  expect(text).toMatch(/\b1 digit\b/);
  expect(text).not.toMatch(/\b1 (digits|tries|times)/);
});
