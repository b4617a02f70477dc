import { expect, test } from "vitest";
import { fixed, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { exportProject } from "../export.ts";
import { RECEPTION } from "./drawn.testing.ts";
import { retellFiles } from "./files.testing.ts";

const nodesOf = (file) => Object.fromEntries(file.conversationFlow.nodes.map((node) => [node.id, node]));
const lineFor = async (ctx, id) =>
  (await exportProject(ctx, "retell", { draft: true })).report.find((line) => line.step === id);
const desk = (next) =>
  step("desk", "agent", { greeting: fixed("Hello.") }, { go: next }, { conditions: [words("go")] });

test("Update state and rich rules become code and branch nodes", async () => {
  const nodes = nodesOf((await retellFiles(RECEPTION.project))[0]);
  expect(["count", "count-update", "route", "route-branch"].map((id) => nodes[id].type)).toEqual([
    "extract_dynamic_variables",
    "code",
    "code",
    "branch",
  ]);
  expect(nodes["route-branch"].edges.map((edge) => edge.transition_condition.equations)).toEqual([
    [{ left: "{{rule_1}}", operator: "==", right: "true" }],
    [{ left: "{{tries}}", operator: ">=", right: "3" }],
  ]);
  expect((await lineFor(RECEPTION, "count")).fidelity).toBe("rewritten");
});

test("an agentic transfer becomes two agents, with the steps to join them", async () => {
  const { files, instructions, blocked } = await exportProject(RECEPTION, "retell");
  expect(blocked).toEqual([]);
  expect(files.map(({ suffix }) => suffix)).toEqual(["", "-briefer"]);
  const [main, briefer] = files.map(({ text }) => JSON.parse(text));
  expect(briefer.conversationFlow.is_transfer_cf).toBe(true);
  expect(briefer.conversationFlow.nodes.map(({ type }) => type)).toEqual([
    "conversation",
    "bridge_transfer",
    "cancel_transfer",
  ]);
  expect(nodesOf(main).join).toBeUndefined();
  const { agent_id } = nodesOf(main)["put-through"].transfer_option.agentic_transfer_config.transfer_agent;
  expect(instructions.join("\n")).toContain(`in place of ${agent_id}`);
});

test("the greeting is said once, and no braces are spoken", async () => {
  const [main] = await retellFiles(RECEPTION.project);
  const back = nodesOf(main)["route-branch"].else_edge.destination_node_id;
  expect(nodesOf(main)[back].instruction.type).toBe("prompt");
  expect(main.conversationFlow.default_dynamic_variables).toEqual({ tries: "0", name: "" });
});

test("it dials the live or the test number", async () => {
  const dialled = async (numbers) =>
    nodesOf((await retellFiles(RECEPTION.project, numbers))[0])["put-through"].transfer_destination.number;
  expect([await dialled("live"), await dialled("test")]).toEqual(["+14155550132", "+14155550100"]);
});

test("a hand-off is a swap to an agent in a file of its own", async () => {
  const ctx = contextOf([desk("sales"), step("sales", "agent", { prompt: "Sell." })]);
  const [main, sales] = await retellFiles(ctx.project);
  expect(nodesOf(main).sales).toMatchObject({ type: "agent_swap", agent_id: "AGENT_ID_OF_SALES" });
  expect(sales.conversationFlow.global_prompt).toContain("Sell.");
  expect(await lineFor(ctx, "sales")).toMatchObject({
    fidelity: "approximated",
    note: expect.stringContaining("whole conversation"),
  });
});

test("an API tool's arguments reach its address and body", async () => {
  const config = {
    method: "POST",
    url: "https://api.example.com/orders/{{order}}",
    auth: "bearer",
    token: "{{vars.shop}}",
    arguments: [{ name: "order" }, { name: "count", type: "integer" }],
    body: '{"line": {"count": {{count}}}, "from": "{{caller_number}}"}',
  };
  const ctx = contextOf([desk("send"), step("send", "use-tool", { item: "api" })], {
    library: [{ id: "api", kind: "api-tool", name: "Change order", config }],
  });
  const [main] = await retellFiles(ctx.project);
  expect(nodesOf(main).send.variables.map(({ name }) => name)).toEqual(["order"]);
  expect(main.conversationFlow.tools[0]).toMatchObject({
    name: "change_order",
    headers: { Authorization: "Bearer {{vars.shop}}" },
    args_at_root: true,
    parameters: {
      properties: {
        line: { properties: { count: { type: "integer" } } },
        from: { const: "{{user_number}}" },
      },
    },
  });
});

test.each([
  ["a kind that Retell lacks", step("x", "stop-recording"), "unsupported", "nothing like"],
  ["a kind from a later release", step("x", "teleport"), "unsupported", "nothing like"],
  [
    "a text to another number",
    step("x", "send-text", { message: fixed("Hi"), to: "+14155550132" }),
    "unsupported",
    "caller's own",
  ],
  ["a keypad", step("x", "keypad", { prompt: fixed("Type."), variable: "pin" }), "approximated", "no keypad"],
  [
    "a silence exit",
    step("x", "conversation", { instruction: "Wait." }, { silence: "desk" }),
    "approximated",
    "silence",
  ],
  ["failures told apart", step("x", "transfer", {}, { busy: "desk" }), "approximated", "one exit"],
  [
    "a from-anywhere rule",
    step("x", "end", {}, {}, { anywhere: { type: "rule", text: "1 > 2" } }),
    "approximated",
    "model judges",
  ],
  ["a fixed line", step("x", "say", { line: fixed("Hi") }), "exact", ""],
])("the report is honest about %s", async (_, drawn, fidelity, reason) => {
  expect(await lineFor(contextOf([desk("x"), drawn]), "x")).toMatchObject({
    fidelity,
    note: expect.stringContaining(reason),
  });
});
