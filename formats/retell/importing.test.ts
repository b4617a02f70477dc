import { describe, expect, test } from "vitest";
import { compile } from "../../expression-lang/index.ts";
import { checkProject } from "../../engine/checks/check-project.ts";
import { drawFlow } from "../../engine/diagram/diagram.ts";
import { hasOverlaps } from "../../engine/diagram/placement.ts";
import { allSteps, findStep } from "../../engine/document/lookup.ts";
import { problemsOf, ScriptedCall } from "../../nodes/scripted-call.testing.ts";
import { addReferencedFile, openFile } from "../open.ts";
import {
  added,
  BRIEFER,
  DASHBOARD,
  edge,
  equation,
  FLOW,
  flowOf,
  MULTI_PROMPT,
  opened,
  retellFiles,
  SINGLE_PROMPT,
  SURVEY,
  talk,
} from "./files.testing.ts";

const errorsOf = (ctx) => checkProject(ctx).filter(({ severity }) => severity === "error");
const toTicket = (ctx) =>
  new ScriptedCall(ctx)
    .choose("repair")
    .choose("given")
    .answer({ values: { ticket: "T1" } });

describe("a conversation flow", () => {
  test("becomes native steps under the file's ids, with no errors", async () => {
    const ctx = await opened(DASHBOARD);
    expect(Object.fromEntries(allSteps(ctx.project).map(({ id, kind }) => [id, kind]))).toMatchObject({
      greet: "conversation",
      identify: "subflow",
      ticket: "extract",
      lookup: "use-tool",
      text: "send-text",
      staff: "transfer",
      survey: "stand-in",
      bye: "end",
      "greet-2": "conversation",
      "bye-2": "return",
    });
    expect(errorsOf(ctx)).toEqual([]);
    expect((await opened(DASHBOARD)).project).toEqual(ctx.project);
  });

  test("is stepped from greeting to hang-up", async () => {
    const call = toTicket(await opened(DASHBOARD))
      .answer({ outcome: "done", data: { ticket: { days: 2 } } })
      .outcome("sent");
    expect(call.spoken[0]).toBe("Hello there, this is the bike shop.");
    expect(call.path.slice(-5)).toEqual(["ticket", "lookup", "ready", "text", "bye"]);
    expect(call.spoken.join(" ")).toContain("(Europe/Paris)");
    expect(call.spoken.join(" ")).not.toContain("Never spoken");
    expect(call.endings).toEqual(["0:agent_hangup"]);
  });

  test("goes back from a global node", async () => {
    const call = new ScriptedCall(await opened(DASHBOARD)).choose("anywhere:hours");
    expect(call.step).toBe("hours");
    expect(call.choose("back").step).toBe("greet");
  });

  test("takes Retell's zone and timers", async () => {
    expect((await opened(DASHBOARD)).project.settings).toMatchObject({
      timezone: "America/Los_Angeles",
      longestCallSeconds: 3600,
      toolTimeoutSeconds: 120,
      silence: { remindAfterSeconds: 5, reminders: 1, giveUpAfterSeconds: 595 },
    });
  });

  test("keeps its arrangement, spread so that no cards overlap", async () => {
    const ctx = await opened(DASHBOARD);
    const xs = ["start", "agent", ...FLOW.nodes.map(({ id }) => id)].map(
      (id) => ctx.project.layout.positions[id].x,
    );
    expect(xs).toEqual(xs.toSorted((a, b) => a - b));
    for (const flow of ctx.project.flows) expect(hasOverlaps(drawFlow(ctx, flow))).toBe(false);
  });

  test("a file with no positions is drawn whole straight after its import", async () => {
    const ctx = await opened(flowOf([talk("a", "Hello")]));
    const [flow] = ctx.project.flows;
    expect(drawFlow(ctx, flow).geometry.spots.all).toHaveLength(flow.steps.length);
  });

  test("a variable that nothing sets is a warning, and similar names stay apart", async () => {
    const ctx = await opened(
      flowOf([talk("a", "{{zip code}} {{zip_code}} {{if}} {{current_time_{{zone}}}}")]),
    );
    expect(findStep(ctx.project, "a").config.instruction).toBe(
      "{{zip_code_2}} {{zip_code}} {{if_value}} {{current_time__zone}}",
    );
    expect(problemsOf(ctx)).toContain("never-set@a");
    expect(errorsOf(ctx)).toEqual([]);
  });

  test("an edge to a missing node is left unlinked, with a note", async () => {
    const ctx = await opened(flowOf([talk("a", "Hi", { edges: [edge("e", "Always", "gone")] })]));
    expect(ctx.notes.join()).toContain('leads to "gone"');
    expect(errorsOf(ctx)).toEqual([]);
  });

  test("an edge that names its step as destination is linked", async () => {
    const file = flowOf([
      talk("a", "Hi", { edges: [{ ...edge("e", "Done"), destination: "b" }] }),
      { id: "b", type: "end" },
    ]);
    expect(new ScriptedCall(await opened(file)).choose("e").endings).toEqual(["0:agent_hangup"]);
  });

  test("a transfer flow stands alone as a transfer agent", async () => {
    const ctx = await opened(BRIEFER);
    expect(errorsOf(ctx)).toEqual([]);
    expect(new ScriptedCall(ctx).choose("yes").endings).toEqual(["0:transfer_bridged"]);
  });

  test("a lone component can be played", async () => {
    expect(new ScriptedCall(await opened(SURVEY)).choose("given").endings).toEqual(["0:agent_hangup"]);
  });
});

