import { attachMissingTool, stepsMissingTool, suppliedPart } from "../toolkit/import/missing-parts.ts";
import { isJsonObject, type Json, type JsonObject, mapValues, withValueAt } from "../../utils/json.ts";
import type { Project } from "../../engine/document/project.ts";
import { fail, type Result } from "../../utils/result.ts";
import { ProjectBuilder } from "../toolkit/import/builder.ts";
import { addSourceInfo, sourceInfo } from "../toolkit/source-info.ts";
import { at, without, clamp, numberOf, objectOf, textOf } from "../../utils/loose-json.ts";
import { type Imported, type Importer, missingParts } from "../format.ts";
import { greetAsAsked, joinAgents } from "./agent-transfers.ts";
import { AGENT, ELEVENLABS, inWireCase, PROMPT, START_ID } from "./dialect.ts";
import { agentIn, readAgent } from "./read-agent.ts";
import { isDefinedTool, readWebhook } from "./read-webhook.ts";

const PLACEHOLDERS = `${AGENT}.dynamic_variables.dynamic_variable_placeholders`;

function readSettings(builder: ProjectBuilder, agent: JsonObject): void {
  const { settings } = builder.project;
  const turn = objectOf(at(agent, "conversation_config.turn"));
  const remindAfterSeconds = clamp(numberOf(turn.turn_timeout) ?? 7, 1, 7200);
  const hangUpAfter = numberOf(turn.silence_end_call_timeout) ?? -1;
  // With no such timeout the agent reminds forever, which a simulated call approximates with three reminders.
  const reminders = hangUpAfter > 0 ? clamp(Math.ceil(hangUpAfter / remindAfterSeconds) - 1, 0, 100) : 3;
  const giveUpAfterSeconds =
    hangUpAfter > 0 ? clamp(hangUpAfter - reminders * remindAfterSeconds, 1, 7200) : undefined;
  settings.silence = { remindAfterSeconds, reminders, giveUpAfterSeconds };
  settings.timezone = textOf(at(agent, `${PROMPT}.timezone`)) || "UTC";
  builder.longestCall(at(agent, "conversation_config.conversation.max_duration_seconds"), 600);
  readInputs(builder, agent);
}

function readInputs(builder: ProjectBuilder, agent: JsonObject): void {
  const given = new Set(
    builder.project.variables.flatMap(({ name, initial }) => (initial === undefined ? [] : name)),
  );
  for (const [name, initial] of Object.entries(objectOf(at(agent, PLACEHOLDERS))))
    if (!given.has(builder.variables.nameOf(name))) builder.variables.declareInput(name, initial);
}

function toolIn(file: JsonObject): JsonObject | undefined {
  return isJsonObject(file.tool_config) ? file.tool_config : isJsonObject(file.api_schema) ? file : undefined;
}

function read(given: Json, fileName: string): Result<Imported> {
  const file = objectOf(inWireCase(given));
  if (toolIn(file))
    return fail(
      "This is one ElevenLabs tool, with no flow. Open the agent that uses it, then choose Add missing files.",
    );
  const found = agentIn(file);
  if (!found.ok) return found;
  const { agent, workflow, nodes, startId } = found.value;

  const builder = new ProjectBuilder(ELEVENLABS, textOf(agent.name) || fileName, Object.keys(nodes));
  const ids = new Map(Object.keys(nodes).map((id) => [id, builder.fileId(id)]));
  readSettings(builder, agent);
  if (Object.keys(objectOf(workflow.subgraphs)).length > 0 || workflow.prevent_subagent_loops)
    builder.notes.add(
      "Subgraphs and the setting that prevents loops are kept for ElevenLabs. Simulated calls leave them out.",
    );

  const greeting = builder.template(at(agent, `${AGENT}.first_message`));
  const waitSeconds = numberOf(at(agent, "conversation_config.turn.initial_wait_time"));
  const speaksFirst =
    at(agent, `${AGENT}.first_message`) === "" && (waitSeconds ?? 2) > 1 ? "caller" : "agent";
  const node = objectOf(nodes[startId ?? ""]);
  const config = { speaksFirst, waitSeconds: waitSeconds && clamp(waitSeconds, 1, 7200) };
  const info = {
    node: without(node, "position", "edge_order"),
    speaksFirst: greeting ? undefined : speaksFirst,
  };
  const start = builder.add(
    ids.get(startId ?? "") ?? builder.freshId(START_ID),
    "start",
    "Start",
    config,
    info,
  );
  builder.place(start, node.position);

  const [first, rest] = readAgent(builder, found.value, ids);
  start.links.next = first.id;
  const modelled = [
    `${AGENT}.first_message`,
    `${PROMPT}.prompt`,
    `${AGENT}.language`,
    "conversation_config.tts.voice_id",
    "conversation_config.workflow",
    "name",
    PLACEHOLDERS,
  ];
  return builder.finish({
    agent: { ...without(rest, ...modelled), workflow: without(workflow, "nodes", "edges") },
  });
}

