import { isJsonObject, type JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { fixedLine, tooManySteps, type ProjectBuilder } from "../toolkit/import/builder.ts";
import { addSourceInfo, sourceInfo } from "../toolkit/source-info.ts";
import { at, listOf, objectOf, textOf } from "../../utils/loose-json.ts";
import { addMissingAgents } from "./agent-transfers.ts";
import { AGENT, ELEVENLABS, PROMPT } from "./dialect.ts";
import { readExpression } from "./read-expression.ts";
import { readNode } from "./read-nodes.ts";
import { readTools } from "./read-tools.ts";
import { isBareWorkflow } from "./recognise.ts";

const ONWARD: Record<string, string> = { say: "next", "update-state": "done" };

/** One direction of an edge. */
interface DirectedEdge {
  id: string;
  to: string;
  condition: JsonObject;
}

function edgesByNode(
  nodes: JsonObject,
  edges: JsonObject,
  idOf: (id: string) => string,
): Map<string, DirectedEdge[]> {
  const outgoing = new Map(Object.keys(nodes).map((id) => [id, [] as DirectedEdge[]]));
  for (const [id, edge] of Object.entries(edges)) {
    const { source, target, forward_condition: forward, backward_condition: backward } = objectOf(edge);
    if (forward)
      outgoing.get(textOf(source))?.push({ id, to: idOf(textOf(target)), condition: objectOf(forward) });
    if (backward)
      outgoing.get(textOf(target))?.push({ id, to: idOf(textOf(source)), condition: objectOf(backward) });
  }
  for (const [id, own] of outgoing) {
    const order = new Map(listOf(objectOf(nodes[id]).edge_order).map((edge, index) => [edge, index]));
    own.sort((a, b) => (order.get(a.id) ?? order.size) - (order.get(b.id) ?? order.size));
  }
  return outgoing;
}

function addCondition(builder: ProjectBuilder, step: Step, { id, to, condition }: DirectedEdge): void {
  const label = textOf(condition.label) || undefined;
  if (condition.type !== "expression") {
    const text =
      condition.type === "result"
        ? `The last tool ${condition.successful ? "succeeded" : "failed"}`
        : builder.template(condition.condition);
    return builder.condition(step, { id, type: "words", text, label, origin: { elevenlabs: {} } }, to);
  }
  const { source: text, runs } = readExpression(condition.expression, builder);
  if (!runs)
    builder.notes.add(
      `A rule of ${step.name} cannot run here, so it is a condition in words. It goes back to ElevenLabs as it came.`,
    );
  else if (step.conditions?.some(({ type }) => type === "words"))
    builder.notes.add(
      `${step.name} tries a condition in words before a rule. Here, and in an export, rules come first.`,
    );
  const origin = { elevenlabs: runs ? {} : { text, expression: condition.expression } };
  builder.condition(step, { id, type: runs ? "rule" : "words", text, label, origin }, to);
}

function connect(
  builder: ProjectBuilder,
  step: Step,
  all: readonly DirectedEdge[],
  onward: string | undefined,
): void {
  const always = all.find(({ condition }) => condition.type === "unconditional");
  const isTool = objectOf(sourceInfo(step, ELEVENLABS).node).type === "tool";
  const edges: Record<string, string> = {};
  const link = (from: Step, exit: string, edge: DirectedEdge | undefined): void => {
    if (edge) [from.links[exit], edges[exit]] = [edge.to, edge.id];
  };
  const conditional = all.filter(
    ({ condition: { type } }) => type !== "unconditional" && !(isTool && type === "result"),
  );
  if (always && always !== all.at(-1))
    builder.notes.add(
      `${step.name} has a link with no condition ahead of others. Here, and in an export, it comes last.`,
    );
  const needsBranch = conditional.length > 0 && (onward !== undefined || isTool);
  const router = needsBranch
    ? builder.addImplied(`${step.id}-branch`, "branch", `After ${step.name}`, {}, { implied: true })
    : step;
  for (const edge of conditional) addCondition(builder, router, edge);
  const rest = needsBranch ? { id: "", to: router.id, condition: {} } : always;
  if (needsBranch) link(router, "otherwise", always);
  if (!isTool) link(step, onward ?? "otherwise", rest);
  const result = (successful: boolean): DirectedEdge | undefined =>
    all.find(({ condition }) => condition.type === "result" && Boolean(condition.successful) === successful);
  if (isTool) for (const exit of ["success", "failure"]) link(step, exit, result(exit === "success") ?? rest);
  addSourceInfo(step, ELEVENLABS, { edges });
}

export interface AgentFile {
  agent: JsonObject;
  workflow: JsonObject;
  nodes: JsonObject;
  startId?: string;
}

export function agentIn(file: JsonObject): Result<AgentFile> {
  const agent = isBareWorkflow(file) ? { workflow: file } : file;
  const workflow = objectOf(agent.workflow ?? at(agent, "conversation_config.workflow"));
  for (const key of ["nodes", "edges"]) {
    const parts = workflow[key] ?? {};
    if (!isJsonObject(parts) || !Object.values(parts).every(isJsonObject))
      return fail(
        `The ElevenLabs file is damaged: ${key} should map each id to its settings. Export it again.`,
      );
  }
  const nodes = objectOf(workflow.nodes);
  const startId = Object.keys(nodes).find((id) => objectOf(nodes[id]).type === "start");
  return tooManySteps(Object.keys(nodes).length) ?? succeed({ agent, workflow, nodes, startId });
}

/** Adds an agent's card and its workflow's steps. Returns the card, and the settings that it does not model. */
export function readAgent(
  builder: ProjectBuilder,
  { agent, workflow, nodes, startId }: AgentFile,
  ids: ReadonlyMap<string, string>,
): [Step, JsonObject] {
  const outgoing = edgesByNode(nodes, objectOf(workflow.edges), (id) => ids.get(id) ?? id);
  const greeting = builder.template(at(agent, `${AGENT}.first_message`));
  const agentId = textOf(agent.agent_id);
  const opening = outgoing.get(startId ?? "") ?? [];
  const listens = opening.length === 0 || opening.some(({ condition }) => condition.type === "llm");
  const languages = [
    textOf(at(agent, `${AGENT}.language`)),
    ...Object.keys(objectOf(at(agent, "conversation_config.language_presets"))),
  ];
  const first = builder.addImplied(
    "agent",
    "agent",
    textOf(agent.name) || "Agent",
    {
      prompt: builder.template(at(agent, `${PROMPT}.prompt`)),
      greeting: fixedLine(greeting),
      voice: textOf(at(agent, "conversation_config.tts.voice_id")),
      languages: languages[0] ? [...new Set(languages)].map((language) => ({ language, voice: "" })) : [],
      goesStraightOn: !listens,
    },
    { implied: true, ...(agentId && { agentId, startId }) },
  );
  const rest = readTools(builder, first, agent);
  addMissingAgents(builder, first, agent, agentId);
  connect(builder, first, opening, listens ? undefined : "next");

  for (const [id, value] of Object.entries(nodes)) {
    if (id === startId) continue;
    const node = objectOf(value);
    const count = builder.steps.length;
    const last = readNode(builder, ids.get(id) ?? id, node);
    addMissingAgents(builder, last, node, agentId);
    builder.place(builder.steps[count] as Step, node.position);
    if (last.kind !== "end" && last.kind !== "transfer")
      connect(builder, last, outgoing.get(id) ?? [], ONWARD[last.kind]);
    if (node.type === "override_agent" && node.entry_behavior !== "generate_immediately")
      builder.notes.add(
        "In a simulated call the agent speaks on entering each step. ElevenLabs may wait for the caller first, and an export keeps that.",
      );
  }
  return [first, rest];
}
