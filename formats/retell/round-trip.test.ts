import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkProject } from "../../engine/checks/check-project.ts";
import { valueAt, withValueAt } from "../../utils/json.ts";
import { findStep } from "../../engine/document/lookup.ts";
import { saveProject } from "../../engine/document/save.ts";
import { catalog } from "../../nodes/index.ts";
import { ODD, pathsIn } from "../damage.testing.ts";
import { exportProject } from "../export.ts";
import { openFile } from "../open.ts";
import { hideSecrets } from "../secrets.ts";
import {
  added,
  BRIEFER,
  DASHBOARD,
  edge,
  FLOW,
  flowOf,
  MULTI_PROMPT,
  opened,
  retellFiles,
  SINGLE_PROMPT,
  SURVEY,
  talk,
} from "./files.testing.ts";

const plain = (value) => JSON.parse(JSON.stringify(value));
const edited = (project, id, path, value) =>
  withValueAt(
    project,
    ["flows", 0, "steps", project.flows[0].steps.indexOf(findStep(project, id)), ...path],
    value,
  );
const nodeAt = (id, ...path) => [
  "conversationFlow",
  "nodes",
  FLOW.nodes.findIndex((node) => node.id === id),
  ...path,
];

test.each([
  ["a dashboard export", DASHBOARD],
  ["an API response", FLOW],
  ["an export in a list", [DASHBOARD]],
  ["a list of versions", [{ ...FLOW, version: 1 }, FLOW]],
  ["the agent beside its flow", { agent: { agent_name: "Shop", voice_id: "v" }, conversation_flow: FLOW }],
  ["a component", SURVEY],
  ["a transfer flow", BRIEFER],
  ["a single prompt", SINGLE_PROMPT],
  ["several prompts", MULTI_PROMPT],
  [
    "keys that objects inherit",
    JSON.parse('{"start_node_id":"__proto__","__proto__":1,"nodes":[{"id":"__proto__","constructor":{}}]}'),
  ],
])("%s comes back as the same value, every step exact", async (_, file) => {
  const ctx = await opened(file);
  const { files, report, blocked } = await exportProject(ctx, "retell");
  expect(blocked).toEqual([]);
  expect(files.map(({ text }) => text && JSON.stringify(JSON.parse(text)).length)).toEqual([
    JSON.stringify(file).length,
  ]);
  expect(JSON.parse(files[0].text)).toEqual(plain(file));
  expect(report.filter(({ fidelity }) => fidelity !== "exact")).toEqual([]);
});

test("the project holds each prompt once", async () => {
  const saved = saveProject((await opened(DASHBOARD)).project);
  const prompts = [
    "The caller asks about a repair",
    "phone for a bike shop",
    "this is the bike shop",
    "Finds a repair",
    "Never spoken",
    "date of birth",
  ];
  for (const prompt of prompts) expect(saved.split(prompt), prompt).toHaveLength(2);
});

test("only API keys change, and none is stored", async () => {
  const path = ["conversationFlow", "tools", 0, "headers"];
  const file = withValueAt({ ...DASHBOARD, webhook_url: "https://a.example.com/?token=abc123xyz" }, path, {
    Authorization: "Bearer s3cr3t-value",
  });
  const ctx = await opened(file);
  expect(saveProject(ctx.project)).not.toMatch(/s3cr3t|abc123xyz/);
  const { files, secrets } = await exportProject(ctx, "retell");
  expect(secrets.toSorted()).toEqual(["authorization", "token"]);
  const hidden = JSON.stringify(file)
    .replace("s3cr3t-value", "{{vars.authorization}}")
    .replace("abc123xyz", "{{vars.token}}");
  expect(JSON.parse(files[0].text)).toEqual(JSON.parse(hidden));
});

test("files that were added come back as they were, beside the first", async () => {
  let { project } = await opened(DASHBOARD);
  for (const file of [SURVEY, BRIEFER, SINGLE_PROMPT]) ({ project } = await added(project, file));
  expect(await retellFiles(project)).toEqual(plain([DASHBOARD, BRIEFER, SINGLE_PROMPT, SURVEY]));
});

