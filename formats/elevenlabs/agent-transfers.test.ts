import { expect, test } from "vitest";
import { checkProject } from "../../engine/checks/check-project.ts";
import { catalog } from "../../nodes/index.ts";
import { ScriptedCall } from "../../nodes/scripted-call.testing.ts";
import { missingParts } from "../format.ts";
import { drafted, contextFrom } from "../samples.testing.ts";
import { addReferencedFile, openFile } from "../open.ts";

const say = (text) => ({ type: "say", message: { type: "literal", text } });
const always = (source, target) => ({ source, target, forward_condition: { type: "unconditional" } });
const agentOf = (id, nodes, prompt = {}) => {
  const ids = ["start_node", ...Object.keys(nodes)];
  return {
    agent_id: id,
    name: id,
    conversation_config: {
      agent: { first_message: `${id} here.`, prompt: { prompt: `Be ${id}.`, ...prompt } },
    },
    workflow: {
      nodes: { start_node: { type: "start" }, ...nodes },
      edges: Object.fromEntries(ids.slice(1).map((to, index) => [`e${index}`, always(ids[index], to)])),
    },
  };
};
const toolTo = (...ids) => {
  const transfers = ids.map((id) => ({ agent_id: id, condition: `They want ${id}.` }));
  const params = { system_tool_type: "transfer_to_agent", transfers };
  const tool = { type: "system", name: "transfer_to_agent", params };
  return { built_in_tools: { transfer_to_agent: tool }, tools: [tool] };
};
const BILLING = agentOf("billing", { one: say("Your bill."), two: say("All paid."), end: { type: "end" } });
const deskWith = (more) =>
  agentOf("desk", { one: say("Welcome."), two: { type: "standalone_agent", agent_id: "billing", ...more } });

async function joined(first, ...files) {
  let { project } = await contextFrom(JSON.stringify(first));
  for (const file of files) {
    const added = await addReferencedFile(project, JSON.stringify(file), "agent.json");
    if (!added.ok) throw new Error(added.message);
    project = added.value.project;
  }
  const ctx = { project, catalog };
  expect(checkProject(ctx).filter(({ severity }) => severity === "error")).toEqual([]);
  return ctx;
}
const missingIn = ({ project }) => missingParts(project).map(({ id }) => id);
const handOff = (ctx, call, name) =>
  call.useTool("transfer_call", {
    destination: ctx.project.destinations.find((place) => place.name.startsWith(name)).name,
  });

test.each([
  [{}, ["Your bill.", "All paid."]],
  [{ transfer_message: "Hold on." }, ["Hold on.", "Your bill.", "All paid."]],
  [{ enable_transferred_agent_first_message: true }, ["billing here.", "Your bill.", "All paid."]],
  [{ node_id: "two" }, ["All paid."]],
])("a step that transfers with %j runs the agent once its file is added", async (more, lines) => {
  expect(missingIn(await joined(deskWith(more)))).toEqual(["billing"]);
  const ctx = await joined(deskWith(more), BILLING);
  expect(missingIn(ctx)).toEqual([]);
  const spoken = ["desk here.", "Welcome.", ...lines];
  expect(new ScriptedCall(ctx).spoken).toEqual(spoken);
  const { text } = await drafted(ctx, "elevenlabs");
  expect(new ScriptedCall(await contextFrom(text)).spoken).toEqual(spoken);
});

test("the transfer tool hands off to an added agent, and keeps the rows of the others", async () => {
  const desk = agentOf("desk", {}, toolTo("billing", "sales", "desk"));
  expect(missingIn(await joined(desk))).toEqual(["billing", "sales"]);
  const ctx = await joined(desk, BILLING);
  expect(missingIn(ctx)).toEqual(["sales"]);
  expect(handOff(ctx, new ScriptedCall(ctx), "billing").spoken.at(-1)).toBe("All paid.");
  const { json, report } = await drafted(ctx, "elevenlabs");
  expect(json.conversation_config.agent.prompt).toMatchObject(toolTo("sales", "desk"));
  expect(report.map(({ note }) => note).join()).toContain("It was an agent of its own");
});

test("two agents that transfer to each other need one file each", async () => {
  const ctx = await joined(agentOf("desk", {}, toolTo("sales")), agentOf("sales", {}, toolTo("desk")));
  expect(missingIn(ctx)).toEqual([]);
  const call = handOff(ctx, new ScriptedCall(ctx), "sales");
  expect(call.view.system).toContain("Be sales.");
  expect(handOff(ctx, call, "desk").view.system).toContain("Be desk.");
  expect(call.spoken.filter((line) => line === "desk here.")).toHaveLength(1);
});

test("another agent's file is refused by name", async () => {
  await expect(joined(deskWith({}), agentOf("sales", {}))).rejects.toThrow("is missing billing");
  await expect(joined(deskWith({}), BILLING, BILLING)).rejects.toThrow("not missing one");
});

test("a document is not asked for as a file, and the import says what to do", async () => {
  const file = agentOf("desk", {}, { knowledge_base: [{ type: "file", id: "d1", name: "Prices" }] });
  const { missing, notes } = (await openFile(JSON.stringify(file), "desk.json")).value;
  expect(missing).toEqual([]);
  expect(notes.join()).toMatch(/Prices.*text in a Knowledge base/);
});
