import { expect, test } from "vitest";
import { usable } from "../../engine/kinds/operation.ts";
import { catalog } from "../index.ts";
import { fixed, problemsOf, rule, contextOf, ScriptedCall, step } from "../scripted-call.testing.ts";
import { argumentRows, parametersFrom } from "./arguments.ts";
import { fieldAt } from "../../utils/json-text.ts";

const orders = {
  url: "https://example.com/orders/{{id}}",
  arguments: [{ name: "id" }, { name: "count", type: "number" }],
  responseFields: [{ path: "order.status", variable: "status" }],
  sample: '{"order": {"status": "shipped"}}',
};
const item = (kind, config, name = "Look up order") => ({ id: "item", kind, name, config });
const tools = [{ id: "t", kind: "use-tool", config: { item: "item" } }];
const holding = (library, more = {}) =>
  contextOf([step("Ava", "agent", { prompt: "Help." }, {}, { tools })], { library: [library], ...more });

function lookUp(links = {}, library = item("api-tool", orders)) {
  const config = {
    item: "item",
    line: fixed("One moment."),
    arguments: [{ name: "count", value: "2" }],
    failureTo: "why",
  };
  const steps = [
    step("Ava", "agent", { prompt: "Help." }, { otherwise: "Use" }),
    step(
      "Use",
      "use-tool",
      config,
      { shipped: "Shipped", otherwise: "Other", ...links },
      { conditions: [rule("shipped", 'status = "shipped"')] },
    ),
    ...["Shipped", "Other", "Sorry"].map((id) => step(id, "end")),
  ];
  return new ScriptedCall(contextOf(steps, { library: [library] })).say();
}

test("a step says its line, asks the model only for what is left, and routes by the sample", () => {
  const call = lookUp();
  expect(call.spoken.at(-1)).toBe("One moment.");
  expect(call.request.wanted.map(({ name }) => name)).toEqual(["id"]);
  expect(call.answer({ values: { id: "A1" } }).request.payload.arguments).toEqual({ id: "A1", count: 2 });
  expect(call.outcome("done").step).toBe("Shipped");
  expect(call.view.messages.at(-1)).toMatchObject({
    role: "tool-result",
    text: '{"order":{"status":"shipped"}}',
  });
});

test("a reviewer can give the response's variables directly", () => {
  expect(
    lookUp()
      .answer()
      .answer({ outcome: "done", values: { status: "lost" } }).step,
  ).toBe("Other");
});

test.each(["error", "refused", "rate-limited", "unreadable", "timeout"])(
  "%s takes Failed, or else the conditions",
  (outcome) => {
    const call = lookUp({ failed: "Sorry" }).answer().outcome(outcome);
    expect(call.step).toBe("Sorry");
    expect(call.variables).toEqual({ why: expect.stringContaining("look_up_order failed") });
    expect(lookUp().answer().outcome(outcome).step).toBe("Other");
  },
);

test("the tool timeout is a failure", () => {
  expect(lookUp().answer().wait().variables.why).toContain("takes too long");
});

test("an untested tool is a warning and still simulates, and only a change to the request clears a test", () => {
  expect(problemsOf(holding(item("api-tool", orders)))).toContain("untested-tool@Ava");
  const call = new ScriptedCall(holding(item("api-tool", orders))).useTool("look_up_order", {
    id: "1",
    count: 1,
  });
  expect(call.outcome("done").variables.status).toBe("shipped");
  const { operation, config } = usable({ catalog }, item("api-tool", orders));
  const untested = (change) =>
    problemsOf(
      holding(item("api-tool", { ...orders, tested: operation.fingerprint(config), ...change })),
    ).includes("untested-tool@Ava");
  expect([{}, { description: "New" }, { sample: "1" }].map(untested)).toEqual([false, false, false]);
  expect(
    [{ method: "POST" }, { url: "https://example.org" }, { auth: "basic" }, { headers: [{ name: "A" }] }].map(
      untested,
    ),
  ).toEqual([true, true, true, true]);
});

test("an after-call skill runs neither as a tool nor as a step", () => {
  const skill = item("skill", { instructions: "Sum up.", when: "after" }, "summary");
  expect(new ScriptedCall(holding(skill)).view.tools).toEqual([]);
  const call = lookUp({ failed: "Sorry" }, skill);
  expect([call.step, call.entries("outside")]).toEqual(["Sorry", []]);
  expect(problemsOf(call.program.plan.ctx)).toContain("misplaced-tool@Use");
});

test.each([
  ["reserved-name", item("api-tool", orders, "Web search"), {}],
  ["bad-address", item("api-tool", { ...orders, url: "https://{{id}}.example.com" }), {}],
  ["bad-format", item("api-tool", { ...orders, method: "POST", body: '{"a": {{id}},}' }), {}],
  ["out-of-range", item("python-function", { timeoutSeconds: 9 }), {}],
  ["out-of-range", item("python-function", { timeoutSeconds: 8 }), { settings: { toolTimeoutSeconds: 9 } }],
  ["no-network", item("javascript-code", { code: "await fetch(dv.url)" }), {}],
])("%s is found", (code, library, more) => {
  expect(problemsOf(holding(library, more))).toContain(code);
});

test("a JSON Schema survives as argument rows", () => {
  const properties = {
    a: { type: "string", enum: ["x"] },
    b: { type: "array", items: { type: "number" }, description: "B" },
  };
  const schema = { type: "object", properties, required: ["a"] };
  expect(parametersFrom(argumentRows(schema)).parameters).toEqual(schema);
});

test.each([
  ["a[0].b", 0],
  ["$.a.0.b", 0],
  ['["x.y"]', true],
  ["a", '[{"b":0}]'],
  ["constructor", null],
  ["no.such", null],
])("the field %s", (path, value) => {
  expect(fieldAt({ a: [{ b: 0 }], "x.y": true }, path)).toBe(value);
});

test("the agent is told that a change which timed out may have gone through", () => {
  const told = (method) =>
    lookUp({}, item("api-tool", { ...orders, method }))
      .answer()
      .wait().variables.why;
  expect(told("POST")).toContain("do not repeat it");
  expect(told("GET")).not.toContain("do not repeat it");
});
