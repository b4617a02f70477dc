import { expect, test } from "vitest";
import { LIMITS } from "../../expression-lang/index.ts";
import { problemsOf, rule, contextOf, ScriptedCall, step } from "../../nodes/scripted-call.testing.ts";
import { callWithTools, tool } from "../../nodes/tool-call.testing.ts";
import { CALL_LIMITS, FILE_LIMITS } from "../../engine/document/limits.ts";
import { loadProject } from "../../engine/document/load.ts";
import { readJson } from "../../engine/document/read-json.ts";

// Most inputs here are far past their limit, so that work in proportion to them would overflow the stack or time out.

const end = step("end", "end");

test.each([
  ["long", "1 + ".repeat(LIMITS.sourceLength * 10) + "1 > 0"],
  ["deep", "(".repeat(LIMITS.depth * 30) + "true" + ")".repeat(LIMITS.depth * 30)],
])("a rule that is too %s is an error, and counts as false in a call", (_, text) => {
  const branch = step(
    "branch",
    "branch",
    {},
    { r: "yes", otherwise: "end" },
    { conditions: [rule("r", text)] },
  );
  const ctx = contextOf([branch, step("yes", "end"), end]);
  const call = new ScriptedCall(ctx);
  expect([problemsOf(ctx), call.step, call.notes]).toEqual([
    ["bad-expression@branch"],
    "end",
    ["rule-failed"],
  ]);
});

test("text that doubles in a loop fails at its limit", () => {
  const updates = [{ variable: "long", value: "long + long" }];
  const ctx = contextOf([step("grow", "update-state", { updates }, { done: "grow", failed: "end" }), end], {
    variables: [{ name: "long", initial: "a" }],
  });
  const call = new ScriptedCall(ctx);
  expect(call.step).toBe("end");
  expect(call.variables.long.length).toBeLessThanOrEqual(LIMITS.textLength);
});

function nested(depth) {
  const run = (level) =>
    step(`run${level}`, "subflow", { flow: `f${level + 1}` }, { otherwise: `out${level}` });
  const flows = Array.from({ length: depth }, (_, index) => {
    const level = index + 1;
    const steps = [...(level < depth ? [run(level)] : []), step(`out${level}`, "return")];
    return {
      id: `f${level}`,
      name: `F${level}`,
      steps: [step(`in${level}`, "start", {}, { next: steps[0].id }), ...steps],
    };
  });
  return contextOf([run(0), step("out0", "end")], { flows });
}

test.each([
  [CALL_LIMITS.subflowDepth, [], "agent_hangup"],
  [CALL_LIMITS.subflowDepth + 1, ["subflows-too-deep@run20"], "endless_loop"],
  [5000, ["subflows-too-deep@run20"], "endless_loop"],
])("subflows %i deep give %j, and the call ends as %s", (depth, problems, reason) => {
  const ctx = nested(depth);
  expect([problemsOf(ctx), new ScriptedCall(ctx).endings]).toEqual([problems, [`0:${reason}`]]);
});

test("a model that only calls tools must reply after ten", () => {
  const call = callWithTools([tool("current-time")]).say();
  for (let turn = 0; turn < 50 && call.request.type === "choice"; turn++) call.useTool("get_current_time");
  expect([call.entries("tool").length, call.request.type]).toEqual([CALL_LIMITS.toolCallsPerTurn, "listen"]);
});

test("a file with too many steps or too much nesting is refused", () => {
  const steps = Array.from({ length: FILE_LIMITS.steps + 1 }, (_, id) => ({ id: `s${id}`, kind: "end" }));
  const refusal = (pattern) => ({ ok: false, message: expect.stringMatching(pattern) });
  expect(loadProject({ format: "callboard", version: 1, flows: [{ id: "main", steps }] })).toMatchObject(
    refusal(/20,?000/),
  );
  expect(readJson("[".repeat(100_000) + "]".repeat(100_000))).toMatchObject(refusal(/100/));
});
