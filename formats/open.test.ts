import { expect, test } from "vitest";
import { saveProject } from "../engine/document/save.ts";
import { contextOf, step } from "../nodes/scripted-call.testing.ts";
import { addReferencedFile, openFile } from "./open.ts";

const { project } = contextOf([step("bye", "end")]);
const saved = saveProject(project);

test("a project is recognised by its content, whatever its name", async () => {
  expect((await openFile(`\uFEFF${saved}`, "notes.txt")).value).toEqual({
    project,
    format: "callboard",
    notes: [],
    missing: [],
    secrets: [],
  });
});

test("a flow with no name of its own is named after its file", async () => {
  const { value } = await openFile('{"general_prompt": "Help."}', "C:\\flows\\front desk.json");
  expect([value.format, value.project.name]).toEqual(["retell", "front desk"]);
});

test.each([
  ["", /empty/],
  ["Dear all", /not JSON.*line 1/],
  [saved.slice(0, 200), /cut short.*line \d+/],
  ['{"a": 1,\n "b" 2}', /line 2.*colon/],
  ["nodes:\n  a: [1\n b: 2", /not valid YAML.*line \d/],
  ["[]", /not a call flow.*empty list/],
  ["null", /not a call flow/],
  ['{"name": "x", "dependencies": {}}', /not a call flow.*"name", "dependencies"/],
  ['{"format": "callboard", "version": 1}', /flows is missing/],
  ["[".repeat(200) + "]".repeat(200), /levels deep/],
])("bad input names its cause: %#", async (text, message) => {
  expect(await openFile(text, "a.json")).toEqual({ ok: false, message: expect.stringMatching(message) });
});

test("a project cannot be added to a project", async () => {
  expect((await addReferencedFile(project, saved, "a.json")).message).toContain("is a Callboard project");
});
