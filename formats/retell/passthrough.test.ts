import { describe, expect, test } from "vitest";
import { withValueAt } from "../../utils/json.ts";
import { allSteps } from "../../engine/document/lookup.ts";
import { deleteSteps } from "../../engine/edits/steps.ts";
import { renameVariable } from "../../engine/edits/variables.ts";
import { catalog } from "../../nodes/index.ts";
import { problemsOf } from "../../nodes/scripted-call.testing.ts";
import { exportProject } from "../export.ts";
import { drafted } from "../samples.testing.ts";
import { added, BRIEFER, edge, equation, flowOf, opened, retellFiles, talk } from "./files.testing.ts";

const plain = (value) => JSON.parse(JSON.stringify(value));

test("a renamed variable has its new name in kept fields, descriptions and code", async () => {
  const fileWith = (name) =>
    flowOf(
      [
        talk("ask", `Hello {{${name}}}.`, { mapping: { who: `{{${name}}}`, other: "{{client_id}}" } }),
        {
          id: "run",
          type: "code",
          code: `return dv.${name} + dv["${name}"] + dv.client_id;`,
          wait_for_result: true,
        },
      ],
      {
        tools: [
          {
            tool_id: "t",
            type: "custom",
            name: "find",
            url: "https://example.com/",
            parameters: {
              type: "object",
              properties: { id: { type: "string", description: `Use {{${name}}}` } },
            },
          },
        ],
      },
    );
  const ctx = await opened(fileWith("client"));
  expect(await retellFiles(renameVariable(ctx, "client", "guest"))).toEqual([plain(fileWith("guest"))]);
});

describe("a rule whose variable is renamed", () => {
  const fileWith = (one, other) => {
    const edges = [
      equation("lone", "end", [{ left: `{{${one}}}`, operator: "==", right: "gold" }], "||"),
      equation("quirks", "end", [
        { left: one, operator: "==", right: '"plan"', note: "kept" },
        { left: `{{ ${other} }}`, operator: ">", right: "17.0" },
      ]),
      equation("written-out", "end", [`${one} CONTAINS plan`, `{{${other}}} exists`], "||"),
    ];
    return plain(flowOf([talk("ask", "Ask.", { edges }), talk("end", "Bye.")]));
  };
  const after = async (...renames) =>
    renames.reduce(
      (project, [from, to]) => renameVariable({ project, catalog }, from, to),
      (await opened(fileWith("plan", "age"))).project,
    );

  test("changes in nothing but the name", async () => {
    expect(await retellFiles(await after(["plan", "tier"]))).toEqual([fileWith("tier", "age")]);
  });

  test("follows two variables that swap names", async () => {
    const swapped = await after(["plan", "spare"], ["age", "plan"], ["spare", "age"]);
    expect(await retellFiles(swapped)).toEqual([fileWith("age", "plan")]);
  });

  test("still takes an edit of its own", async () => {
    const path = ["flows", 0, "steps", 2, "conditions", 0, "text"];
    const [file] = await retellFiles(withValueAt(await after(["plan", "tier"]), path, 'text(tier) = "tin"'));
    expect(file.nodes[0].edges[0].transition_condition.equations).toEqual([
      { left: "{{tier}}", operator: "==", right: "tin" },
    ]);
  });
});

test("a deleted step leaves no example that leads to it", async () => {
  const example = (to) => ({ id: `example-${to}`, transcript: [], destination_node_id: to });
  const nodes = [
    talk("ask", "Ask.", { finetune_transition_examples: ["a", "b", "never-there"].map(example) }),
    talk("a", "A."),
    talk("b", "B."),
  ];
  const [file] = await retellFiles(deleteSteps((await opened(flowOf(nodes))).project, ["a"]));
  expect(file.nodes[0].finetune_transition_examples).toEqual(["b", "never-there"].map(example));
});

test("an edge that names its step as destination follows its link", async () => {
  const edges = [{ ...edge("on", "Go on"), destination: "a" }];
  const { project } = await opened(
    flowOf([talk("ask", "Ask.", { edges }), talk("a", "A."), talk("b", "B.")]),
  );
  const relinked = withValueAt(project, ["flows", 0, "steps", 2, "links", "on"], "b");
  expect((await retellFiles(relinked))[0].nodes[0].edges[0].destination).toBe("b");
  expect((await retellFiles(deleteSteps(project, ["a"])))[0].nodes[0].edges[0].destination).toBeUndefined();
});

test("a Cal.com tool with another URL still gets its arguments", async () => {
  const tool = {
    tool_id: "t",
    type: "check_availability_cal",
    name: "slots",
    cal_api_key: "",
    event_type_id: 7,
  };
  const { project } = await opened(
    flowOf([talk("a", "A.", { type: "subagent", tool_ids: ["t"] })], { tools: [tool] }),
  );
  const [file] = await retellFiles(
    withValueAt(project, ["library", 0, "config", "url"], "https://cal.example.com/"),
  );
  expect(file.tools[0].query_params.eventTypeId).toBe("7");
});

test("knowledge bases that stay in Retell are a loss for other runtimes only", async () => {
  const ctx = await opened(flowOf([talk("a", "A.")], { knowledge_base_ids: ["kb_1"] }));
  expect((await drafted(ctx, "retell")).fidelity.agent).toBe("exact");
  expect((await drafted(ctx, "elevenlabs")).fidelity.agent).toBe("approximated");
});

describe("a transfer agent that several flows use", () => {
  const transfer = (id, to) => ({
    id,
    type: "transfer_call",
    transfer_destination: { type: "predefined", number: "+14155550132" },
    transfer_option: {
      type: "agentic_warm_transfer",
      agentic_transfer_config: { transfer_agent: { agent_id: "agent_briefer", agent_version: 1 } },
    },
    edge: edge(`${id}-failed`, "Transfer failed", to),
  });
  const component = (id) => ({
    conversation_flow_component_id: id,
    name: id,
    start_node_id: `${id}-dial`,
    nodes: [transfer(`${id}-dial`, `${id}-out`), { id: `${id}-out`, type: "end" }],
  });
  const runs = (id, component_type, to) => ({
    id: `run-${id}`,
    type: "component",
    component_id: id,
    component_type,
    else_edge: edge(`after-${id}`, "Else", to),
  });
  const MAIN = flowOf(
    [
      transfer("dial", "run-own"),
      runs("own", "local", "run-later"),
      runs("later", "shared", "end"),
      { id: "end", type: "end" },
    ],
    { components: [component("own")] },
  );
  const whole = async () => {
    const { project, missing } = await added((await opened(MAIN)).project, BRIEFER);
    expect(missing.map(({ id }) => id)).toEqual(["later"]);
    return added(project, component("later"));
  };

  test("is added once, and exported once", async () => {
    const ctx = await whole();
    expect([ctx.missing, problemsOf(ctx)]).toEqual([[], []]);
    expect(allSteps(ctx.project).filter(({ kind }) => kind === "bridge")).toHaveLength(3);
    expect(await retellFiles(ctx.project)).toEqual(plain([MAIN, BRIEFER, component("later")]));
  });

  test("blocks the export once its cards differ", async () => {
    const { project } = await whole();
    const index = project.flows[1].steps.findIndex(({ kind }) => kind === "agent");
    const edited = withValueAt(project, ["flows", 1, "steps", index, "config", "prompt"], "Be quick.");
    const { blocked } = await exportProject({ project: edited, catalog }, "retell");
    expect(blocked).toEqual([expect.stringContaining("now differ")]);
  });
});
