import { beforeEach, expect, it } from "vitest";
import { createProject } from "../../engine/document/project.ts";
import { addStep, createStep } from "../../engine/edits/steps.ts";
import { moveSteps } from "../../engine/diagram/move-steps.ts";
import { currentBehaviour, currentContext, edit, openDocument, redo, undo, useDocument } from "./document.ts";
import { select, useView } from "./view.ts";

const project = createProject({ name: "A", flows: [{ id: "main", steps: [createStep("s", "start")] }] });
const type = (name) => edit("Rename", (before) => ({ ...before, name }), { coalesce: "name" });
const shown = () => useDocument.getState().project;

beforeEach(() => openDocument(project));

it("undoes a typed sentence at once, and redoes it", () => {
  for (const name of ["Ab", "Abc"]) type(name);
  undo();
  expect(shown()).toBe(project);
  redo();
  expect(shown().name).toBe("Abc");
});

it("starts a new undo step after the selection changes, which is none itself", () => {
  type("Ab");
  select(["s"]);
  type("Abc");
  expect(useDocument.getState().past).toHaveLength(2);
});

it("keeps the behaviour through a move, and leaves the earlier context as it was", () => {
  const [ctx, behaviour] = [currentContext(), currentBehaviour()];
  edit("Move", (before) => moveSteps(before, new Map([["s", { x: 8, y: 8 }]])));
  expect(currentBehaviour()).toBe(behaviour);
  expect(currentContext().project.layout.positions.s).toEqual({ x: 8, y: 8 });
  expect(ctx.project).toBe(project);
  type("B");
  expect(currentBehaviour()).not.toBe(behaviour);
});

it("drops a step from the selection when an undo takes it away", () => {
  edit("Add", (before) => addStep(before, "main", createStep("t", "end")));
  select(["s", "t"]);
  undo();
  expect([...useView.getState().selectedSteps]).toEqual(["s"]);
});

it("ignores edits to a read-only project", () => {
  openDocument(project, true);
  type("B");
  expect(shown()).toBe(project);
});
