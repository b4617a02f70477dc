import { addVendorOnlyParts } from "../toolkit/source-info.ts";
import { type Json, type JsonObject, isSame } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { fail, type Result } from "../../utils/result.ts";
import { ProjectBuilder, fixedLine, tooManySteps } from "../toolkit/import/builder.ts";
import { at, without, listOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import type { Imported } from "../format.ts";
import { SERVER_FIELDS, STEP_SETTINGS, VAPI } from "./dialect.ts";
import { extracted, serverOf, startMessage } from "./read-parts.ts";
import { isRequestTool, readRequestTool } from "./read-request.ts";
import { noteToolsElsewhere, readTools, readTransfer } from "./read-tools.ts";

const NODE_TYPES = [
  "conversation",
  "tool",
  "start",
  "say",
  "endCall",
  "hangup",
  "apiRequest",
  "transfer",
  "transferCall",
];

/** Ignores letter case and spaces, as many of these files were written by hand. */
function knownType(type: Json | undefined): Json | undefined {
  return NODE_TYPES.find((known) => known.toLowerCase() === textOf(type).trim().toLowerCase()) ?? type;
}

function keyOf({ name, id }: JsonObject): string {
  return textOf(id) || textOf(name);
}

/** The workflow's own settings, with any model, voice or transcriber that all of its talking steps share. */
function assistantOf(workflow: JsonObject, nodes: readonly JsonObject[]): JsonObject {
  const talking = nodes.filter(({ type }) => type === "conversation");
  const shared = STEP_SETTINGS.flatMap((key) => {
    const [first, ...others] = talking.map((node) => node[key] ?? workflow[key]);
    return first && others.every((other) => isSame(first, other)) ? [[key, first] as const] : [];
  });
  const own = without(workflow, "name", "nodes", "edges", "globalPrompt", ...SERVER_FIELDS);
  return { ...own, ...Object.fromEntries(shared) };
}

function readConversation(
  builder: ProjectBuilder,
  id: string,
  node: JsonObject,
  assistant: JsonObject,
): Step {
  const step = builder.add(id, "conversation", textOf(node.name) || id, {
    instruction: builder.template(node.prompt ?? node.systemPrompt),
    opening: builder.template(at(node, "messagePlan.firstMessage") ?? node.firstMessage),
    collect: extracted(builder, node.variableExtractionPlan ?? node.extractVariables),
  });
  const tools = readTools(builder, step, objectsOf(node.tools), serverOf(assistant));
  const own = STEP_SETTINGS.filter((key) => node[key] && !isSame(node[key], assistant[key]));
  const settings = Object.fromEntries(own.map((key) => [key, node[key]]));
  step.origin = { [VAPI.id]: { tools, toolIds: node.toolIds, settings } };
  noteToolsElsewhere(builder, step, tools, listOf(node.toolIds));
  for (const key of own) addVendorOnlyParts(step, VAPI, [`its own ${key}`]);
  if (own.length > 0)
    builder.notes.add(
      `${step.name} has its own ${own.join(" and ")}, which the project keeps. Simulated calls use the agent's.`,
    );
  return step;
}

function readNode(builder: ProjectBuilder, id: string, node: JsonObject, assistant: JsonObject): Step {
  // Older files put a tool's fields on the node itself.
  const tool = node.tool ? objectOf(node.tool) : node;
  const name = textOf(node.name) || id;
  const line = fixedLine(startMessage(builder, tool) || builder.template(node.firstMessage ?? node.exact));
  const destinations = objectsOf(tool.destinations ?? [tool.destination ?? null]);
  if (node.type === "conversation") return readConversation(builder, id, node, assistant);
  if (node.type === "start") return builder.add(id, "branch", name);
  if (node.type === "say")
    return builder.add(id, "say", name, {
      line: line.text ? line : { mode: "prompt", text: builder.template(node.prompt) },
    });
  if (tool.type === "endCall" || tool.type === "hangup") return builder.add(id, "end", name, { line });
  if (isRequestTool(tool))
    return builder.add(id, "use-tool", name, {
      ...readRequestTool(builder, tool, serverOf(assistant)),
      line,
    });
  if (textOf(tool.type).startsWith("transfer") && destinations.length === 1)
    return readTransfer(builder, id, destinations[0] ?? {}, tool);
  if (tool.type === "transferCall" && destinations.length > 1) {
    const step = builder.add(id, "branch", name);
    for (const given of destinations) {
      const transfer = readTransfer(builder, builder.freshId(id), given, tool);
      const text = builder.template(given.description) || transfer.name;
      builder.condition(step, { id: transfer.id, type: "words", text }, transfer.id);
    }
    return step;
  }
  builder.notes.add(`${name} runs something that stays in Vapi, so it is a stand-in.`);
  const standsFor = `Vapi's ${textOf(at(tool, "function.name") ?? node.toolId ?? tool.type) || "tool"}`;
  const step = builder.add(id, "stand-in", name, { standsFor, line }, { node });
  if (node.toolId) step.origin = { ...step.origin, missing: { type: "tool", id: textOf(node.toolId), name } };
  return step;
}

function readEdges(
  builder: ProjectBuilder,
  step: Step,
  edges: readonly JsonObject[],
  idOf: (key: string) => string,
): void {
  if (step.kind === "end" || edges.length === 0) return;
  let from = step;
  if (step.kind === "say" || step.kind === "transfer") {
    // A call is still in the flow after a transfer only if that failed.
    const exit = step.kind === "say" ? "next" : "failed";
    const unused = builder.steps.findIndex(({ id }) => id === step.links[exit]);
    if (unused >= 0) builder.steps.splice(unused, 1);
    from = builder.addImplied(`${step.id}-branch`, "branch", `After ${step.name}`);
    step.links[exit] = from.id;
  }
  for (const [index, { to, condition }] of edges.entries()) {
    const { prompt, liquid } = objectOf(condition);
    const text = builder.template(textOf(condition) || prompt) || textOf(liquid).replace(/[{}%]/g, "").trim();
    if (liquid)
      builder.notes.add(
        "A condition written in Liquid is now one in words. Make it a rule, so that no model has to judge it.",
      );
    if (text) builder.condition(from, { id: `to-${index + 1}`, type: "words", text }, idOf(textOf(to)));
    else from.links.otherwise ??= idOf(textOf(to));
  }
}

export function readWorkflow(workflow: JsonObject, fileName: string): Result<Imported> {
  const nodes = objectsOf(workflow.nodes).map((node): JsonObject => ({
    ...node,
    type: knownType(node.type),
  }));
  const refusal = tooManySteps(nodes.length);
  if (refusal) return refusal;
  const keys = new Set<string>();
  for (const key of nodes.map(keyOf)) {
    if (keys.has(key))
      return fail(
        `Two steps of the Vapi workflow are named “${key}”, so its links are ambiguous. Rename one.`,
      );
    keys.add(key);
  }
  const builder = new ProjectBuilder(VAPI, textOf(workflow.name) || fileName, keys);
  const ids = new Map<string, string>();
  for (const node of nodes) {
    const id = builder.fileId(keyOf(node));
    ids.set(textOf(node.name), id).set(keyOf(node), id);
  }
  const idOf = (key: string): string => ids.get(key) ?? key;
  const start = builder.addImplied("start", "start", "Start");
  const assistant = assistantOf(workflow, nodes);
  const config = {
    prompt: builder.template(workflow.globalPrompt),
    voice: textOf(at(assistant, "voice.voiceId")),
    goesStraightOn: true,
  };
  const agent = builder.addImplied("agent", "agent", "Agent", config, { assistant });
  start.links.next = agent.id;
  agent.links.next = idOf(
    keyOf(nodes.find(({ isStart, type }) => isStart === true || type === "start") ?? nodes[0] ?? {}),
  );

  const edges = new Map<string, JsonObject[]>();
  for (const edge of objectsOf(workflow.edges)) {
    const from = idOf(textOf(edge.from));
    edges.set(from, [...(edges.get(from) ?? []), edge]);
  }
  for (const node of nodes) {
    const step = readNode(builder, idOf(keyOf(node)), node, assistant);
    builder.place(step, at(node, "metadata.position"));
    if (at(node, "globalNodePlan.enabled"))
      step.anywhere = { type: "words", text: builder.template(at(node, "globalNodePlan.enterCondition")) };
    readEdges(builder, step, edges.get(step.id) ?? [], idOf);
    edges.delete(step.id);
  }
  for (const from of edges.keys())
    builder.notes.add(`A link from “${from}” is left out, because the file has no such step.`);
  builder.longestCall(workflow.maxDurationSeconds, 600);
  builder.notes.add(
    "Vapi has retired Workflows. An export to Vapi gives a squad, and Retell and ElevenLabs keep the steps as steps.",
  );
  return builder.finish({});
}
