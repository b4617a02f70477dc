import { expect, test } from "vitest";
import { countTry, fixed, problemsOf, rule, contextOf, step } from "../../nodes/scripted-call.testing.ts";
import { loadProject } from "../../engine/document/load.ts";
import { allSteps, findStep } from "../../engine/document/lookup.ts";
import { exitsOf } from "../../engine/kinds/exits.ts";
import { copy } from "../../engine/edits/clipboard.ts";
import { paste } from "../../engine/edits/paste.ts";

const billing = { id: "billing", name: "Billing", live: "+14155550132" };
const source = contextOf(
  [
    step(
      "agent",
      "agent",
      {},
      {},
      { tools: [{ id: "t", kind: "transfer-tool", config: { destinations: ["billing"] } }] },
    ),
    countTry("check"),
    step(
      "check",
      "branch",
      {},
      { many: "transfer", otherwise: "count" },
      { conditions: [rule("many", "tries >= 3")] },
    ),
    step("transfer", "transfer", { destination: "billing" }, { failed: "run" }),
    step("run", "subflow", { flow: "sorry" }),
    step("set", "update-state", { updates: [{ variable: "reason", value: '"busy"' }] }),
  ],
  {
    variables: [{ name: "tries", type: "number", initial: 0 }, { name: "unused" }],
    destinations: [billing, { id: "sales", name: "Sales" }],
    flows: [
      {
        id: "sorry",
        name: "Apology",
        steps: [
          step("in", "start", {}, { next: "out" }),
          step("out", "return", { line: fixed("{{tries}} tries: {{reason}}") }),
        ],
      },
    ],
    layout: { positions: { count: { x: 100, y: 50 }, check: { x: 500, y: 80 }, in: { x: 7, y: 9 } } },
  },
);
const LOOP = ["count", "check", "transfer"];

let count = 0;
function pasted(target, ids, options = {}, from = source) {
  const clipping = loadProject(JSON.parse(JSON.stringify(copy(from, ids)))).value;
  const result = paste(target, clipping, {
    flowId: "main",
    at: { x: 0, y: 0 },
    newId: () => `n${count++}`,
    ...options,
  });
  return {
    ...result,
    ctx: { ...target, project: result.project },
    steps: result.steps.map((id) => findStep(result.project, id)),
  };
}

test("a loop arrives with new ids, its inner links, its shape, and only what it needs", () => {
  const { project, steps } = pasted(contextOf([]), LOOP);
  const [counter, check, transfer] = steps;
  expect(steps.filter(({ id }) => LOOP.includes(id))).toEqual([]);
  expect(counter.links).toEqual({ done: check.id });
  expect(check.links).toEqual({ many: transfer.id, otherwise: counter.id });
  expect(transfer.links).toEqual({});
  expect(project.layout.positions).toEqual({ [counter.id]: { x: 0, y: 0 }, [check.id]: { x: 400, y: 30 } });
  expect(project.variables).toEqual([{ name: "tries", type: "number", initial: 0 }]);
  expect(project.destinations).toMatchObject([{ ...billing, id: transfer.config.destination }]);
});

test("a subflow comes along, with a variable that only a step left behind sets", () => {
  const { project, steps, ctx } = pasted(contextOf([]), ["run"]);
  const [, subflow] = project.flows;
  expect(steps[0].config.flow).toBe(subflow.id);
  expect(subflow.steps[0].links.next).toBe(subflow.steps[1].id);
  expect(project.layout.positions[subflow.steps[0].id]).toEqual({ x: 7, y: 9 });
  expect(project.variables.map(({ name, type }) => `${name} ${type}`)).toEqual([
    "tries number",
    "reason text",
  ]);
  expect(problemsOf(ctx).filter((problem) => problem.includes("variable"))).toEqual([]);
});

test("pasting twice brings each destination, subflow and variable once", () => {
  const once = pasted(contextOf([]), [...LOOP, "run"]);
  const twice = pasted(once.ctx, [...LOOP, "run"]);
  for (const part of ["destinations", "variables", "flows"])
    expect(twice.project[part]).toHaveLength(once.project[part].length);
  expect(new Set(allSteps(twice.project).map(({ id }) => id)).size).toBe(11);
});

test("a variable of the same name and type is shared; one of another type is renamed in the copy", () => {
  const shared = pasted(contextOf([], { variables: [{ name: "tries", type: "number", initial: 5 }] }), LOOP);
  expect(shared.project.variables).toEqual([{ name: "tries", type: "number", initial: 5 }]);

  const { steps, renamed, project } = pasted(
    contextOf([], { variables: [{ name: "tries", type: "text" }] }),
    [...LOOP, "run"],
  );
  expect(renamed).toEqual([{ from: "tries", to: "tries_2" }]);
  expect(steps[0].config.updates).toEqual([{ variable: "tries_2", value: "tries_2 + 1" }]);
  expect(steps[1].conditions[0].text).toBe("tries_2 >= 3");
  expect(project.flows[1].steps[1].config.line.text).toBe("{{tries_2}} tries: {{reason}}");
});

test("a destination of the same name and id that dials another number is never used in its place", () => {
  const { project, steps } = pasted(contextOf([], { destinations: [{ ...billing, live: "+14155550199" }] }), [
    "transfer",
  ]);
  expect(project.destinations.find(({ id }) => id === steps[0].config.destination)).toMatchObject({
    name: "Billing 2",
    live: billing.live,
  });
});

test("in its own project a copy goes on using the same destination, even one edited since", () => {
  const edited = {
    ...source,
    project: { ...source.project, destinations: [{ ...billing, live: "+14155550199" }] },
  };
  const { project, steps } = pasted(edited, ["transfer", "run"], { fromHere: true });
  expect(steps.map(({ config }) => config)).toEqual([{ destination: "billing" }, { flow: "sorry" }]);
  expect(project.destinations).toBe(edited.project.destinations);
});

test("a link from a tool's exit follows its destination's new id", () => {
  const toolExit = (ctx, agent) => exitsOf(ctx, agent).find(({ type }) => type === "tool").id;
  const from = structuredClone(source.project);
  findStep(from, "agent").links[toolExit(source, findStep(from, "agent"))] = "transfer";
  const { ctx, steps } = pasted(contextOf([]), ["agent", "transfer"], {}, { ...source, project: from });
  expect(steps[0].links).toEqual({ [toolExit(ctx, steps[0])]: steps[1].id });
});

test("a flow gets no second start", () => {
  expect(pasted(contextOf([]), ["start", "count"]).steps.map(({ kind }) => kind)).toEqual(["update-state"]);
});
