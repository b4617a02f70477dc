import { handOffTo, offerTransfer } from "../toolkit/import/destinations.ts";
import { withValueAt, type JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { fixedLine, type ProjectBuilder } from "../toolkit/import/builder.ts";
import { addSourceInfo, type HasOrigin, sourceInfo } from "../toolkit/source-info.ts";
import { at, without, listOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { ELEVENLABS, PROMPT } from "./dialect.ts";

// A standalone_agent step and a row of the transfer_to_agent tool name another agent in the same fields.

const TOOL = "transfer_to_agent";
const BUILT_IN = `${PROMPT}.built_in_tools.${TOOL}`;

function isAgentTransferTool(tool: JsonObject): boolean {
  return tool.type === "system" && (at(tool, "params.system_tool_type") ?? tool.name) === TOOL;
}

function rowsIn(holder: JsonObject): JsonObject[] {
  const tool = at(holder, BUILT_IN) ?? objectsOf(at(holder, `${PROMPT}.tools`)).find(isAgentTransferTool);
  return objectsOf(at(tool, "params.transfers"));
}

function withRows(holder: JsonObject, rows: readonly JsonObject[]): JsonObject {
  const changed = (tool: JsonObject): JsonObject[] =>
    rows.length > 0 ? [withValueAt(tool, ["params", "transfers"], rows)] : [];
  const [builtIn, listed] = [at(holder, BUILT_IN), objectsOf(at(holder, `${PROMPT}.tools`))];
  const rest = builtIn ? withValueAt(holder, BUILT_IN.split("."), changed(objectOf(builtIn))[0]) : holder;
  const tools = listed.flatMap((tool) => (isAgentTransferTool(tool) ? changed(tool) : tool));
  return listed.length > 0 ? withValueAt(rest, `${PROMPT}.tools`.split("."), tools) : rest;
}

/** The part and key that store a step's passthrough, and its value. The first agent's is on the project. */
function passthroughOf(
  builder: ProjectBuilder,
  step: Step,
): { part: HasOrigin; key: string; holder: JsonObject } {
  const key = step.kind === "agent" ? "agent" : "node";
  const part = key === "agent" && sourceInfo(step, ELEVENLABS).implied ? builder.project : step;
  return { part, key, holder: objectOf(sourceInfo(part, ELEVENLABS)[key]) };
}

/** Records the other agents that a step hands the call to. `holder` is its node, or the agent's settings. */
export function addMissingAgents(
  builder: ProjectBuilder,
  step: Step,
  holder: JsonObject,
  ownId: string,
): void {
  const ids = (holder.type === "standalone_agent" ? [holder] : rowsIn(holder))
    .map(({ agent_id }) => textOf(agent_id))
    .filter((id) => id !== "" && id !== ownId);
  if (rowsIn(holder).length > ids.length)
    builder.notes.add(
      `${step.name} has a tool that transfers within its own agent, which simulated calls do not offer. Draw a link to try that way.`,
    );
  if (ids.length === 0) return;
  step.origin = { ...step.origin, missingAgents: ids.map((id) => ({ type: "agent", id, name: id })) };
  builder.notes.add(
    "The file hands calls to other ElevenLabs agents by id. Simulated calls follow each once you add its file.",
  );
}

/** An agent's card, or a copy of it for a transfer that enters at one of its steps or greets differently. */
function cardFor(builder: ProjectBuilder, agent: Step, transfer: JsonObject): Step {
  const { greeting = agent.config.greeting, stepIds, startId, added } = sourceInfo(agent, ELEVENLABS);
  const nodeId = textOf(transfer.node_id);
  const entryId = textOf(objectOf(stepIds)[nodeId]) || nodeId;
  const entry = nodeId === startId ? undefined : builder.steps.find(({ id }) => id === entryId);
  if (nodeId && nodeId !== startId && !entry)
    builder.notes.add(`${agent.name} has no step ${nodeId}, so a hand-off to that step starts from the top.`);
  const text = transfer.enable_transferred_agent_first_message ? textOf(at(greeting, "text")) : "";
  if (!entry && text === textOf(at(agent.config, "greeting.text"))) return agent;

  const name = entry ? `${agent.name}, at ${entry.name || entry.id}` : `${agent.name}, handed the call`;
  const config = { ...agent.config, greeting: fixedLine(text), ...(entry && { goesStraightOn: true }) };
  const known = builder.steps.find(
    (step) => step.name === name && JSON.stringify(step.config) === JSON.stringify(config),
  );
  if (known && sourceInfo(known, ELEVENLABS).copyOf === agent.id) return known;
  const card = builder.addImplied(agent.id, "agent", name, config);
  const links = Object.entries(agent.links).filter(([exit]) => !entry || exit.startsWith("to:"));
  card.links = { ...Object.fromEntries(links), ...(entry && { next: entry.id }) };
  if (!entry) card.conditions = agent.conditions;
  card.tools = agent.tools && [...agent.tools];
  card.origin = { ...agent.origin, [ELEVENLABS.id]: { copyOf: agent.id, added } };
  const rows = rowsIn(passthroughOf(builder, agent).holder);
  addSourceInfo(card, ELEVENLABS, {
    agent: withValueAt({}, BUILT_IN.split("."), { params: { transfers: rows } }),
  });
  builder.notes.add(`${agent.name} has a card for each way in. Make any edit to its prompt on each of them.`);
  return card;
}

function handOff(builder: ProjectBuilder, agent: Step, transfer: JsonObject): Pick<Step, "name" | "config"> {
  const card = cardFor(builder, agent, transfer);
  return handOffTo(builder, card, "everything", builder.template(transfer.transfer_message));
}

function joinRows(builder: ProjectBuilder, step: Step, agents: ReadonlyMap<string, Step>): void {
  const { part, key, holder } = passthroughOf(builder, step);
  const destinations = rowsIn(holder).flatMap((row) => {
    const agent = agents.get(textOf(row.agent_id));
    if (!agent) return [];
    const { name, config } = handOff(builder, agent, row);
    const transfer = builder.addImplied(`${step.id}-hand-off`, "transfer", name, config);
    return offerTransfer(builder, step, transfer, builder.template(row.condition));
  });
  const others = rowsIn(holder).filter(({ agent_id }) => !agents.has(textOf(agent_id)));
  addSourceInfo(part, ELEVENLABS, { [key]: withRows(holder, others) });
  if (destinations.length === 0) return;
  const tools = step.tools ?? [];
  const known = tools.find(({ kind }) => kind === "transfer-tool");
  const config = { ...known?.config, destinations: [...listOf(known?.config.destinations), ...destinations] };
  step.tools = [
    ...tools.filter((tool) => tool !== known),
    { id: TOOL, kind: "transfer-tool", ...known, config },
  ];
  const parts = listOf(at(step.origin, "onlyFor.parts")).filter((name) => name !== TOOL);
  if (others.length === 0 && step.origin?.onlyFor)
    step.origin = withValueAt(step.origin, ["onlyFor", "parts"], parts);
}

/** An agent that is handed a call greets only if the transfer says so. */
export function greetAsAsked(builder: ProjectBuilder, agent: Step, id: string): void {
  const asks = builder.steps.some((step) => {
    const { holder } = passthroughOf(builder, step);
    return [holder, ...rowsIn(holder)].some(
      (row) => row.agent_id === id && row.enable_transferred_agent_first_message,
    );
  });
  if (asks || textOf(at(agent.config, "greeting.text")) === "") return;
  addSourceInfo(agent, ELEVENLABS, { greeting: agent.config.greeting });
  agent.config = without(agent.config, "greeting");
  builder.notes.add(`No transfer asks for the first message of ${agent.name}, so it has no greeting here.`);
}

/** Turns each transfer to an agent that the project now holds into a hand-off. */
export function joinAgents(builder: ProjectBuilder): void {
  const agents = new Map(
    builder.steps.flatMap((step) => {
      const id = textOf(sourceInfo(step, ELEVENLABS).agentId);
      return step.kind === "agent" && id ? [[id, step] as const] : [];
    }),
  );
  // The loop also visits the cards that it appends.
  for (const step of builder.steps) {
    const named = objectsOf(step.origin?.missingAgents);
    const absent = named.filter(({ id }) => !agents.has(textOf(id)));
    if (absent.length === named.length) continue;
    const node = objectOf(sourceInfo(step, ELEVENLABS).node);
    const agent = step.kind === "stand-in" && agents.get(textOf(node.agent_id));
    if (agent) {
      const [failed] = [...(step.conditions ?? []).map(({ id }) => step.links[id]), step.links.otherwise];
      const real = { kind: "transfer", links: failed ? { failed } : {}, conditions: undefined };
      Object.assign(step, handOff(builder, agent, node), real, { origin: undefined });
    } else {
      joinRows(builder, step, new Map([...agents].filter(([id]) => named.some((part) => part.id === id))));
      step.origin = { ...step.origin, missingAgents: absent };
    }
  }
}
