import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { findStep } from "../../engine/document/lookup.ts";
import { fixed, rule, contextOf, step } from "../../nodes/scripted-call.testing.ts";
import { drafted, EXAMPLES, FIXTURES, PUBLISHED, contextAt, contextFrom } from "../samples.testing.ts";
import { openFile } from "../open.ts";

const PIZZA = "formats/pipecat/pizza.fixture.yaml";
const pizza = parse(readFileSync(PIZZA, "utf8"));

// The rules that FlowConfig checks on load, in pipecat/flows/config.py.
const table = z.strictObject({
  field: z.string(),
  cases: z.record(z.string(), z.string()).refine((cases) => Object.keys(cases).length > 0),
  default: z.string().optional(),
});
const entry = z.union([
  z.strictObject({
    name: z.string(),
    transition_only: z.literal(true),
    description: z.string().min(1),
    transition_to: z.string(),
  }),
  z.strictObject({ name: z.string(), transition_to: z.union([z.string(), table]).optional() }),
]);
const actions = z.array(z.looseObject({ type: z.string() })).optional();
const node = z.strictObject({
  task_messages: z.array(z.strictObject({ role: z.string(), content: z.string() })),
  role_message: z.string().optional(),
  functions: z.array(entry).default([]),
  pre_actions: actions,
  post_actions: actions,
  context_strategy: z.enum(["append", "reset"]).optional(),
  respond_immediately: z.boolean().optional(),
});
const flowConfig = z.strictObject({
  initial_node: z.string(),
  nodes: z.record(z.string(), node),
  global_functions: z.array(entry).default([]),
});

test.each([...FIXTURES, ...EXAMPLES, ...PUBLISHED])(
  "the export of %s keeps Pipecat's load-time rules",
  async (path) => {
    const { initial_node, nodes, global_functions } = flowConfig.parse(
      (await drafted(await contextAt(path), "pipecat")).json,
    );
    expect(nodes).toHaveProperty([initial_node]);
    for (const { functions } of Object.values(nodes)) {
      const offered = [...functions, ...global_functions];
      expect(new Set(offered.map(({ name }) => name)).size).toBe(offered.length);
      const targets = offered.flatMap(({ transition_to: to }) =>
        typeof to === "object" ? [...Object.values(to.cases), to.default] : [to],
      );
      expect(targets.filter((target) => target !== undefined && !Object.hasOwn(nodes, target))).toEqual([]);
    }
  },
  30_000,
);

test("YAML and JSON give the same native steps", async () => {
  const { project } = await contextAt(PIZZA);
  expect((await contextFrom(JSON.stringify(pizza))).project).toEqual(project);
  expect(findStep(project, "order-place_order")).toMatchObject({
    kind: "stand-in",
    links: { "case:ok": "done", "case:sold_out": "order" },
  });
  expect(findStep(project, "complaint")?.anywhere?.text).toBe("The caller complains.");
});

test("an unedited file goes back as it came", async () => {
  const { json } = await drafted(await contextAt(PIZZA), "pipecat");
  expect(json).toEqual(JSON.parse(JSON.stringify(pizza).replace("{{ shop.name }}", "{{shop.name}}")));
});

test.each([
  [
    "before Pipecat Flows 1.0",
    {
      initial_node: "a",
      nodes: { a: { task_messages: [], functions: [{ type: "function", function: { name: "f" } }] } },
    },
  ],
  [
    "earlier Pipecat Flows editor",
    { meta: {}, nodes: [{ id: "a", data: { task_messages: [] } }], edges: [] },
  ],
])("a file from %s says so", async (words, file) => {
  expect(await openFile(JSON.stringify(file), "old.json")).toMatchObject({
    ok: false,
    message: expect.stringContaining(words),
  });
});

test("a rule is unsupported", async () => {
  const ctx = contextOf([
    step("agent", "agent", { greeting: fixed("Hi") }, { r: "end" }, { conditions: [rule("r", "1 < 2")] }),
    step("end", "end"),
  ]);
  expect((await drafted(ctx, "pipecat")).fidelity.agent).toBe("unsupported");
});

test("a prompt that is included from another file is refused, not read as that file's name", async () => {
  const text = readFileSync(PIZZA, "utf8").replace("Take the order.", "!include order.md");
  expect(await openFile(text, "flow.yaml")).toMatchObject({
    ok: false,
    message: expect.stringContaining("Line 19"),
  });
});

test.each(["\r\n", "\r"])("YAML with the line ending %j reads the same", async (ending) => {
  const text = readFileSync(PIZZA, "utf8").replaceAll("\n", ending);
  expect((await contextFrom(text)).project).toEqual((await contextAt(PIZZA)).project);
});
