import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "../../engine/diagram/layout.ts";
import { loadProject } from "../../engine/document/load.ts";
import { allSteps, flowOfStep } from "../../engine/document/lookup.ts";
import { saveProject } from "../../engine/document/save.ts";
import { copy } from "../../engine/edits/clipboard.ts";
import { addCompanions } from "../../engine/edits/companions.ts";
import { insertOnLink, link, unlink } from "../../engine/edits/links.ts";
import { makeSubflow } from "../../engine/edits/make-subflow.ts";
import { addNotes } from "../../engine/edits/notes.ts";
import { paste } from "../../engine/edits/paste.ts";
import { addStep, createStep, deleteSteps, updateStep } from "../../engine/edits/steps.ts";
import { moveSteps } from "../../engine/diagram/move-steps.ts";
import { addSubflow, deleteSubflow } from "../../engine/edits/subflows.ts";
import { countTry, rule, contextOf, step } from "../../nodes/scripted-call.testing.ts";
import { currentContext, edit, newId, openDocument, redo, undo, useDocument } from "../state/document.ts";

const { project: original } = contextOf(
  [
    step("agent", "agent", {}, { otherwise: "count" }),
    countTry("check"),
    step(
      "check",
      "branch",
      {},
      { many: "transfer", otherwise: "agent" },
      { conditions: [rule("many", "tries > 2")] },
    ),
    step("transfer", "transfer", { mode: "agentic", destination: "billing" }, { failed: "end" }),
    step("end", "end"),
  ],
  { variables: [{ name: "tries", type: "number" }], destinations: [{ id: "billing", name: "Billing" }] },
);

const EDITS = [
  ({ project }, a, _, flow) =>
    addStep(project, flow.id, createStep(newId(), a.kind, a.config), { x: 3, y: 4 }),
  ({ project }, a) => updateStep(project, a.id, (before) => ({ ...before, name: `${before.name}!` })),
  ({ project }, a, b) => deleteSteps(project, [a.id, b.id]),
  (ctx, _, __, flow) => moveSteps(ctx.project, layOut(ctx, flow)),
  ({ project }, a, b) => link(project, a.id, "otherwise", b.id),
  ({ project }, a) => unlink(project, a.id, Object.keys(a.links)[0] ?? "next"),
  (ctx, a, b) => insertOnLink(ctx, { step: a.id, exit: Object.keys(a.links)[0] ?? "next" }, b.id),
  (ctx, a) => addCompanions(ctx, a.id, newId),
  (ctx, a, b, flow) =>
    paste(ctx, copy(ctx, [a.id, b.id]), { flowId: flow.id, at: { x: 0, y: 9 }, newId }).project,
  (ctx, a, b) => makeSubflow(ctx, [a.id, b.id], "Part", newId).value?.project ?? ctx.project,
  (ctx) => addSubflow(ctx, newId(), "Part", newId),
  ({ project }, _, __, flow) => deleteSubflow(project, flow.id),
  ({ project }, _, __, flow) =>
    addNotes(project, [{ id: newId(), flow: flow.id, text: "", x: 0, y: 0, width: 9, height: 9 }]),
];

test("any edits leave a project that reopens, and as many undos give back the same bytes", () => {
  const file = () => saveProject(useDocument.getState().project);
  const moves = fc.array(fc.tuple(fc.nat(EDITS.length - 1), fc.nat(), fc.nat()), {
    minLength: 5,
    maxLength: 20,
  });
  fc.assert(
    fc.property(moves, (chosen) => {
      openDocument(original);
      const files = [file()];
      for (const [which, first, second] of chosen) {
        const ctx = currentContext();
        const steps = allSteps(ctx.project);
        if (steps.length === 0) break;
        const [a, b] = [steps[first % steps.length], steps[second % steps.length]];
        edit("Edit", () => EDITS[which](ctx, a, b, flowOfStep(ctx.project, a.id)));
        if (useDocument.getState().past.length === files.length) files.push(file());
      }
      const { project } = useDocument.getState();
      expect(saveProject(loadProject(JSON.parse(file())).value)).toBe(file());
      for (const flow of project.flows)
        for (const target of flow.steps.flatMap(({ links }) => Object.values(links)))
          expect(flowOfStep(project, target)).toBe(flow);

      for (const earlier of files.slice(0, -1).reverse()) {
        undo();
        expect(file()).toBe(earlier);
      }
      for (const _ of files) redo();
      expect(file()).toBe(files.at(-1));
    }),
    { seed: 4, numRuns: 100 },
  );
}, 60_000);
