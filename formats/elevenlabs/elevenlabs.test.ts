import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { findStep } from "../../engine/document/lookup.ts";
import { compile, type Value } from "../../expression-lang/index.ts";
import { catalog } from "../../nodes/index.ts";
import { fixed, rule, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { drafted, EXAMPLES, FIXTURES, PUBLISHED, contextAt, contextFrom } from "../samples.testing.ts";
import { addReferencedFile } from "../open.ts";

const CLINIC = "formats/elevenlabs/clinic.fixture.json";
const clinic = JSON.parse(readFileSync(CLINIC, "utf8"));
const serializer = (name: string) =>
  createRequire(import.meta.url)(`@elevenlabs/elevenlabs-js/serialization`)[name];

type Edge = { source: string; target: string; backward_condition?: object };
type Node = { type: string; position?: object; edge_order: string[]; updates?: object[] };

/** The rules of ElevenLabs' editing guide, which its serializer does not check. */
function brokenRules({ nodes, edges }: { nodes: Record<string, Node>; edges: Record<string, Edge> }) {
  const all = Object.entries(edges);
  const leaving = (id: string) =>
    all
      .filter(([, edge]) => edge.source === id || (edge.target === id && edge.backward_condition))
      .map(([key]) => key);
  const pairs = new Set(all.map(([, { source, target }]) => JSON.stringify([source, target].sort())));
  const rules = {
    "one start, with its id":
      Object.keys(nodes)
        .filter((id) => nodes[id]?.type === "start")
        .join() === "start_node",
    "one edge for each pair": pairs.size === all.length,
    "edges join two nodes": all.every(
      ([, { source, target }]) => nodes[source] && nodes[target] && source !== target,
    ),
    "every node has a position": Object.values(nodes).every(({ position }) => position),
    "1 to 50 updates": Object.values(nodes).every(
      ({ updates }) => !updates || (updates.length > 0 && updates.length <= 50),
    ),
    "ends have no exits": Object.values(nodes).every(
      ({ type, edge_order }) => !["end", "phone_number"].includes(type) || edge_order.length === 0,
    ),
    "the order lists each way out": Object.entries(nodes).every(
      ([id, node]) => leaving(id).sort().join() === node.edge_order.toSorted().join(),
    ),
  };
  return Object.entries(rules).flatMap(([name, holds]) => (holds ? [] : [name]));
}

test.each([...FIXTURES, ...EXAMPLES, ...PUBLISHED])(
  "the export of %s passes the SDK's serializer and the graph rules",
  async (path) => {
    const { json, files } = await drafted(await contextAt(path), "elevenlabs");
    // A published ElevenLabs file holds keys that the SDK lacks, and they go back as they came.
    const options = path.includes("real-flows/elevenlabs") ? { unrecognizedObjectKeys: "passthrough" } : {};
    expect(serializer("AgentWorkflowRequestModel").parse(json.workflow, options).errors).toBeUndefined();
    expect(
      serializer("ConversationalConfig").parse(json.conversation_config, options).errors,
    ).toBeUndefined();
    for (const { text } of files.slice(1))
      expect(serializer("ToolRequestModel").parse(JSON.parse(text)).errors).toBeUndefined();
    expect(brokenRules(json.workflow)).toEqual([]);
  },
  60_000,
);

describe("import", () => {
  test("gives native steps with the file's ids", async () => {
    const { project } = await contextAt(CLINIC);
    expect(findStep(project, "ask")).toMatchObject({
      kind: "conversation",
      conditions: [{ type: "rule", text: "tries >= 3" }, { id: "gotCode" }],
    });
    expect(findStep(project, "count")?.config.updates).toEqual([
      { variable: "tries", value: "tries + 1" },
      { variable: "upset", value: 'llm: "Is the caller upset?"' },
    ]);
    expect(findStep(project, "sorry")?.links).toEqual({ missed: "lookUp" });
    expect(findStep(project, findStep(project, "desk")?.links.failed ?? "")?.kind).toBe("end");
    expect(project.variables).toContainEqual(
      expect.objectContaining({ name: "system__caller_id", fact: "caller_number" }),
    );
  });

  test("an unedited file goes back as it came, with positions added", async () => {
    const { json } = await drafted(await contextAt(CLINIC), "elevenlabs");
    const unplaced = JSON.parse(
      JSON.stringify(json, (key, value) => (key === "position" ? undefined : value)),
    );
    expect(unplaced).toEqual(clinic);
  });

  test("camelCase reads the same as snake_case, and leaves the user's own names alone", async () => {
    const workflow = serializer("AgentWorkflowRequestModel").parseOrThrow(clinic.workflow);
    expect(JSON.stringify(workflow)).toContain("forwardCondition");
    const [camel, snake] = await Promise.all(
      [workflow, clinic.workflow].map((form) => contextFrom(JSON.stringify({ workflow: form }))),
    );
    expect(camel?.project).toEqual(snake?.project);
  });

  test("a tool's file takes the place of its stand-in, without its API key", async () => {
    const api_schema = {
      url: "https://api.example.com/bookings/{code}",
      method: "GET",
      request_headers: { "X-Api-Key": "not-a-real-key-123" },
      path_params_schema: { code: { type: "string", description: "The code" } },
    };
    const file = {
      id: "tool_1",
      tool_config: { type: "webhook", name: "find_booking", description: "Finds it.", api_schema },
    };
    const added = await addReferencedFile(
      (await contextAt(CLINIC)).project,
      JSON.stringify(file),
      "tool.json",
    );
    if (!added.ok) throw new Error(added.message);
    const { project, missing, secrets } = added.value;
    expect([missing, secrets]).toEqual([[], ["api_key"]]);
    expect(findStep(project, "lookUp")).toMatchObject({
      kind: "use-tool",
      links: { otherwise: "bye", failed: "sorry" },
    });
    const { files } = await drafted({ project, catalog }, "elevenlabs");
    expect(JSON.parse(files[1]?.text ?? "").tool_config.api_schema).toEqual({
      ...api_schema,
      request_headers: { "X-Api-Key": "{{vars.api_key}}" },
    });
  });
});

describe("export", () => {
  const variables = [
    { name: "n", type: "number" },
    { name: "t", type: "text" },
    { name: "b", type: "boolean" },
  ] as const;
  const ruled = (text: string) =>
    contextOf(
      [
        step("agent", "agent", { greeting: fixed("Hi") }, { r: "end" }, { conditions: [rule("r", text)] }),
        step("end", "end"),
      ],
      { variables: [...variables] },
    );

  test.each([
    "not b",
    "-n < 0",
    "bool(n)",
    "bool(b)",
    "number(b) = 1",
    'text(b) = "true"',
    'text(t) = ""',
    "b or n > 1 and not (n = 2)",
    "if b then n / 2 > 1 else t != null",
  ])("%s keeps its value through the tree", async (source) => {
    const { text, fidelity } = await drafted(ruled(source), "elevenlabs");
    expect(["exact", "rewritten"]).toContain(fidelity.agent);
    const back = findStep((await contextFrom(text)).project, "agent")?.conditions?.[0]?.text ?? "";
    const samples: Record<string, Value>[] = [
      { n: 0, t: "", b: false },
      { n: 2, t: "x", b: true },
      { n: 3, t: null, b: true },
      { n: -1, t: null, b: false },
    ];
    for (const values of samples) expect(compile(back)(values)).toEqual(compile(source)(values));
  });

  test("the model is asked for the type that its place needs", async () => {
    const { json } = await drafted(ruled('llm: "How many?" > 2'), "elevenlabs");
    expect(json.workflow.edges.agent_to_end.forward_condition.expression.left).toEqual({
      type: "llm",
      value_schema: { type: "number", description: "How many?" },
    });
  });

  test.each(['contains(t, "a")', "number(t) > 1"])("%s has no sure form, and says so", async (source) => {
    expect((await drafted(ruled(source), "elevenlabs")).fidelity.agent).toBe("approximated");
  });

  test("a transfer that returns to the agent is that step's transfer tool", async () => {
    const steps = [
      step("agent", "agent", {}, { w: "transfer" }, { conditions: [words("w", "They want a person")] }),
      step("transfer", "transfer", { destination: "d" }),
    ];
    const { json } = await drafted(
      contextOf(steps, { destinations: [{ id: "d", name: "Desk", live: "+12125550142" }] }),
      "elevenlabs",
    );
    expect(Object.keys(json.workflow.nodes)).toEqual(["start_node", "agent"]);
    expect(
      json.workflow.nodes.agent.conversation_config.agent.prompt.built_in_tools.transfer_to_number.params
        .transfers,
    ).toMatchObject([
      { condition: "They want a person", transfer_destination: { phone_number: "+12125550142" } },
    ]);
  });
});

test("a number in quotes is still that number", async () => {
  const { project } = await contextFrom(JSON.stringify(clinic).replace('"value":3', '"value":"3"'));
  expect(findStep(project, "ask")?.conditions?.[0]?.text).toBe("tries >= 3");
});
