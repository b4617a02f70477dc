import fc from "fast-check";
import { expect, it } from "vitest";
import { sceneOf, step } from "../../nodes/scripted-call.testing.ts";
import { PROJECT_LIMITS } from "../document/limits.ts";
import { findStep } from "../document/lookup.ts";
import { measure } from "../document/measure.ts";
import { updateStep } from "../edits/steps.ts";
import { excessIn } from "./excess.ts";

const say = (id) => step(id, "say", { line: { mode: "fixed", text: "Hello" } });

it("measures an edited project as it would a fresh copy", () => {
  const edits = fc.array(fc.tuple(fc.constantFrom("a", "b"), fc.jsonValue({ stringUnit: "grapheme" })));
  fc.assert(
    fc.property(edits, (changes) => {
      let { project } = sceneOf([say("a"), say("b")]);
      measure(project);
      for (const [id, value] of changes) {
        const changed = updateStep(project, id, (before) => ({ ...before, config: { value } }));
        expect(measure(changed, project)).toEqual(measure(structuredClone(changed)));
        expect(findStep(changed, id).config.value).toBe(value);
        project = changed;
      }
    }),
  );
});

it("refuses an edit to one step that takes a count past its limit", () => {
  const variables = Array.from({ length: PROJECT_LIMITS.variables }, (_, index) => ({ name: `v${index}` }));
  const scene = sceneOf([step("a", "update-state", { updates: [{ variable: "v0", value: "1" }] })], {
    variables,
  });
  const after = (change) =>
    excessIn(
      { ...scene, project: updateStep(scene.project, "a", (before) => ({ ...before, ...change })) },
      scene.project,
    );
  expect(excessIn(scene)).toBeUndefined();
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
