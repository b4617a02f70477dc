import { expect, test } from "vitest";
import { fixed, contextOf, step, words } from "../../../nodes/scripted-call.testing.ts";
import { flatten, FLATTEN_LIMITS } from "./flatten.ts";
import { ExportReport } from "./report.ts";

function flat(ctx: ReturnType<typeof contextOf>) {
  const report = new ExportReport("There");
  const { flatSteps } = flatten(ctx, report);
  const links = Object.fromEntries(flatSteps.map(({ id, links }) => [id, links.map(({ to }) => to.id)]));
  return { links, flatSteps, notes: report.lines.map(({ step: id, fidelity }) => `${id} ${fidelity}`) };
}

const subflow = (id: string, steps: ReturnType<typeof step>[]) => ({
  id,
  steps: [step(`${id}-start`, "start", {}, { next: steps[0]!.id }), ...steps, step(`${id}-return`, "return")],
});

test("a subflow is copied for each step that runs it, and each copy goes back to its own", () => {
  const ctx = contextOf(
    [
      step("one", "subflow", { flow: "f" }, { otherwise: "two" }),
      step("two", "subflow", { flow: "f" }, { otherwise: "end" }),
      step("end", "end"),
    ],
    { flows: [subflow("f", [step("hi", "say", { line: fixed("Hi") }, { next: "f-return" })])] },
  );
  expect(flat(ctx).links).toEqual({ start: ["hi"], hi: ["hi_2"], hi_2: ["end"], end: [] });
});

test("a subflow that runs itself is unsupported", () => {
  const ctx = contextOf([step("one", "subflow", { flow: "f" })], {
    flows: [subflow("f", [step("again", "subflow", { flow: "f" })])],
  });
  expect(flat(ctx).notes).toContain("again unsupported");
});

test("subflows that double at each level stop at the limit", () => {
  const flows = Array.from({ length: 19 }, (_, level) =>
    subflow(`f${level}`, [
      step(`say${level}`, "say", { line: fixed("Hi") }, { next: `a${level}` }),
      step(
        `a${level}`,
        level < 18 ? "subflow" : "branch",
        { flow: `f${level + 1}` },
        { otherwise: `b${level}` },
      ),
      step(
        `b${level}`,
        level < 18 ? "subflow" : "branch",
        { flow: `f${level + 1}` },
        { otherwise: `f${level}-return` },
      ),
    ]),
  );
  const { flatSteps, notes } = flat(contextOf([step("one", "subflow", { flow: "f0" })], { flows }));
  expect(flatSteps.length).toBeLessThan(FLATTEN_LIMITS.copies + 100);
  expect(notes.some((note) => note.endsWith("unsupported"))).toBe(true);
});

test("a from-anywhere step that goes back is copied for each step that it interrupts", () => {
  const { links, notes } = flat(
    contextOf([
      step("agent", "agent", {}, { on: "talk" }, { conditions: [words("on")] }),
      step("talk", "conversation", { instruction: "Talk" }),
      step(
        "hours",
        "say",
        { line: fixed("9 to 5") },
        {},
        { anywhere: { ...words("hours"), goBackWhenDone: true } },
      ),
    ]),
  );
  expect(links).toMatchObject({
    agent: ["talk", "hours"],
    hours: ["agent"],
    talk: ["hours_2"],
    hours_2: ["talk"],
  });
  expect(notes).toContain("hours approximated");
});

test("an agent's transfer tool is a way out of each of its steps", () => {
  const tools = [{ id: "t", kind: "transfer-tool", config: { destinations: ["desk"] } }];
  const ctx = contextOf(
    [
      step("agent", "agent", { goesStraightOn: true }, { next: "talk", "to:desk": "transfer" }, { tools }),
      step("talk", "conversation", { instruction: "Talk" }),
      step("transfer", "transfer", { destination: "desk" }),
    ],
    { destinations: [{ id: "desk", name: "Desk", live: "+12125550142" }] },
  );
  expect(flat(ctx).links).toMatchObject({ agent: ["talk"], talk: ["transfer"] });
});

test("an agent who already has the call does not greet again", () => {
  const { flatSteps } = flat(
    contextOf([
      step("agent", "agent", { greeting: fixed("Hi") }, { again: "agent" }, { conditions: [words("again")] }),
    ]),
  );
  expect(flatSteps.filter(({ agent }) => agent).map((flat) => flat.step.config.greeting)).toEqual([
    fixed("Hi"),
    undefined,
  ]);
});
