import { expect, test } from "vitest";
import { problemsOf, contextOf, ScriptedCall, step, words } from "../../nodes/scripted-call.testing.ts";
import { tool } from "../../nodes/tool-call.testing.ts";
import { checkProject } from "../../engine/checks/check-project.ts";

const end = step("end", "end");
const tools = [tool("transfer-tool", { destinations: ["d"] })];
const agent = (id, next, more = {}) =>
  step(id, "agent", {}, { on: next }, { conditions: [words("on")], ...more });
const talk = (id, next, more = {}) =>
  step(id, "conversation", { instruction: id }, { on: next }, { conditions: [words("on")], ...more });
const run = (next, flow = "f") => step(`run-${flow}`, "subflow", { flow }, { otherwise: next });
const handOff = step("hand", "transfer", { destination: "d" });
const flow = (id, ...steps) => ({
  id,
  name: "Bills",
  steps: [step(`in-${id}`, "start", {}, { next: steps[0].id }), ...steps, step(`out-${id}`, "return")],
});
const bills = flow("f", agent("billing", "out-f"));
const pair = flow("f", agent("first", "out-f", { tools }), agent("billing", "out-f"));
const project = (steps, flows, target = { live: "billing" }) =>
  contextOf(steps, { flows, destinations: [{ id: "d", name: "Billing", type: "agent", ...target }] });

test("a hand-off into a subflow that is not running is an error, since its Return hangs up", () => {
  const ctx = project([agent("desk", "hand"), handOff], [bills]);
  const call = new ScriptedCall(ctx).choose("on");
  expect(call.answer({ text: "A bill" }).choose("on").endings).toEqual(["0:agent_hangup"]);
  expect(checkProject(ctx)[0]).toMatchObject({
    severity: "error",
    step: "hand",
    exit: "connected",
    message:
      "hand: It can send the call to billing while the subflow Bills is not running, so its Return would hang up. Move billing to the main flow, or end its steps with an End.",
  });
});

test.each([
  ["an agent's tool", [agent("desk", "run-f", { tools }), run("end"), end], [bills], ["desk"]],
  ["a conversation's tool", [agent("desk", "ask"), talk("ask", "end", { tools }), end], [bills], ["ask"]],
  [
    "the tool of an agent who talks on after its subflow has returned",
    [run("ask"), talk("ask", "end"), end],
    [pair],
    ["first"],
  ],
  [
    "the tool of an agent whom a step of the main flow interrupts",
    [run("end"), talk("help", "end", { anywhere: { type: "words", text: "Help" } }), end],
    [pair],
    ["first"],
  ],
  [
    "a subflow that also runs by itself",
    [agent("desk", "run-g"), run("run-f", "g"), run("end"), end],
    [flow("f", { ...run("billing", "g"), id: "inner" }, agent("billing", "out-f")), flow("g", handOff)],
    ["hand"],
  ],
  ["a hand-off within the subflow", [run("end"), end], [pair], []],
  ["an agent who gives the call up after the subflow", [run("desk"), agent("desk", "end"), end], [pair], []],
  [
    "a hand-off from a subflow that only it runs",
    [agent("desk", "run-f"), run("end"), end],
    [flow("f", run("billing", "g"), agent("billing", "out-f")), flow("g", handOff)],
    [],
  ],
  [
    "an agent whose steps never reach the Return",
    [agent("desk", "hand"), handOff],
    [flow("f", agent("billing", "end"), end)],
    [],
  ],
])("%s", (_, steps, flows, expected) => {
  const found = problemsOf(project(steps, flows)).filter((code) => code.startsWith("subflow-not-running"));
  expect(found).toEqual(expected.map((id) => `subflow-not-running@${id}`));
});

test("a destination's test agent is held to the same", () => {
  const steps = [agent("desk", "hand"), handOff, agent("real", "end"), end];
  expect(problemsOf(project(steps, [bills], { live: "real", test: "billing" }))).toContain(
    "subflow-not-running@hand",
  );
});
