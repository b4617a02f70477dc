import type { JsonObject } from "../../../utils/json.ts";
import type { Condition, Step } from "../../../engine/document/project.ts";
import { objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import type { RetellInfo } from "../source-info.ts";
import { readLibrary } from "./library.ts";
import { OWN_EXITS } from "./nodes.ts";
import type { FlowScope, RetellReader } from "./reader.ts";
import { readTools, extractionRows } from "./tools.ts";

function readState(reader: RetellReader, scope: FlowScope, step: Step, state: JsonObject): void {
  const ids = new UniqueNames(OWN_EXITS);
  const collect = new Map<string, JsonObject>();
  const conditions = objectsOf(state.edges).map((edge): Condition => {
    const to = textOf(edge.destination_state_name);
    const properties = Object.entries(objectOf(objectOf(edge.parameters).properties));
    const rows = extractionRows(
      reader,
      properties.map(([name, schema]) => ({ ...objectOf(schema), name })),
    );
    const parameters = rows.map(({ variable }) => textOf(variable));
    for (const row of rows) collect.set(textOf(row.variable), row);
    const id = ids.take(`${step.id}-to-${to}`);
    const target = scope.steps.get(to);
    if (target !== undefined) step.links[id] = target;
    const text =
      reader.template(edge.description).trim() === ""
        ? `It is time for ${to}`
        : reader.template(edge.description);
    return { id, type: "words", text, origin: reader.origin(edge, rows.length > 0 ? { parameters } : {}) };
  });
  if (conditions.length > 0) step.conditions = conditions;
  step.config = {
    instruction: reader.template(state.state_prompt),
    ...(collect.size > 0 && { collect: [...collect.values()] }),
  };
  readTools(reader, scope, step, state.tools);
}

/** Reads a single-prompt agent into the Agent, and a multi-prompt agent's states into Conversations. */
export function readPrompts(reader: RetellReader, scope: FlowScope, agent: Step, body: JsonObject): void {
  readLibrary(reader, scope, { mcps: body.mcps });
  const states = objectsOf(body.states).map((state) => {
    const name = textOf(state.name);
    const info: RetellInfo = {};
    const step = reader.addStep(scope.flow, { id: name || "state", kind: "conversation", name }, info);
    reader.originals.set(info, state);
    if (!scope.steps.has(name)) scope.steps.set(name, step.id);
    return [step, state] as const;
  });
  readTools(reader, scope, agent, body.general_tools);
  for (const [step, state] of states) readState(reader, scope, step, state);

  const greeting = reader.template(body.begin_message);
  const steps = states.map(([step]) => step);
  const first = steps.find(({ id }) => id === scope.steps.get(textOf(body.starting_state))) ?? steps[0];
  const comesBack = steps.some(({ links }) => Object.values(links).includes(first?.id ?? ""));
  if (!first || (greeting !== "" && comesBack)) {
    // The greeting is said once, so it cannot be the opening of a state that the call returns to.
    agent.config = { ...agent.config, greeting: { mode: "fixed", text: greeting } };
    if (first) agent.links.otherwise = first.id;
    return;
  }
  agent.config = { ...agent.config, goesStraightOn: true };
  agent.links.next = first.id;
  if (greeting !== "") first.config = { ...first.config, opening: greeting };
}
