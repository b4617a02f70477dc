import { expect, test } from "vitest";
import { fixed, sceneOf, step } from "../../nodes/scripted-call.testing.ts";
import { checkProject } from "../checks/check-project.ts";
import { counted, unitAfter } from "./counted.ts";

test("only one of a thing is singular", () => {
  expect([0, 1, 1.5, 4.9999, 2000].map((count) => counted(count, "second"))).toEqual([
    "0 seconds",
    "1 second",
    "1.5 seconds",
    "4.9999 seconds",
    "2,000 seconds",
  ]);
  expect([1, 2].map((count) => counted(count, "try", "tries"))).toEqual(["1 try", "2 tries"]);
  expect([1, 2].map((count) => unitAfter(count, "days ahead"))).toEqual(["day ahead", "days ahead"]);
});

test.each([
  ["transfer", { ringSeconds: 1 }, "Ring for is 1 second. It must be at least 5 seconds."],
  ["keypad", { digits: 0 }, "is 0 digits. It must be at least 1 digit."],
  ["keypad", { digits: 1, timeoutSeconds: 1 }, "1 second is tight for typing 1 digit."],
  ["keypad", { gapSeconds: 1, timeoutSeconds: 1 }, "Gap between digits is 1 second,"],
])("a %s with %j is told: %s", (kind, config, words) => {
  const problems = checkProject(sceneOf([step("it", kind, { prompt: fixed("Type"), ...config })]));
  expect(problems.map(({ message }) => message)).toContainEqual(expect.stringContaining(words));
});
