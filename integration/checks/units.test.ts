import { expect, test } from "vitest";
import { fixed, contextOf, step } from "../../nodes/scripted-call.testing.ts";
import { checkProject } from "../../engine/checks/check-project.ts";

test.each([
  ["transfer", { ringSeconds: 1 }, "Ring for is 1 second. It must be at least 5 seconds."],
  ["keypad", { digits: 0 }, "is 0 digits. It must be at least 1 digit."],
  ["keypad", { digits: 1, timeoutSeconds: 1 }, "1 second is tight for typing 1 digit."],
  ["keypad", { gapSeconds: 1, timeoutSeconds: 1 }, "Gap between digits is 1 second,"],
])("a %s with %j is told: %s", (kind, config, words) => {
  const problems = checkProject(contextOf([step("it", kind, { prompt: fixed("Type"), ...config })]));
  expect(problems.map(({ message }) => message)).toContainEqual(expect.stringContaining(words));
});
