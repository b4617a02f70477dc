import { expect, test } from "vitest";
import { catalog as builtIn } from "../../nodes/index.ts";
import { createProject } from "../../engine/document/project.ts";
import { field } from "../../engine/kinds/field.ts";
import { updateConfig } from "../../engine/edits/config.ts";
import { deletePart } from "../../engine/edits/parts.ts";
import { variableUses } from "../../engine/edits/uses.ts";
import { declareVariable, renameProblem, renameVariable } from "../../engine/edits/variables.ts";

const request = {
  kind: "request",
  form: { url: field.template("Address"), argument: field.text("Argument") },
  locals: ({ argument }) => [argument],
};
const stamp = {
  kind: "stamp",
  label: "Stamp",
  form: {},
  step: {},
  sets: () => [{ name: "stamped", type: "text" }],
};
const catalog = {
  ...builtIn,
  kinds: new Map([...builtIn.kinds, ["stamp", stamp]]),
  libraryKinds: new Map([["request", request]]),
};

const project = createProject({
  variables: [
    { name: "tries", type: "number" },
    { name: "tries_total", type: "number" },
  ],
  destinations: [
    { id: "a", name: "Billing", whenToUse: "After {{tries}} tries" },
    { id: "b", name: "Sales" },
  ],
  library: [
    { id: "open", kind: "request", name: "Open", config: { url: "/{{tries}}/{{id}}", argument: "id" } },
    { id: "shadowed", kind: "request", name: "Shadowed", config: { url: "/{{tries}}", argument: "tries" } },
  ],
  flows: [
    {
      id: "main",
      steps: [
        {
          id: "agent",
          kind: "agent",
          name: "Reception",
          config: { greeting: { mode: "fixed", text: "{{tries}} tries of {{tries_total}}, {{ghost}}" } },
          anywhere: { type: "rule", text: 'tries>2 and llm: "Any tries left?"' },
          tools: [
            {
              id: "off",
              kind: "update-state",
              off: true,
              config: { updates: [{ variable: "tries", value: "tries + tries_total" }] },
            },
            { id: "send", kind: "transfer-tool", config: { destinations: ["a", "b"] } },
          ],
        },
        { id: "transfer", kind: "transfer", config: { destination: "a" } },
        { id: "stamp", kind: "stamp" },
      ],
    },
  ],
});
const ctx = { project, catalog };

test("a rename reaches lines, rules, switched-off tools, destinations and the library, and nothing else", () => {
  const { flows, destinations, library, variables } = renameVariable(ctx, "tries", "goes");
  const [agent, transfer] = flows[0].steps;
  expect(variables.map(({ name }) => name)).toEqual(["goes", "tries_total"]);
  expect(agent.config.greeting.text).toBe("{{goes}} tries of {{tries_total}}, {{ghost}}");
  expect(agent.anywhere.text).toBe('goes>2 and llm: "Any tries left?"');
  expect(agent.tools[0].config.updates).toEqual([{ variable: "goes", value: "goes + tries_total" }]);
  expect(destinations[0].whenToUse).toBe("After {{goes}} tries");
  expect(library.map(({ config }) => config.url)).toEqual(["/{{goes}}/{{id}}", "/{{tries}}"]);
  expect(transfer).toBe(project.flows[0].steps[1]);
});

test("a variable that a field sets by default can be renamed", () => {
  expect(renameVariable(ctx, "transfer_outcome", "result").flows[0].steps[1].config.outcomeVariable).toBe(
    "result",
  );
});

test.each([
  ["tries", "tries_total", "already a variable"],
  ["tries", "caller_number", "already a variable"],
  ["tries", "ghost", "“Reception” already uses"],
  ["tries", "id", "“Open” already uses"],
  ["tries", "And", "its own meaning"],
  ["stamped", "marked", "“Stamp” always sets it"],
])("renaming %s to %s is refused", (from, to, reason) => {
  expect(renameProblem(ctx, from, to)).toContain(reason);
});

test("uses tell setting from reading, and skip a tool's own argument of the same name", () => {
  expect(
    variableUses(ctx)
      .get("tries")
      .map(({ name, sets }) => `${name} ${sets ? "sets" : "reads"}`),
  ).toEqual([
    "Reception reads",
    "Reception reads",
    "Reception sets",
    "Reception reads",
    "Billing reads",
    "Open reads",
  ]);
});

test("declaring a variable twice changes nothing", () => {
  expect(declareVariable(project, { name: "tries", type: "text" })).toBe(project);
});

test("a deleted destination leaves the fields that picked it, and takes its links along", () => {
  const [agent] = project.flows[0].steps;
  const exits = catalog.kinds
    .get("transfer-tool")
    .tool.exits({ destinations: ["a", "b"] }, { ...ctx, step: agent });
  const links = Object.fromEntries(exits.map(({ id }) => [id, "transfer"]));
  const linked = {
    ...project,
    flows: [{ ...project.flows[0], steps: project.flows[0].steps.with(0, { ...agent, links }) }],
  };
  const { flows, destinations } = deletePart({ project: linked, catalog }, "destination", "a");
  expect(destinations.map(({ id }) => id)).toEqual(["b"]);
  expect(flows[0].steps[0].tools[1].config.destinations).toEqual(["b"]);
  expect(Object.keys(flows[0].steps[0].links)).toEqual([exits[1].id]);
  expect(flows[0].steps[1].config).toEqual({});
});

test("changing one row of a list that was never stored keeps the others", () => {
  const form = {
    days: field.list(
      "Days",
      "day",
      { opens: field.text("Opens") },
      { initial: [{ opens: "9" }, { opens: "10" }] },
    ),
  };
  expect(updateConfig(form, {}, ["days", 1, "opens"], () => "11")).toEqual({
    days: [{ opens: "9" }, { opens: "11" }],
  });
});
