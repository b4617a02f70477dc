import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createProject } from "../../engine/document/project.ts";
import { createStep, deleteSteps, updateStep } from "../../engine/edits/steps.ts";
import { moveSteps } from "../../engine/diagram/move-steps.ts";
import { applyPatch, diff } from "./patch.ts";

const stored = (value) => JSON.parse(JSON.stringify(value));
const throughStorage = (before, after) =>
  JSON.stringify(applyPatch(stored(before), stored(diff(before, after))));

describe("a patch", () => {
  it("turns any value into any other, with the keys in the same order", () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { depthSize: "small" },
        fc.constantFrom(null, true, 0, 1, "", "a"),
        fc.array(tie("value"), { maxLength: 4 }),
        fc.dictionary(
          fc.constantFrom("id", "set", "keys", "2", "1", "__proto__"),
          fc.option(tie("value"), { nil: undefined }),
        ),
      ),
    }));
    fc.assert(
      fc.property(value, value, (before, after) => throughStorage(before, after) === JSON.stringify(after)),
      { seed: 1, numRuns: 5000 },
    );
  });

  it("stays small for scattered edits to 2,000 steps", () => {
    const steps = Array.from({ length: 2000 }, (_, index) =>
      createStep(`s${index}`, "say", { text: "Hello" }),
    );
    const positions = Object.fromEntries(steps.map(({ id }, x) => [id, { x, y: 0 }]));
    const before = createProject({ flows: [{ id: "main", steps }], layout: { positions } });
    let after = updateStep(before, "s1999", (step) => ({ ...step, name: "Last" }));
    after = moveSteps(deleteSteps(after, ["s3", "s1000"]), new Map([["s7", { x: 1, y: 1 }]]));
    expect(JSON.stringify(diff(before, after)).length).toBeLessThan(600);
    expect(throughStorage(before, after)).toBe(JSON.stringify(after));
  });

  it("refuses a value that it was not made from", () => {
    expect(() => applyPatch("text", diff({ a: 1 }, { a: 2 }))).toThrow("does not fit");
  });
});
