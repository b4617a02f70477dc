import { sharedDestination } from "./transfers.ts";
import { exportContext } from "../../toolkit/export/context.ts";
import { standsFor, suppliedPart } from "../../toolkit/import/missing-parts.ts";
import type { Json } from "../../../utils/json.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type { Flow, Project, Step } from "../../../engine/document/project.ts";
import { succeed, type Result } from "../../../utils/result.ts";
import { catalog } from "../../../nodes/index.ts";
import { missingParts, type Imported, type Missing } from "../../format.ts";
import { textOf, without } from "../../../utils/loose-json.ts";
import { isPlaceholder, retellInfo, type RetellInfo } from "../source-info.ts";
import { pendingAgentId, RETELL } from "../dialect.ts";
import { findRetellBody, type RetellBody } from "../recognise.ts";
import { agentFile } from "../write/agent.ts";
import { RetellWriter } from "../write/writer.ts";
import { agentSettingsOf, fileInfo, readAgent, zoneOf } from "./agent.ts";
import { finish } from "./finish.ts";
import { claimComponent } from "./flow.ts";
import { RetellReader } from "./reader.ts";

function wantedPart(project: Project, found: RetellBody): Result<Missing> {
  const { type: shape, body } = found;
  const settings = agentSettingsOf(found);
  const isTransfer = body.is_transfer_cf === true || body.is_transfer_llm === true;
  const type = shape === "component" ? "shared component" : isTransfer ? "transfer agent" : "agent";
  const idField = shape === "component" ? "conversation_flow_component_id" : "agent_id";
  const id = textOf((shape === "component" ? body : settings)[idField]);
  const alias = pendingAgentId(textOf(settings.agent_name));
  return suppliedPart(missingParts(project), { type, description: `a Retell ${type}`, id, idField, alias });
}

/** Changes each stand-in for the missing part into the real thing. */
function replaceStandIns(reader: RetellReader, wanted: Missing, change: (step: Step) => Partial<Step>): void {
  for (const step of reader.project.flows.flatMap(({ steps }) => steps)) {
    if (step.kind === "stand-in" && standsFor(step, wanted))
      Object.assign(step, change(step), { origin: without(step.origin ?? {}, "missing") });
  }
}

function addComponent(reader: RetellReader, wanted: Missing, found: RetellBody, file: Json): Imported {
  const home = allSteps(reader.project).find((step) => retellInfo(step)?.file)?.id ?? "";
  reader.variables.home = home;
  const info: RetellInfo = { role: "shared", file: fileInfo(reader, found, file) };
  const [flow, fill] = claimComponent(reader, found.body, info);
  info.id = wanted.id;
  fill();
  replaceStandIns(reader, wanted, () => ({ kind: "subflow", config: { flow: flow.id } }));
  return finish(reader, home, []);
}

/** Removes a placeholder Agent's own steps, and the Agent too unless it is about to be filled in. */
function removePlaceholder({ project }: RetellReader, flow: Flow, agent: Step, keepsAgent = false): void {
  const reached = new Set(Object.values(agent.links));
  for (const step of flow.steps)
    if (reached.has(step.id)) for (const id of Object.values(step.links)) reached.add(id);
  const gone = flow.steps.filter((step) =>
    step === agent ? !keepsAgent : reached.has(step.id) && isPlaceholder(step),
  );
  flow.steps = flow.steps.filter((step) => !gone.includes(step));
  for (const { id } of [agent, ...gone]) delete project.layout.positions[id];
}

/** Points everything in `flow` that stood for an agent at that agent's card. */
function join(reader: RetellReader, flow: Flow, wanted: Missing, agent: Step): void {
  for (const duplicate of flow.steps.filter((step) => step.kind === "agent" && standsFor(step, wanted))) {
    removePlaceholder(reader, flow, duplicate);
    for (const { links } of flow.steps)
      for (const [exit, to] of Object.entries(links)) if (to === duplicate.id) links[exit] = agent.id;
    for (const destination of reader.project.destinations)
      if (destination.type === "agent" && destination.live === duplicate.id) destination.live = agent.id;
  }
  replaceStandIns(reader, wanted, ({ config }) => {
    const destination = sharedDestination(reader, agent.name, { type: "agent", live: agent.id });
    return { kind: "transfer", config: { destination, announcement: config.line } };
  });
}

function addAgent(reader: RetellReader, wanted: Missing, found: RetellBody, file: Json): Imported {
  const { flows, settings } = reader.project;
  const isWanted = (step: Step): boolean => step.kind === "agent" && standsFor(step, wanted);
  const flow = flows.find(({ steps }) => steps.some(isWanted)) ?? (flows[0] as Flow);
  const agent =
    flow.steps.find(isWanted) ??
    reader.addStep(flow, { id: "other-agent", kind: "agent", name: "Other agent" });
  removePlaceholder(reader, flow, agent, true);
  const timezone = zoneOf(reader.settings);
  agent.config = timezone === settings.timezone ? {} : { timezone };
  agent.links = {};
  agent.origin = { retell: { id: wanted.id, file: fileInfo(reader, found, file) } };
  reader.stepHome = reader.variables.home = agent.id;
  readAgent(reader, flow, agent, found);
  join(reader, flow, wanted, agent);
  return finish(reader, agent.id, [agent.id]);
}

/** Fills one missing agent that the project holds after all. A link cannot leave its flow, so each flow needs its own card. */
function withKnownAgent(project: Project): Project | undefined {
  const missing = missingParts(project).filter(({ type, id }) => type.endsWith("agent") && id !== "");
  const writer = new RetellWriter(exportContext({ project, catalog }, RETELL));
  for (const region of writer.regions.all) {
    const { agent } = region;
    const wanted = agent && missing.find(({ id }) => id === writer.agentId(agent));
    if (!wanted || (wanted.type === "transfer agent") !== (agent.config.isTransferAgent === true)) continue;
    const reader = new RetellReader(project, null, {});
    const flow = reader.project.flows.find(({ steps }) => steps.some(({ id }) => id === agent.id)) as Flow;
    if (wanted.type === "agent" || flow.steps.some((step) => standsFor(step, wanted))) {
      join(reader, flow, wanted, agent);
      const joined = finish(reader, agent.id, []).project;
      const count = (of: Project): number => allSteps(of).filter((step) => standsFor(step, wanted)).length;
      if (count(joined) < count(project)) return joined;
      continue;
    }
    const file = agentFile(writer, region);
    const found = findRetellBody(file);
    if (found)
      return addAgent(new RetellReader(project, file, agentSettingsOf(found)), wanted, found, file).project;
  }
  return undefined;
}

/** Replaces the stand-ins for a shared component, swap target or transfer agent with the contents of its file. */
export function addPart(project: Project, found: RetellBody, file: Json): Result<Imported> {
  const wanted = wantedPart(project, found);
  if (!wanted.ok) return wanted;
  const reader = new RetellReader(project, file, agentSettingsOf(found));
  const add = found.type === "component" ? addComponent : addAgent;
  const added = add(reader, wanted.value, found, file);
  for (let next = withKnownAgent(added.project); next; next = withKnownAgent(next)) added.project = next;
  return succeed(added);
}
