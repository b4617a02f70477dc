import type { Json } from "../../../utils/json.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type { Flow, Project, Step } from "../../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../../utils/result.ts";
import { catalog } from "../../../nodes/index.ts";
import { missingParts, type Imported, type Missing } from "../../format.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";
import { isPlaceholder, retellInfo, type RetellInfo } from "../source-info.ts";
import { pendingAgentId } from "../dialect.ts";
import { findRetellBody, type RetellBody } from "../recognise.ts";
import { agentFile } from "../write/agent.ts";
import { RetellWriter } from "../write/writer.ts";
import { agentSettingsOf, fileInfo, readAgent, zoneOf } from "./agent.ts";
import { finish } from "./finish.ts";
import { claimComponent } from "./flow.ts";
import { RetellReader } from "./reader.ts";
import { addDestination } from "./transfers.ts";

/** The missing part that a file is: the one with its id, or the only one of its type if the file names no id. */
function wantedPart(project: Project, found: RetellBody): Result<Missing> {
  const { type: shape, body } = found;
  const settings = agentSettingsOf(found);
  const isTransfer = body.is_transfer_cf === true || body.is_transfer_llm === true;
  const type = shape === "component" ? "shared component" : isTransfer ? "transfer agent" : "agent";
  const id = textOf(shape === "component" ? body.conversation_flow_component_id : settings.agent_id);
  const candidates = missingParts(project).filter((part) => part.type === type);
  const wanted =
    candidates.find((part) => part.id === (id || pendingAgentId(textOf(settings.agent_name)))) ??
    (candidates.length === 1 && (id === "" || candidates[0]?.id === "") ? candidates[0] : undefined);
  if (wanted) return succeed(wanted);
  if (candidates.length === 0)
    return fail(`The file is a Retell ${type}, and the project is not missing one. Open it by itself.`);
  const ids = candidates.map((part) => part.id).join(", ");
  return fail(
    id === ""
      ? `The file does not say which ${type} it is. Put one of these in its ${shape === "component" ? "conversation_flow_component_id" : "agent_id"}: ${ids}.`
      : `The file is the ${type} ${id}, but the project is missing ${ids}. Add that file instead.`,
  );
}

function standsFor(step: Step, { type, id }: Missing): boolean {
  const missing = objectOf(step.origin?.missing);
  return missing.type === type && missing.id === id;
}

/** Changes each step that stood for the missing part into the real thing. */
function replaceStandIns(reader: RetellReader, wanted: Missing, change: (step: Step) => Partial<Step>): void {
  for (const flow of reader.flows) {
    flow.steps = flow.steps.map((step) => {
      if (step.kind !== "stand-in" || !standsFor(step, wanted)) return step;
      const { missing: _, ...origin } = step.origin ?? {};
      return { ...step, ...change(step), origin };
    });
  }
}

function addComponent(
  reader: RetellReader,
  project: Project,
  wanted: Missing,
  found: RetellBody,
  file: Json,
): Imported {
  const info: RetellInfo = { role: "shared", file: fileInfo(reader, found, file) };
  const [flow, fill] = claimComponent(reader, found.body, info);
  info.id = wanted.id;
  fill();
  replaceStandIns(reader, wanted, () => ({ kind: "subflow", config: { flow: flow.id } }));
  const first = allSteps(project).find((step) => retellInfo(step)?.file);
  return finish(reader, project, first?.id ?? "", []);
}

/** Takes a placeholder Agent's own steps out of its flow, and the Agent too unless `agent` takes its place. */
function empty(flow: Flow, placeholder: Step, agent?: Step): void {
  const gone = new Set(Object.values(placeholder.links));
  for (const step of flow.steps)
    if (gone.has(step.id)) for (const id of Object.values(step.links)) gone.add(id);
  flow.steps = flow.steps.flatMap((step) =>
    step === placeholder ? (agent ?? []) : gone.has(step.id) && isPlaceholder(step) ? [] : [step],
  );
}