describe("an edit changes only its own part", () => {
  test.each([
    [
      "words",
      "sorry",
      ["config", "instruction"],
      "Be kind.",
      nodeAt("sorry", "instruction", "text"),
      "Be kind.",
    ],
    [
      "a link",
      "lookup",
      ["links", "otherwise"],
      "bye",
      nodeAt("lookup", "else_edge", "destination_node_id"),
      "bye",
    ],
    [
      "a removed link",
      "greet",
      ["links", "sales"],
      undefined,
      nodeAt("greet", "edges", 1, "destination_node_id"),
      undefined,
    ],
    ["a removed condition", "greet", ["conditions", 1], undefined, nodeAt("greet", "edges", 1), undefined],
    [
      "a rule",
      "lookup",
      ["conditions", 0, "text"],
      "number(days) > 9",
      nodeAt("lookup", "edges", 0, "transition_condition", "equations", 0, "right"),
      "9",
    ],
    [
      "a removed variable",
      "ticket",
      ["config", "variables", 0],
      undefined,
      nodeAt("ticket", "variables", 0),
      undefined,
    ],
    [
      "a renamed variable",
      "ticket",
      ["config", "variables", 0, "variable"],
      "job",
      nodeAt("ticket", "variables", 0, "name"),
      "job",
    ],
    ["the voice", "agent", ["config", "voice"], "other", ["voice_id"], "other"],
    [
      "the ring time",
      "staff",
      ["config", "ringSeconds"],
      20,
      nodeAt("staff", "transfer_option", "transfer_ring_duration_ms"),
      20_000,
    ],
  ])("%s", async (_, id, path, value, filePath, fileValue) => {
    const { project } = await opened(DASHBOARD);
    expect(await retellFiles(edited(project, id, path, value))).toEqual([
      plain(withValueAt(DASHBOARD, filePath, fileValue)),
    ]);
  });

  test("a second copy of a condition follows it", async () => {
    const [file] = await retellFiles(
      edited((await opened(DASHBOARD)).project, "greet", ["conditions", 0, "text"], "It is broken"),
    );
    expect(valueAt(file, nodeAt("greet", "edges", 0))).toEqual({
      ...edge("repair", "It is broken", "identify"),
      condition: "It is broken",
    });
  });

  test("a changed type of transfer drops the old type's options", async () => {
    const [file] = await retellFiles(
      edited((await opened(DASHBOARD)).project, "staff", ["config", "mode"], "cold"),
    );
    expect(valueAt(file, nodeAt("staff", "transfer_option"))).toEqual({
      type: "cold_transfer",
      transfer_ring_duration_ms: 30_000,
    });
  });

  test("an always edge on a tool does not outlive its link", async () => {
    const nodes = [
      { id: "a", type: "code", code: "return 1", always_edge: edge("e", "Always", "b") },
      talk("b", "B"),
      talk("c", "C"),
    ];
    const [file] = await retellFiles(
      edited((await opened(flowOf(nodes))).project, "a", ["links", "otherwise"], "c"),
    );
    expect(file.nodes[0].always_edge).toBeUndefined();
    expect(file.nodes[0].else_edge.destination_node_id).toBe("c");
  });

  test("copies of a step get ids of their own", async () => {
    const { project } = await opened(DASHBOARD);
    const copies = ["greet", "lookup", "staff"].map((id) => ({ ...findStep(project, id), id: `${id}-copy` }));
    const [file] = await retellFiles(
      withValueAt(project, ["flows", 0, "steps"], [...project.flows[0].steps, ...copies]),
    );
    const ids = JSON.stringify(file.conversationFlow.nodes).match(/"id":"[^"]*"/g);
    expect(new Set(ids).size).toBe(ids.length);
  });

  test("prompts that gain a rule become a flow, and the report says so", async () => {
    const project = edited((await opened(MULTI_PROMPT)).project, "ask", ["conditions", 0], {
      id: "ask-to-book",
      type: "rule",
      text: "model != null",
    });
    const { files, report } = await exportProject({ project, catalog }, "retell");
    expect(JSON.parse(files[0].text).conversationFlow.global_prompt).toBe("You book test rides.");
    expect(report.find(({ step }) => step === "agent").note).toContain("now a conversation flow");
  });
});

test.each([DASHBOARD, SINGLE_PROMPT, MULTI_PROMPT, BRIEFER, SURVEY].map(plain))(
  "any damage gives a clear refusal or an exact round trip: %#",
  async (whole) => {
    const damage = fc.tuple(fc.constantFrom(...pathsIn(whole)), fc.constantFrom(...ODD));
    const property = fc.asyncProperty(fc.array(damage, { minLength: 1, maxLength: 4 }), async (changes) => {
      const file = plain(changes.reduce((value, [path, odd]) => withValueAt(value, path, odd), whole));
      const result = await openFile(JSON.stringify(file), "a.json");
      const outcome = result.ok
        ? await retellFiles(JSON.parse(saveProject(result.value.project)))
        : result.message;
      expect(outcome).toEqual(
        result.ok
          ? [hideSecrets(file).file]
          : expect.stringMatching(/^(The|This) (Retell )?(file|Retell agent)/),
      );
      if (result.ok) checkProject({ project: result.value.project, catalog });
    });
    await fc.assert(property, { seed: 6, numRuns: 300 });
  },
);
