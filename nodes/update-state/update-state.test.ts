import { expect, test } from "vitest";
import { problemsOf, contextOf, ScriptedCall, step, words } from "../scripted-call.testing.ts";

const variables = [
  { name: "tries", type: "number", initial: 0 },
  { name: "upset", type: "boolean", input: true },
];
const rows = (updates) => ({ updates: updates.map(([variable, value]) => ({ variable, value })) });
const asStep = (...updates) =>
  contextOf(
    [
      step("desk", "agent", {}, { go: "update" }, { conditions: [words("go")] }),
      step("update", "update-state", rows(updates), { done: "end" }),
      step("end", "end"),
    ],
    { variables },
  );

test("a later update sees an earlier one", () => {
  expect(
    new ScriptedCall(asStep(["tries", "tries + 1"], ["double", "tries * 2"])).choose("go").variables,
  ).toEqual({ tries: 1, double: 2 });
});

test("if one fails none is applied, and the agent is told", () => {
  const call = new ScriptedCall(asStep(["tries", "tries + 1"], ["ratio", "1 / (tries - 1)"])).choose("go");
  expect([call.variables, call.step]).toEqual([{ tries: 0 }, "desk"]);
  expect(call.view.messages.find(({ role }) => role === "note").text).toContain("The update failed");
});

test("the model is asked for the type that its answer must have, and nothing is set meanwhile", () => {
  const call = new ScriptedCall(
    asStep(["tries", "tries + 1"], ["upset", 'llm: "Upset?"'], ["age", 'llm: "Age?" + tries']),
  ).choose("go");
  expect(call.request.wanted).toEqual([{ name: "answer", type: "boolean", description: "Upset?" }]);
  call.answer({ values: { answer: true } });
  expect([call.variables, call.request.wanted[0].type]).toEqual([{ tries: 0 }, "number"]);
  expect(call.answer({ values: { answer: 40 } }).variables).toEqual({ tries: 1, upset: true, age: 41 });
});

test("a branch that is not taken asks nothing", () => {
  expect(new ScriptedCall(asStep(["upset", 'tries = 0 or llm: "Upset?"'])).choose("go").variables.upset).toBe(
    true,
  );
});

test("a model that gives no answer fails the update", () => {
  expect(
    new ScriptedCall(asStep(["upset", 'llm: "Upset?"'])).choose("go").answer({ error: "Timed out." }).notes,
  ).toContain("returned");
});

test("__proto__ and constructor are ordinary names", () => {
  const call = new ScriptedCall(asStep(["__proto__", "1"], ["constructor", "__proto__ + 1"])).choose("go");
  expect(JSON.stringify(call.variables)).toBe('{"tries":0,"__proto__":1,"constructor":2}');
});

test("as a tool, its outcome goes back to the model", () => {
  const tool = (value) =>
    contextOf(
      [
        step(
          "desk",
          "agent",
          {},
          {},
          { tools: [{ id: "u", kind: "update-state", config: rows([["tries", value]]) }] },
        ),
      ],
      { variables },
    );
  expect(new ScriptedCall(tool("tries + 1")).useTool("update_state").result).toBe("Updated: tries = 1.");
  expect(new ScriptedCall(tool("1 / tries")).useTool("update_state").result).toMatch(/^The update failed/);
});

test.each([
  ["more than 10 updates", Array.from({ length: 11 }, (_, index) => [`v${index}`, "1"]), "too-many"],
  [
    "one variable twice",
    [
      ["a", "1"],
      ["a", "2"],
    ],
    "repeated",
  ],
  ["a reserved name", [["Text", "1"]], "bad-variable-name"],
  ["a bare question", [["upset", "Is the caller upset?"]], "bad-expression"],
  ["a value of the wrong type", [["tries", '"one"']], "wrong-type"],
  ["a misspelt variable", [["tries", "trys + 1"]], "unknown-variable"],
  ["a counter with no starting value", [["count", "count + 1"]], "no-starting-value"],
])("%s is a problem", (_, updates, code) => {
  expect(problemsOf(asStep(...updates))).toEqual([`${code}@update`]);
});
