import { fitToolTimeout } from "../toolkit/import/library.ts";
import { tooManySteps } from "../toolkit/import/builder.ts";
import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";
import type { Flow, Step } from "../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import type { Imported, Importer } from "../format.ts";
import { listOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { retellInfo, type RetellInfo } from "./source-info.ts";
import { addPart } from "./read/add.ts";
import { agentSettingsOf, fileInfo, projectSettings, readAgent, startConfig } from "./read/agent.ts";
import { finish } from "./read/finish.ts";
import { claimComponent } from "./read/flow.ts";
import { RetellReader } from "./read/reader.ts";
import { findRetellBody, type RetellBody } from "./recognise.ts";

function faultInList(holder: JsonObject, key: string, path: string): string | undefined {
  const list = holder[key];
  if (!Array.isArray(list)) return `${path}${key} ${list === undefined ? "is missing" : "should be a list"}`;
  const index = listOf(list).findIndex((item) => !isJsonObject(item));
  return index < 0 ? undefined : `${path}${key}[${index}] should be an object`;
}

/** The flow in a file, unless the file is too corrupt or too large to read. */
function usableBody(file: Json): Result<RetellBody> {
  const found = findRetellBody(file);
  if (!found) return fail("The file holds no Retell flow.");
  const { type, body, wrapper } = found;
  if (type === "agent") {
    return fail(
      objectOf(body.response_engine).type === "custom-llm"
        ? "This Retell agent is run by your own server, so the file holds no flow or prompt to open."
        : "The file holds a Retell agent's settings, but not its flow or prompt. Export the agent from Retell's dashboard, which includes them.",
    );
  }
  const path = wrapper ? `${wrapper.key}.` : "";
  const components = objectsOf(body.components);
  const faults =
    type === "llm"
      ? [body.states ? faultInList(body, "states", path) : undefined]
      : [
          faultInList(body, "nodes", path),
          ...components.map((component, index) =>
            faultInList(component, "nodes", `${path}components[${index}].`),
          ),
        ];
  const fault = faults.find(Boolean);
  if (fault) return fail(`The Retell file is damaged: ${fault}. Export it from Retell again.`);
  const count = [body, ...components].reduce(
    (sum, { nodes, states }) => sum + 1 + listOf(nodes ?? states).length,
    1,
  );
  return tooManySteps(count) ?? succeed(found);
}

/** A component has no call of its own, so a short main flow runs it. */
function runComponent(reader: RetellReader, main: Flow, agent: Step, component: JsonObject): void {
  const [flow, fill] = claimComponent(reader, component, { role: "shared", file: retellInfo(agent)?.file });
  fill();
  const add = (step: Parameters<RetellReader["addStep"]>[1]): Step =>
    reader.addStep(main, step, { role: "inline" });
  const runner = add({ id: "run-component", kind: "subflow", name: flow.name, config: { flow: flow.id } });
  runner.links.otherwise = add({ id: "hang-up", kind: "end", name: "End" }).id;
  agent.config = { goesStraightOn: true };
  agent.links.next = runner.id;
  reader.notes.add(
    "The file is one shared component. It is a subflow here, with a short main flow that runs it.",
  );
}

function read(file: Json, name: string): Result<Imported> {
  const usable = usableBody(file);
  if (!usable.ok) return usable;
  const found = usable.value;
  const { body } = found;
  const settings = agentSettingsOf(found);
  const title = textOf(settings.agent_name) || textOf(body.name) || name;
  const reader = new RetellReader(title, file, settings);
  const main = reader.project.flows[0] as Flow;

  // The file's own ids come first, so ours are ones that it does not use.
  const holders = [body, ...objectsOf(body.components)];
  const used = new Set(
    holders.flatMap(({ nodes, states }) => objectsOf(nodes ?? states)).map((node) => node.id ?? node.name),
  );
  const free = (id: string): string => (used.has(id) ? `call-${id}` : id);
  const start = reader.addStep(main, {
    id: free("start"),
    kind: "start",
    name: "Start",
    config: startConfig(body, settings),
  });
  const info: RetellInfo = { file: fileInfo(reader, found, file) };
  if (textOf(settings.agent_id) !== "") info.id = textOf(settings.agent_id);
  const agent = reader.addStep(main, { id: free("agent"), kind: "agent", name: "Agent" }, info);
  start.links.next = agent.id;
  reader.variables.home = agent.id;
  if (found.type === "component") runComponent(reader, main, agent, body);
  else readAgent(reader, main, agent, found);

  Object.assign(reader.project.settings, projectSettings(settings));
  for (const item of reader.project.library) fitToolTimeout(reader.project, item);
  return succeed(finish(reader, agent.id, [start.id, agent.id]));
}

export const retellImporter: Importer = {
  read,
  add(project, file) {
    const usable = usableBody(file);
    return usable.ok ? addPart(project, usable.value, file) : usable;
  },
};
