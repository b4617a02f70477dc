import { describe, expect, test } from "vitest";
import { checkProject } from "../engine/checks/check-project.ts";
import { withValueAt } from "../utils/json.ts";
import { catalog } from "../nodes/index.ts";
import { fixed, contextOf, ScriptedCall, step } from "../nodes/scripted-call.testing.ts";
import { missingParts } from "./format.ts";
import { addReferencedFile } from "./open.ts";
import { drafted, contextFrom } from "./samples.testing.ts";

const from = (file) => contextFrom(JSON.stringify(file));
const text = (description) => ({ type: "string", description });
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const sentBy = (ctx, tool, args) => new ScriptedCall(ctx).useTool(tool, args).request.payload.arguments;
const eleven = (prompt, more = {}) => ({
  name: "Shop",
  conversation_config: { agent: { first_message: "Hi.", prompt: { prompt: "Help.", ...prompt }, ...more } },
});
const vapi = (tools, more = {}, content = "Help.") => ({
  name: "Shop",
  firstMessage: "Hi.",
  model: { provider: "openai", model: "gpt-4o", messages: [{ role: "system", content }], tools },
  ...more,
});

describe("a variable that is read and never set", () => {
  const warningsOf = async (file) =>
    checkProject(await from(file)).flatMap(({ code, message }) => (code === "never-set" ? message : []));
  const given = { dynamic_variables: { dynamic_variable_placeholders: { order_id: "1" } } };

  test.each([
    ["ElevenLabs", eleven({ prompt: "{{order_id}} {{order_di}} {{system__time_utc}}" }, given)],
    [
      "Vapi",
      {
        members: [
          {
            assistant: vapi(
              [],
              {},
              '{{order_id}} {{order_di}} {{shop}} {{customer.name}} {{"now" | date: "%A"}}',
            ),
            assistantOverrides: { variableValues: { shop: "A" } },
          },
        ],
        membersOverrides: { variableValues: { order_id: "1" } },
      },
    ],
  ])("%s: gets a warning with its near miss, unless the file or the vendor gives it", async (_, file) => {
    expect(await warningsOf(file)).toEqual([
      "Shop: It reads order_di, which nothing sets. Did you mean order_id?",
    ]);
  });

  test("Pipecat: gets a warning, whatever its spelling", async () => {
    const nodes = { a: { task_messages: [{ role: "developer", content: "Greet {{ user.name }}." }] } };
    expect(await warningsOf({ initial_node: "a", nodes })).toEqual([expect.stringContaining("user_name")]);
  });
});

describe("ElevenLabs tools that the file holds", () => {
  const webhook = {
    type: "webhook",
    name: "book",
    description: "Books it.",
    response_timeout_secs: 40,
    disable_interruptions: true,
    assignments: [{ source: "response", dynamic_variable: "code", value_path: "code", sanitize: true }],
    api_schema: {
      url: "https://api.example.com/shops/{shop}",
      method: "POST",
      request_headers: { Authorization: { secret_id: "s1" } },
      path_params_schema: { shop: text("The shop") },
      request_body_schema: object({
        guest: object({
          name: text("Their name"),
          phone: { type: "string", dynamic_variable: "system__caller_id" },
        }),
        seats: { type: "integer", constant_value: 2 },
      }),
    },
  };
  const client = {
    type: "client",
    name: "show_map",
    description: "Shows the map.",
    response_timeout_secs: 1,
    assignments: [],
    expects_response: false,
    parameters: object({ place: text("Where") }),
  };

  test("are simulated, and go back as they came", async () => {
    const ctx = await from(eleven({ tools: [webhook, client] }));
    expect(checkProject(ctx).filter(({ severity }) => severity === "error")).toEqual([]);
    expect(sentBy(ctx, "book", { shop: "a", name: "Sam" })).toMatchObject({
      shop: "a",
      name: "Sam",
      seats: 2,
    });
    expect(sentBy(ctx, "show_map", { place: "Rome" })).toEqual({ place: "Rome" });
    const { json, files } = await drafted(ctx, "elevenlabs");
    expect([json.conversation_config.agent.prompt.tools, files.length]).toEqual([[webhook, client], 1]);
  });

  test("one that is switched off is gone, and a client tool needs a URL anywhere else", async () => {
    const { project } = await from(eleven({ tools: [webhook, client] }));
    const ctx = {
      catalog,
      project: withValueAt(project, ["flows", 0, "steps", 1, "tools", 0, "off"], true),
    };
    expect((await drafted(ctx, "elevenlabs")).json.conversation_config.agent.prompt.tools).toEqual([client]);
    for (const target of ["retell", "vapi"] as const)
      expect((await drafted(ctx, target)).obstacles[0].message).toContain("show_map has no web address");
  });

  test("one that is named by id is missing until its file is added", async () => {
    const before = await from(eleven({ tool_ids: ["t1", "t2"] }));
    expect(missingParts(before.project).map(({ id }) => id)).toEqual(["t1", "t2"]);
    expect((await drafted(before, "retell")).report[1].note).toContain("the tool t1, the tool t2");
    const added = await addReferencedFile(
      before.project,
      JSON.stringify({ id: "t1", tool_config: webhook }),
      "t.json",
    );
    const { project, missing } = added.value;
    const { json, files } = await drafted({ project, catalog }, "elevenlabs");
    expect(missing.map(({ id }) => id)).toEqual(["t2"]);
    expect(json.conversation_config.agent.prompt.tool_ids).toEqual(["t2", "ID_OF_book"]);
    expect(JSON.parse(files[1].text).tool_config).toEqual(webhook);
  });
});

