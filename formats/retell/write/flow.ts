import { type Json, type JsonObject, defined, unlessEmpty } from "../../../utils/json.ts";
import { flowOfStep, mainFlow } from "../../../engine/document/lookup.ts";
import type { Flow, LibraryItem, Step } from "../../../engine/document/project.ts";
import { startOf } from "../../../engine/kinds/traits.ts";
import { objectsOf } from "../../../utils/loose-json.ts";
import { isPlaceholder, retellInfo, wiringOf } from "../source-info.ts";
import type { Region } from "./regions.ts";
import { mcpEntry, toolEntry } from "./requests.ts";
import { globalSetting } from "./routing.ts";
import { isOriginal, FlowWriter } from "./flow-writer.ts";
import { nodeFields } from "./steps.ts";
import { talkNode } from "./talk.ts";
import { worksAsTool } from "./transfers.ts";
import type { RetellWriter } from "./writer.ts";

function nodesOfStep(flowWriter: FlowWriter, step: Step): JsonObject[] {
  const { writer } = flowWriter;
  const fields = nodeFields(flowWriter, step);
  if (!fields) return [];
  const node = {
    id: flowWriter.nodeId(step),
    name: writer.nameOf(step),
    ...fields,
    global_node_setting: globalSetting(flowWriter, step),
    display_position: flowWriter.position(step),
  };
  // A state of a multi-prompt agent has a residue too, but not a node's.
  const info = retellInfo(step)?.of === undefined ? undefined : retellInfo(step);
  let kept = writer.restore(info, node, !isOriginal(step));
  // An always edge from the file would overrule the new links.
  if (info?.wiring !== undefined && info.wiring !== wiringOf(step))
    kept = defined({ ...kept, always_edge: fields.always_edge, else_edge: fields.else_edge });
  return [kept, ...flowWriter.extras.splice(0).reverse()];
}

/** Takes the ids of deleted nodes out of what was kept of the others, and drops examples that lead there. */
function withoutDeleted(steps: readonly Step[], nodes: JsonObject[]): JsonObject[] {
  const present = new Set(nodes.map(({ id }) => id));
  const gone = new Set<Json | undefined>(
    steps.flatMap((step) => retellInfo(step)?.leadsTo ?? []).filter((id) => !present.has(id)),
  );
  if (gone.size === 0) return nodes;
  const text = JSON.stringify(nodes, (key, value: Json) => {
    if (key === "finetune_transition_examples" && Array.isArray(value))
      return objectsOf(value).filter(({ destination_node_id }) => !gone.has(destination_node_id));
    return key.startsWith("destination") && gone.has(value) ? undefined : value;
  });
  return JSON.parse(text) as JsonObject[];
}

/** Notes which nodes each step's residue names. Those that the file itself lacked go back as they came. */
function measureLeads(flowWriter: FlowWriter, steps: readonly Step[]): void {
  const present = new Set(steps.map((step) => flowWriter.nodeId(step)));
  for (const step of steps) {
    const info = retellInfo(step);
    if (!info?.residue || !flowWriter.writer.measures(info)) continue;
    const named = JSON.stringify(info.residue).matchAll(/"destination(?:_node_id)?":(?:\{"is":)?"([^"]+)"/g);
    const leadsTo = [...new Set(Array.from(named, ([, id = ""]) => id))].filter((id) => present.has(id));
    if (leadsTo.length > 0) info.leadsTo = leadsTo;
  }
}

function nodesOf(flowWriter: FlowWriter, steps: readonly Step[]): JsonObject[] {
  // Whether a step that a tool can stand for needs a node is known only once the others are written.
  const mayBeTool = (step: Step): boolean =>
    step !== flowWriter.agent && worksAsTool(step) && !isOriginal(step) && !step.anywhere;
  const nodes = steps.flatMap((step) =>
    mayBeTool(step) || isPlaceholder(step) ? [] : nodesOfStep(flowWriter, step),
  );
  for (const step of steps.filter(mayBeTool)) {
    const isUnused =
      step.kind === "transfer" && !flowWriter.inlined.has(step) && retellInfo(step)?.role !== "inline";
    if (flowWriter.targeted.has(step) || isUnused) nodes.push(...nodesOfStep(flowWriter, step));
  }
  for (const [step, id] of flowWriter.resumed) {
    flowWriter.add(step, "continued", talkNode(flowWriter, step, true), id);
    nodes.push(...flowWriter.extras.splice(0).reverse());
  }
  measureLeads(flowWriter, steps);
  return withoutDeleted(steps, nodes);
}

/** The library's items of one kind that the sheet uses, or that its part of the file held. */
export function itemsOf(flowWriter: FlowWriter, kind: string): LibraryItem[] {
  const { library } = flowWriter.writer.project;
  return library.filter(
    (item) =>
      item.kind === kind &&
      (flowWriter.usedItems.has(item) ||
        (flowWriter.home !== undefined && retellInfo(item)?.home === flowWriter.home)),
  );
}

/** What a flow and a component have in common. */
function canvas(
  flowWriter: FlowWriter,
  flow: Flow,
  steps: readonly Step[],
  first: Step | undefined,
): JsonObject {
  const { writer } = flowWriter;
  const start_node_id = flowWriter.entry(first, false);
  const nodes = nodesOf(flowWriter, steps);
  const notes = writer.project.layout.notes
    .filter(
      (note) =>
        note.flow === flow.id &&
        (retellInfo(note) ? retellInfo(note)?.home === flowWriter.home : first?.kind === "start"),
    )
    .map(({ id, text, width, height, ...note }) =>
      writer.restore(retellInfo(note), {
        id,
        content: text,
        display_position: flowWriter.point(note),
        size: { width, height },
      }),
    );
  return {
    start_node_id,
    begin_tag_display_position: first?.kind === "start" ? flowWriter.position(first) : undefined,
    nodes,
    tools: unlessEmpty([
      ...itemsOf(flowWriter, "api-tool").map((item) => toolEntry(writer, item)),
      ...flowWriter.toolVariants,
    ]),
    mcps: unlessEmpty(itemsOf(flowWriter, "mcp-server").map((item) => mcpEntry(writer, item))),
    notes: unlessEmpty(notes),
  };
}

export function componentOf(writer: RetellWriter, flow: Flow, agent: Step | undefined): JsonObject {
  const steps = writer.regions.stepsOf(flow);
  const info = retellInfo(flow);
  return writer.restore(info, {
    conversation_flow_component_id: info?.id ?? flow.id,
    name: flow.name,
    ...canvas(new FlowWriter(writer, agent, steps, flow), flow, steps, startOf(writer.ctx, flow)),
  });
}

/** The nodes, tools and components of one agent's conversation flow. */
export function flowFields(writer: RetellWriter, { agent, isMain, steps, subflows }: Region): JsonObject {
  const flow = (agent && flowOfStep(writer.project, agent.id)) ?? mainFlow(writer.project);
  const first = isMain ? startOf(writer.ctx, flow) : agent;
  return {
    ...canvas(new FlowWriter(writer, agent, steps, agent), flow, steps, first),
    components: unlessEmpty(subflows.map((subflow) => componentOf(writer, subflow, agent))),
  };
}
