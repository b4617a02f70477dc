import { expect, test } from "vitest";
import { fixed, problemsOf, rule, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { tool } from "../../nodes/tool-call.testing.ts";

const conditioned = (links, more) => ({ conditions: Object.keys(links).map((id) => words(id)), ...more });
const agent = (id, links = {}, more = {}) => step(id, "agent", {}, links, conditioned(links, more));
const talk = (id, links = {}, more = {}) =>
  step(id, "conversation", { instruction: id }, links, conditioned(links, more));
const anywhere = (more = {}) => ({ anywhere: { type: "words", text: "They ask", ...more } });
const back = anywhere({ goBackWhenDone: true });
const hangsUp = { tools: [tool("end")] };
const end = step("end", "end");
const bye = step("bye", "end", {}, {}, anywhere());
const run = (links) => step("run", "subflow", { flow: "f" }, links);
const out = step("out", "return");

test.each([
  ["an agent's End call goes with it to later steps", [agent("a", { x: "x" }, hangsUp), talk("x")], [], []],
  [
    "another agent's End call is no way out",
    [step("a", "agent", { goesStraightOn: true }, { next: "b" }, hangsUp), agent("b", { x: "x" }), talk("x")],
    [],
    ["dead-end@x"],
  ],
  ["a from-anywhere End is a way out of a step", [agent("a", { x: "x" }), talk("x"), bye], [], []],
  ["and of a loop", [agent("a", { x: "x" }), talk("x", { a: "a" }), bye], [], []],
  [
    "a subflow's from-anywhere End is no way out of the main flow",
    [agent("a", { go: "run" }), run({ otherwise: "x" }), talk("x")],
    [talk("y", { out: "out" }), out, bye],
    ["dead-end@x"],
  ],
  [
    "an End inside a subflow is a way out of a loop that runs it",
    [agent("a", { go: "run" }), run({ otherwise: "a" })],
    [talk("y", { out: "out", end: "end" }), out, end],
    [],
  ],
  [
    "a Return does not end the call",
    [agent("a", { go: "run" }), run({ otherwise: "a" })],
    [talk("y", { out: "out" }), out],
    ["no-way-to-end@start"],
  ],
  ["a lone dead end is reported once", [agent("a")], [], ["dead-end@a"]],
  [
    "a line that goes back is no dead end",
    [agent("a", { end: "end" }), step("x", "say", { line: fixed("Hi") }, {}, back), end],
    [],
    [],
  ],
  [
    "nor is a branch that goes back otherwise",
    [
      agent("a", { end: "end" }),
      step("x", "branch", {}, { r: "end" }, { ...back, conditions: [rule("r", "false")] }),
      end,
    ],
    [],
    [],
  ],
  [
    "a conversation needs a way back of its own",
    [agent("a", { end: "end" }), talk("x", {}, back), end],
    [],
    ["dead-end@x"],
  ],
  [
    "a hand-off never goes back",
    [agent("a", { end: "end" }), agent("b", { end: "end" }, back), end],
    [],
    ["unused-setting@b"],
  ],
  [
    "an agent that only Continue on phone names is reached, with its steps",
    [
      agent("a", { end: "end" }, { tools: [tool("continue-on-phone", { agent: "b" })] }),
      agent("b", { x: "x" }),
      talk("x", { end: "end" }),
      end,
    ],
    [],
    [],
  ],
])("%s", (_, steps, inner, expected) => {
  const flows = inner
    .slice(0, 1)
    .map(({ id }) => ({ id: "f", name: "F", steps: [step("in", "start", {}, { next: id }), ...inner] }));
  expect(problemsOf(contextOf(steps, { flows }))).toEqual(expected);
});
