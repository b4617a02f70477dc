import { expect, it } from "vitest";
import { createProject } from "../../engine/document/project.ts";
import { catalog } from "../../nodes/index.ts";
import { searchSteps } from "./step-search.ts";

const branch = (id, name, text) => ({
  id,
  kind: "branch",
  name,
  conditions: [{ id: "c", type: "words", text }],
});
const project = createProject({
  flows: [
    {
      id: "main",
      steps: [branch("words", "Sort", "The caller asks about billing"), branch("named", "Billing", "Yes")],
    },
    { id: "sub", steps: [branch("far", "Hours", "They’re asking for the café")] },
  ],
});
const found = (query) => searchSteps({ project, catalog }, query, 10).matches;

it("puts a step's name before its words", () => {
  expect(found("billing").map(({ step }) => step.id)).toEqual(["named", "words"]);
});

it("finds words in a subflow, whatever their order, case, accents or quotes", () => {
  expect(found("CAFE they're")).toMatchObject([
    { step: { id: "far" }, flow: { id: "sub" }, excerpt: expect.stringContaining("café") },
  ]);
  expect(found("cafe billing")).toEqual([]);
});