describe("Vapi tools that the file holds", () => {
  const lookUp = {
    type: "function",
    async: true,
    function: {
      name: "look_up",
      description: "Finds them.",
      strict: true,
      parameters: object({ who: text("Who") }),
    },
  };
  const toolsOf = async (ctx) =>
    (await drafted(ctx, "vapi")).json.members.map(({ assistant }) => assistant.model.tools);

  test.each([
    [
      "its own server",
      { ...lookUp, server: { url: "https://a.example.com/", timeoutSeconds: 9 } },
      {},
      "https://a.example.com/",
    ],
    [
      "the assistant's server",
      lookUp,
      { server: { url: "https://b.example.com/" } },
      "https://b.example.com/",
    ],
    ["no server", lookUp, {}, "{{server_url}}"],
  ])("a function tool with %s is simulated, and goes back as it came", async (_, tool, more, url) => {
    const ctx = await from(vapi([tool], more));
    expect(ctx.project.library[0].config.url).toBe(url);
    expect(sentBy(ctx, "look_up", { who: "Sam" })).toEqual({ who: "Sam" });
    expect(await toolsOf(ctx)).toEqual([[tool]]);
    const moved = withValueAt(ctx.project, ["library", 0, "config", "url"], "https://c.example.com/");
    expect((await toolsOf({ project: moved, catalog }))[0][0].server.url).toBe("https://c.example.com/");
  });

  test("a repeated tool is one item, and two that share a name keep it", async () => {
    const other = withValueAt(lookUp, ["function", "description"], "Finds another.");
    const members = [lookUp, lookUp, other].map((tool, at) => ({
      assistant: vapi([tool], { name: `A${at}` }),
    }));
    const ctx = await from({ members });
    expect(ctx.project.library).toHaveLength(2);
    expect(await toolsOf(ctx)).toEqual([[lookUp], [lookUp], [other]]);
  });

  test("one that is named by id is missing until its file is added", async () => {
    const before = await from(withValueAt(vapi([]), ["model", "toolIds"], ["t1", "t2"]));
    const added = await addReferencedFile(before.project, JSON.stringify({ id: "t1", ...lookUp }), "t.json");
    const { project, missing } = added.value;
    expect(missing.map(({ id }) => id)).toEqual(["t2"]);
    const { model } = (await drafted({ project, catalog }, "vapi")).json.members[0].assistant;
    expect([model.toolIds, model.tools]).toEqual([["t2"], [lookUp]]);
  });

  test("a transfer tool keeps its name and the rules that refuse it", async () => {
    const own = {
      function: { name: "to_desk" },
      rejectionPlan: { conditions: [{ type: "regex", regex: "no" }] },
    };
    const destinations = [{ type: "number", number: "+12125550142" }];
    expect(
      (await toolsOf(await from(vapi([{ type: "transferCall", ...own, destinations }]))))[0],
    ).toMatchObject([own]);
  });

  test("one that only Vapi has is a loss for other runtimes", async () => {
    const ctx = await from(vapi([{ type: "google.sheets.row.append" }]));
    expect((await drafted(ctx, "vapi")).fidelity.Shop).toBe("exact");
    expect((await drafted(ctx, "retell")).report[1]).toMatchObject({
      fidelity: "approximated",
      note: expect.stringContaining("google.sheets.row.append"),
    });
  });
});

