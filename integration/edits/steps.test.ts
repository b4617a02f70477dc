import { describe, expect, test } from "vitest";
import { contextOf, step } from "../../nodes/scripted-call.testing.ts";
import { drawFlow } from "../../engine/diagram/diagram.ts";
import { hasOverlaps } from "../../engine/diagram/placement.ts";
import { allSteps, findStep, mainFlow } from "../../engine/document/lookup.ts";
import { addCompanions } from "../../engine/edits/companions.ts";
import { freeExit, insertOnLink, link, unlink } from "../../engine/edits/links.ts";
import { addNotes, deleteNotes, updateNote } from "../../engine/edits/notes.ts";
import { addStep, createStep, deleteSteps, updateStep } from "../../engine/edits/steps.ts";
import { moveSteps } from "../../engine/diagram/move-steps.ts";

const ctx = contextOf(
  [step("a", "say", {}, { next: "b" }), step("b", "say", {}, { next: "a" }), step("c", "end")],
  {
    flows: [{ id: "sub", steps: [step("inner", "say")] }],
    layout: {
      positions: { start: { x: -352, y: 0 }, a: { x: 0, y: 0 }, b: { x: 352, y: 0 }, c: { x: 352, y: -200 } },
    },
  },
);
const { project } = ctx;

describe("steps", () => {
  test("a change leaves every other step and flow as the same object", () => {
    const changed = updateStep(project, "a", (before) => ({ ...before, name: "Greet" }));
    expect(findStep(changed, "a").name).toBe("Greet");
    expect(findStep(changed, "b")).toBe(findStep(project, "b"));
    expect(changed.flows[1]).toBe(project.flows[1]);
  });

  test("deleting takes the links into a step and its position with it", () => {
    const changed = deleteSteps(project, ["a"]);
    expect(mainFlow(changed).steps.map(({ id, links }) => [id, links])).toEqual([
      ["start", {}],
      ["b", {}],
      ["c", {}],
    ]);
    expect(changed.layout.positions).not.toHaveProperty("a");
  });

  test("moving changes the layout alone, in whole pixels", () => {
    const changed = moveSteps(project, new Map([["a", { x: 10.4, y: -0.2 }]]));
    expect(changed.layout.positions.a).toEqual({ x: 10, y: 0 });
    expect(changed.flows).toBe(project.flows);
  });

  test("an edit that changes nothing gives back the same project, so it is no undo step", () => {
    const same = [
      updateStep(project, "missing", (before) => ({ ...before })),
      deleteSteps(project, ["missing"]),
      moveSteps(
        project,
        new Map([
          ["a", { x: 0, y: 0 }],
          ["missing", { x: 1, y: 1 }],
        ]),
      ),
      link(project, "a", "next", "b"),
      unlink(project, "c", "next"),
      deleteNotes(project, ["missing"]),
    ];
    for (const result of same) expect(result).toBe(project);
  });
});

describe("links", () => {
  test("never leave their flow", () => {
    expect(link(project, "a", "next", "inner")).toBe(project);
  });

  test("an inserted step carries on to the old target", () => {
    const added = addStep(project, "main", createStep("new", "update-state"));
    const changed = insertOnLink({ ...ctx, project: added }, { step: "a", exit: "next" }, "new");
    expect(findStep(changed, "a").links).toEqual({ next: "new" });
    expect(findStep(changed, "new").links).toEqual({ done: "b" });
  });

  test("a transfer's first free exit is its failure, not its briefing or the one after the agent has left", () => {
    expect(freeExit(ctx, createStep("t", "transfer", { mode: "agentic" })).id).toBe("failed");
  });
});

describe("companions", () => {
  const withTransfer = (mode) => ({
    ...ctx,
    project: addStep(project, "main", createStep("t", "transfer", { mode }), { x: 0, y: 200 }),
  });
  let count = 0;
  const newId = () => `new${count++}`;

  test("an agentic transfer brings its transfer agent, Bridge and Cancel, linked and clear of other cards", () => {
    const changed = addCompanions(withTransfer("agentic"), "t", newId);
    const agent = findStep(changed, findStep(changed, "t").links.briefing);
    expect(Object.values(agent.links).map((id) => findStep(changed, id).kind)).toEqual(["bridge", "cancel"]);
    const diagram = drawFlow({ ...ctx, project: changed }, mainFlow(changed));
    expect(diagram.geometry.spots.all).toHaveLength(8);
    expect(hasOverlaps(diagram)).toBe(false);
    expect(diagram.geometry.briefingFrames).toHaveLength(1);
    expect(addCompanions({ ...ctx, project: changed }, "t", newId)).toBe(changed);
  });

  test("a cold transfer brings none", () => {
    expect(allSteps(addCompanions(withTransfer("cold"), "t", newId))).toHaveLength(6);
  });
});

test("a note is added, changed and deleted in the layout alone", () => {
  const added = addNotes(project, [{ id: "n", flow: "main", text: "", x: 0, y: 0, width: 200, height: 100 }]);
  const changed = updateNote(added, "n", { text: "Ask legal" });
  expect(changed.layout.notes[0].text).toBe("Ask legal");
  expect(changed.flows).toBe(project.flows);
  expect(deleteNotes(changed, ["n"])).toEqual(project);
});