/** Leads everything in `flow` that stood for an agent to that agent's card. */
function join(reader: RetellReader, flow: Flow, wanted: Missing, agent: Step): void {
  for (const twin of flow.steps.filter((step) => step.kind === "agent" && standsFor(step, wanted))) {
    empty(flow, twin);
    for (const [index, step] of flow.steps.entries()) {
      const exits = Object.keys(step.links).filter((exit) => step.links[exit] === twin.id);
      const links = { ...step.links, ...Object.fromEntries(exits.map((exit) => [exit, agent.id])) };
      if (exits.length > 0) flow.steps[index] = { ...step, links };
    }
    for (const [index, destination] of reader.destinations.entries())
      if (destination.type === "agent" && destination.live === twin.id)
        reader.destinations[index] = { ...destination, live: agent.id };
  }
  replaceStandIns(reader, wanted, ({ config }) => {
    const destination = addDestination(reader, agent.name, { type: "agent", live: agent.id }, true);
    return { kind: "transfer", config: { destination, announcement: config.line } };
  });
}

/** The project without the positions of cards that have gone, or that are to be placed anew. */
function unplaced(reader: RetellReader, project: Project, again?: Step): Project {
  const kept = new Set(reader.flows.flatMap(({ steps }) => steps.map(({ id }) => id)));
  const positions = Object.entries(project.layout.positions).filter(
    ([id]) => kept.has(id) && id !== again?.id,
  );
  return { ...project, layout: { ...project.layout, positions: Object.fromEntries(positions) } };
}

function addAgent(
  reader: RetellReader,
  project: Project,
  wanted: Missing,
  found: RetellBody,
  file: Json,
): Imported {
  const holds = (step: Step): boolean => step.kind === "agent" && standsFor(step, wanted);
  const flow = reader.flows.find(({ steps }) => steps.some(holds)) ?? (reader.flows[0] as Flow);
  const placeholder = flow.steps.find(holds);
  const agent = placeholder
    ? { ...placeholder, config: {}, links: {} }
    : reader.addStep(flow, { id: "other-agent", kind: "agent", name: "Other agent" });
  if (placeholder) empty(flow, placeholder, agent);
  agent.origin = { retell: { id: wanted.id, file: fileInfo(reader, found, file) } };
  const timezone = zoneOf(reader.settings);
  if (timezone !== project.settings.timezone) agent.config = { timezone };
  reader.stepHome = agent.id;
  readAgent(reader, flow, agent, found);
  join(reader, flow, wanted, agent);
  return finish(reader, unplaced(reader, project, agent), agent.id, [agent.id]);
}

/** Fills one missing agent that the project holds after all. A link cannot leave its flow, so each flow has its own card. */
function withKnownAgent(project: Project): Project | undefined {
  const missing = missingParts(project).filter(({ type, id }) => type.endsWith("agent") && id !== "");
  const writer = missing.length > 0 && new RetellWriter({ project, catalog }, "live");
  for (const region of writer ? writer.regions.all : []) {
    const { agent } = region;
    const wanted = writer && agent && missing.find(({ id }) => id === writer.agentId(agent));
    if (!wanted || (wanted.type === "transfer agent") !== (agent.config.isTransferAgent === true)) continue;
    const reader = new RetellReader(project, null, {});
    const flow = reader.flows.find(({ steps }) => steps.includes(agent)) as Flow;
    if (wanted.type === "agent" || flow.steps.some((step) => standsFor(step, wanted))) {
      join(reader, flow, wanted, agent);
      const joined = finish(reader, unplaced(reader, project), agent.id, []).project;
      const count = (of: Project): number => allSteps(of).filter((step) => standsFor(step, wanted)).length;
      if (count(joined) < count(project)) return joined;
      continue;
    }
    const file = agentFile(writer, region);
    const found = findRetellBody(file);
    if (found)
      return addAgent(new RetellReader(project, file, agentSettingsOf(found)), project, wanted, found, file)
        .project;
  }
  return undefined;
}

/** Puts a shared component, swap target or transfer agent in the place of its stand-ins. */
export function addPart(project: Project, found: RetellBody, file: Json): Result<Imported> {
  const wanted = wantedPart(project, found);
  if (!wanted.ok) return wanted;
  const reader = new RetellReader(project, file, agentSettingsOf(found));
  const add = found.type === "component" ? addComponent : addAgent;
  const added = add(reader, project, wanted.value, found, file);
  for (let next = withKnownAgent(added.project); next; next = withKnownAgent(next)) added.project = next;
  return succeed(added);
}