test.each([
  ["{{x}}", "==", "18", 18, true],
  ["{{x}}", "==", "18.0", 18, false],
  ["{{x}}", "==", "true", true, true],
  ["{{x}}", "!=", "", null, false],
  ["x", "==", '"gold"', "gold", true],
  ["{{x}}", ">", "9", "10", true],
  ["{{x}}", ">", "9", "ten", false],
  ["{{x}}", "<", "9", "", false],
  ["{{x}}", "<", "9", null, false],
  ["{{x}}", "<", "9", true, false],
  ["{{x}}", "<", "soon", "1", false],
  ["{{x}}", "contains", "23", 1234, true],
  ["gold, silver", "contains", "{{x}}", "silver", true],
  ["{{x}}", "not_contains", "a", null, true],
  ["{{x}}", "exists", undefined, "", true],
  ["{{x}}", "not_exist", undefined, null, true],
])("the equation %s %s %j with x = %j is %s", async (left, operator, right, x, value) => {
  const { project } = await opened(
    flowOf([talk("a", "Hi", { edges: [equation("e", "a", [{ left, operator, right }])] })]),
  );
  expect(compile(findStep(project, "a").conditions[0].text)({ x })).toEqual({ status: "value", value });
});

describe("prompt agents", () => {
  test("a single prompt is one Agent with working tools", async () => {
    const ctx = await opened(SINGLE_PROMPT);
    expect(errorsOf(ctx)).toEqual([]);
    const call = new ScriptedCall(ctx);
    expect(call.spoken).toEqual(["Sales, hello."]);
    expect(call.view.tools.map(({ name }) => name).sort()).toEqual([
      "find_customer",
      "free_times",
      "hang_up",
      "press",
      "text_link",
      "to_manager",
      "to_service",
      "total",
    ]);
    expect(ctx.notes.join()).toContain("from_next_year");
    expect(call.useTool("to_manager", { destination: "to_manager" }).outcome("answered").endings).toEqual([
      "0:call_transfer",
    ]);
  });

  test("states are Conversations, and an edge's parameters are collected", async () => {
    const call = new ScriptedCall(await opened(MULTI_PROMPT))
      .say()
      .answer({ values: { model: "tandem" } })
      .choose("ask-to-book");
    expect(call.spoken[0]).toBe("Test rides, hello.");
    expect(call.view.system).toContain("Book the tandem.");
    expect(call.useTool("end_call").endings).toEqual(["0:agent_hangup"]);
  });
});

describe("what a file only refers to", () => {
  test("is listed, and runs for real once its file is added", async () => {
    let ctx = await opened(DASHBOARD);
    expect(ctx.missing.map(({ type, id }) => `${type} ${id}`).sort()).toEqual([
      "agent agent_sales",
      "shared component shared-survey",
      "transfer agent agent_briefer",
    ]);
    for (const file of [SURVEY, BRIEFER, SINGLE_PROMPT]) ctx = await added(ctx.project, file);
    expect(ctx.missing.map(({ id }) => id)).toEqual(["agent_service"]);
    expect(errorsOf(ctx)).toEqual([]);

    const refused = toTicket(ctx)
      .answer({ outcome: "done", data: { ticket: { days: 9 } } })
      .outcome("answered")
      .choose("no");
    expect(refused.say().choose("given").endings).toEqual(["1:transfer_cancelled", "0:agent_hangup"]);
    expect(new ScriptedCall(ctx).choose("sales").spoken.at(-1)).toBe("Sales, hello.");
  });

  test("is not asked for where Retell has no such file, and the import says what to do", async () => {
    const nodes = [
      { id: "find", type: "function", tool_id: "tool_9", tool_type: "shared", wait_for_result: true },
      { id: "ask", type: "mcp", mcp_id: "mcp_9", mcp_tool_name: "search", wait_for_result: true },
    ];
    const file = flowOf(nodes, { knowledge_base_ids: ["kb_9"] });
    const ctx = await opened(file);
    expect(ctx.missing).toEqual([]);
    expect(ctx.notes.join("\n")).toMatch(/tool_9.*make an API tool in the Library/);
    expect(ctx.notes.join("\n")).toMatch(/mcp_9.*make an MCP server in the Library/);
    expect(ctx.notes.join("\n")).toContain("put the text in a Knowledge base");
    expect(await retellFiles(ctx.project)).toEqual([file]);
  });

  test("another file is refused by name", async () => {
    const { project } = await opened(DASHBOARD);
    const other = JSON.stringify({ ...SURVEY, conversation_flow_component_id: "other" });
    expect((await addReferencedFile(project, other, "a.json")).message).toContain("is missing shared-survey");
  });
});

test.each([
  [{ conversationFlow: { nodes: {} } }, "conversationFlow.nodes should be a list"],
  [{ conversation_flow_id: "a" }, "nodes is missing"],
  [flowOf([talk("a", "Hi"), 7]), "nodes[1] should be an object"],
  [{ response_engine: { type: "retell-llm", llm_id: "a" } }, "not its flow or prompt"],
  [flowOf(Array.from({ length: 20_000 }, () => ({}))), "past the limit of 20000"],
])("a damaged file is refused with the place: %#", async (file, message) => {
  expect((await openFile(JSON.stringify(file), "a.json")).message).toContain(message);
});
