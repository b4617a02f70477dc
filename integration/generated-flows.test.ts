import { expect, test } from "vitest";
import { allSteps } from "../engine/document/lookup.ts";
import { catalog } from "../nodes/index.ts";
import { problemsOf } from "../nodes/scripted-call.testing.ts";
import { generateFlow, SHAPES } from "./generated-flows.ts";

test.each(SHAPES)("a generated %s flow has the steps asked for and no problems", (shape) => {
  const project = generateFlow(shape, 2000);
  expect([allSteps(project).length, problemsOf({ catalog, project })]).toEqual([2000, []]);
});
