import fc from "fast-check";
import { expect, it } from "vitest";
import { contextOf, step } from "../../nodes/scripted-call.testing.ts";
import { PROJECT_LIMITS } from "../../engine/document/limits.ts";
import { findStep } from "../../engine/document/lookup.ts";
import { measure } from "../../engine/document/measure.ts";
import { updateStep } from "../../engine/edits/steps.ts";
import { exceededLimit } from "../../engine/checks/exceeded-limit.ts";

const say = (id) => step(id, "say", { line: { mode: "fixed", text: "Hello" } });

it("measures an edited project as it would a fresh copy", () => {
  const edits = fc.array(fc.tuple(fc.constantFrom("a", "b"), fc.jsonValue({ stringUnit: "grapheme" })));
  fc.assert(
    fc.property(edits, (changes) => {
      let { project } = contextOf([say("a"), say("b")]);
      measure(project);
      for (const [id, value] of changes) {
        const changed = updateStep(project, id, (before) => ({ ...before, config: { value } }));
        expect(measure(changed)).toEqual(measure(structuredClone(changed)));
        expect(findStep(changed, id).config.value).toBe(value);
        project = changed;
      }
    }),
  );
});

it("refuses an edit to one step that takes a count past its limit", () => {
  const variables = Array.from({ length: PROJECT_LIMITS.variables }, (_, index) => ({ name: `v${index}` }));
  const ctx = contextOf([step("a", "update-state", { updates: [{ variable: "v0", value: "1" }] })], {
    variables,
  });
  const after = (change) =>
    exceededLimit({ ...ctx, project: updateStep(ctx.project, "a", (before) => ({ ...before, ...change })) });
  expect(exceededLimit(ctx)).toBeUndefined();
  expect(after({ name: "Renamed" })).toBeUndefined();
  expect(after({ config: { updates: [{ variable: "fresh", value: "1" }] } })).toMatch(
    /variables, past the limit/,
  );
  const conditions = Array.from({ length: PROJECT_LIMITS.entries + 1 }, (_, id) => ({
    id: `${id}`,
    type: "words",
    text: "",
  }));
  expect(after({ conditions })).toMatch(/entries in one list/);
});