/** Another agent's file becomes its steps, and each transfer to it a hand-off. */
function addAgent(project: Project, file: JsonObject): Result<Imported> {
  const found = agentIn(file);
  if (!found.ok) return found;
  const { agent, nodes, startId } = found.value;
  const added = { type: "agent", description: "an ElevenLabs agent", id: textOf(agent.agent_id) };
  // Agents that another vendor's file refers to are not candidates.
  const candidates = sourceInfo(project, ELEVENLABS).agent ? missingParts(project) : [];
  const supplied = suppliedPart(candidates, { ...added, idField: "agent_id" });
  if (!supplied.ok) return supplied;
  const { id } = supplied.value;
  const builder = new ProjectBuilder(ELEVENLABS, project);
  const own = Object.keys(nodes).filter((node) => node !== startId);
  const ids = new Map(own.map((node) => [node, builder.freshId(node || "step")]));
  readInputs(builder, agent);
  // Its cards are laid out afresh, since their own positions would overlap the first agent's.
  const unplaced = mapValues(nodes, (node) => without(objectOf(node), "position"));
  const named = { ...agent, agent_id: id };
  const [card, rest] = readAgent(builder, { ...found.value, agent: named, nodes: unplaced }, ids);
  const tools = [`${PROMPT}.built_in_tools`, `${PROMPT}.tools`].reduce<JsonObject>(
    (some, path) => withValueAt(some, path.split("."), at(rest, path)),
    {},
  );
  const stepIds = Object.fromEntries(ids);
  addSourceInfo(card, ELEVENLABS, { implied: undefined, added: true, agent: tools, stepIds });
  card.config = { ...card.config, carryOver: "everything" };
  greetAsAsked(builder, card, id);
  joinAgents(builder);
  builder.notes.add(
    `${card.name} is now part of this flow, and an export writes the two as one agent. Its own model, timers and documents are left out.`,
  );
  return builder.finish();
}

const TOOL_IDS = [`agent.${PROMPT}.tool_ids`, `node.${PROMPT}.tool_ids`, "node.additional_tool_ids"].map(
  (path) => `${ELEVENLABS.id}.${path}`,
);

/** A tool's file fills the stand-ins that name its id, and is attached wherever that id is listed. */
function add(project: Project, given: Json): Result<Imported> {
  const file = objectOf(inWireCase(given));
  const tool = toolIn(file);
  if (!tool) return addAgent(project, file);
  if (!isDefinedTool(tool))
    return fail(
      "Of ElevenLabs' tools, only a webhook or a client tool can be added. Draw this one as steps.",
    );
  const builder = new ProjectBuilder(ELEVENLABS, project);
  const ids = [textOf(file.id ?? file.tool_id), `ID_OF_${textOf(tool.name)}`];
  const { standIns, holders } = stepsMissingTool(builder, ids);
  if (standIns.length + holders.length === 0)
    return fail(
      `No step waits for the tool ${textOf(tool.name)}. Its file must hold its id, as the API returns it.`,
    );
  const item = readWebhook(builder, tool);
  for (const step of standIns) {
    const { success, failure } = step.links;
    const links = { ...(success && { otherwise: success }), ...(failure && { failed: failure }) };
    Object.assign(step, { kind: "use-tool", config: { item: item.id }, links, origin: undefined });
  }
  attachMissingTool(builder, ids, item.id, TOOL_IDS);
  return builder.finish();
}

export const elevenLabsImporter: Importer = { read, add };