describe("a drawn API tool with nested values", () => {
  const withTool = (config) =>
    contextOf(
      [
        step(
          "agent",
          "agent",
          { greeting: fixed("Hi") },
          {},
          { tools: [{ id: "t", kind: "use-tool", config: { item: "api" } }] },
        ),
      ],
      {
        variables: [{ name: "shop", type: "text", input: true }],
        library: [
          {
            id: "api",
            kind: "api-tool",
            name: "book",
            config: { method: "POST", url: "https://example.com/", ...config },
          },
        ],
      },
    );
  const name = { name: "name", description: "Their name" };
  const elevenBody = async (ctx) =>
    JSON.parse((await drafted(ctx, "elevenlabs")).files[1].text).tool_config.api_schema.request_body_schema;
  const vapiTool = async (ctx) => (await drafted(ctx, "vapi")).json.members[0].assistant.model.tools[0];

  test("keeps its shape, and a fixed number stays a number", async () => {
    const ctx = withTool({
      arguments: [name, { name: "seats", type: "integer", value: "2" }],
      body: '{"guest": {"full": "{{name}}"}, "meta": {"shop": "{{shop}}", "tags": ["a"], "seats": {{seats}}}}',
    });
    const guest = object({ full: text("Their name") });
    expect(await elevenBody(ctx)).toEqual(
      object({
        guest,
        meta: object({
          shop: { type: "string", dynamic_variable: "shop" },
          tags: { type: "array", constant_value: ["a"] },
          seats: { type: "integer", constant_value: 2 },
        }),
      }),
    );
    expect(await vapiTool(ctx)).toMatchObject({
      body: object({ guest }),
      parameters: [{ key: "meta", value: { shop: "{{shop}}", tags: ["a"], seats: 2 } }],
    });
  });

  test("wraps its arguments", async () => {
    const ctx = withTool({ arguments: [name], wrapIn: "args" });
    const body = object({ args: object({ name: text("Their name") }) });
    expect([await elevenBody(ctx), (await vapiTool(ctx)).body]).toEqual([body, body]);
  });

  test.each([
    ['{"guest": {"name": "{{name}}", "kind": "new"}}', "rewritten", "unsupported"],
    ['{"shops": ["{{shop}}"]}', "unsupported", "exact"],
    ['{"guests": ["{{name}}"]}', "unsupported", "unsupported"],
  ])("%s is %s for ElevenLabs and %s for Vapi", async (body, ...verdicts) => {
    const ctx = withTool({ arguments: [name], body });
    const drafts = await Promise.all([drafted(ctx, "elevenlabs"), drafted(ctx, "vapi")]);
    expect(drafts.map(({ fidelity }) => fidelity.agent)).toEqual(verdicts);
  });
});

test("a Vapi Workflow keeps each step's model and voice, and the agent takes those that all share", async () => {
  const model = { provider: "google", model: "gemini-2.0-flash" };
  const voice = { provider: "11labs", voiceId: "v2" };
  const nodes = [
    { name: "a", type: "conversation", isStart: true, prompt: "A.", model },
    { name: "b", type: "conversation", prompt: "B.", model, voice },
  ];
  const ctx = await from({ name: "W", nodes, edges: [{ from: "a", to: "b", condition: "On." }] });
  expect(ctx.project.flows[0].steps[3].origin.vapi.settings).toEqual({ voice });
  const { json, report } = await drafted(ctx, "vapi");
  expect(json.members[0].assistant.model).toMatchObject(model);
  expect(report[3].note).toContain("one voice");
  expect((await drafted(ctx, "retell")).report[3].note).toContain("its own voice");
});

test("a language that was removed does not go back to ElevenLabs", async () => {
  const file = withValueAt(eleven({}, { language: "en" }), ["conversation_config", "language_presets"], {
    es: { overrides: {} },
    fr: { overrides: {} },
  });
  const path = ["flows", 0, "steps", 1, "config", "languages", 1];
  const project = withValueAt((await from(file)).project, path, undefined);
  const { json } = await drafted({ project, catalog }, "elevenlabs");
  expect(Object.keys(json.conversation_config.language_presets)).toEqual(["fr"]);
});
