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

function nodesOfStep(flow: FlowWriter, step: Step): JsonObject[] {
  const { writer } = flow;
  const fields = nodeFields(flow, step);
  if (!fields) return [];
  const node = {
    id: flow.nodeId(step),
    name: writer.nameOf(step),
    ...fields,
    global_node_setting: globalSetting(flow, step),
    display_position: flow.position(step),
  };
  // A state of a multi-prompt agent has a round-trip patch too, but it does not fit a node.
  const info = retellInfo(step)?.of === undefined ? undefined : retellInfo(step);
  let restored = writer.restore(info, node, !isOriginal(step));
  // An always edge from the file would overrule the new links.
  if (info?.wiring !== undefined && info.wiring !== wiringOf(step))
    restored = defined({ ...restored, always_edge: fields.always_edge, else_edge: fields.else_edge });
  return [restored, ...flow.extras.splice(0).reverse()];
}

/** Removes the ids of deleted nodes from restored fields, and drops fine-tuning examples that lead to them. */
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

/** Records which nodes each step's patch refers to. References that already dangled in the file are left alone. */
function recordPatchTargets(flow: FlowWriter, steps: readonly Step[]): void {
  const present = new Set(steps.map((step) => flow.nodeId(step)));
  for (const step of steps) {
    const info = retellInfo(step);
    if (!info?.residue || !flow.writer.measures(info)) continue;
    const named = JSON.stringify(info.residue).matchAll(/"destination(?:_node_id)?":(?:\{"is":)?"([^"]+)"/g);
    const leadsTo = [...new Set(Array.from(named, ([, id = ""]) => id))].filter((id) => present.has(id));
    if (leadsTo.length > 0) info.leadsTo = leadsTo;
  }
}

function nodesOf(flow: FlowWriter, steps: readonly Step[]): JsonObject[] {
  // A step that may be written as a tool needs a node only if an edge leads to it, so these come last.
  const mayBeTool = (step: Step): boolean =>
    step !== flow.agent && worksAsTool(step) && !isOriginal(step) && !step.anywhere;
  const nodes = steps.flatMap((step) =>
    mayBeTool(step) || isPlaceholder(step) ? [] : nodesOfStep(flow, step),
  );
  for (const step of steps.filter(mayBeTool)) {
    const isUnused =
      step.kind === "transfer" && !flow.inlined.has(step) && retellInfo(step)?.role !== "inline";
    if (flow.targeted.has(step) || isUnused) nodes.push(...nodesOfStep(flow, step));
  }
  for (const [step, id] of flow.resumed) {
    flow.add(step, "continued", talkNode(flow, step, true), id);
    nodes.push(...flow.extras.splice(0).reverse());
  }
  recordPatchTargets(flow, steps);
  return withoutDeleted(steps, nodes);
}

/** The library's items of one kind that this flow uses, or that it listed when it was imported. */
export function itemsOf(flow: FlowWriter, kind: string): LibraryItem[] {
  const { library } = flow.writer.project;
  return library.filter(
    (item) =>
      item.kind === kind &&
      (flow.usedItems.has(item) || (flow.home !== undefined && retellInfo(item)?.home === flow.home)),
  );
}

/** What a flow and a component have in common. */
function canvas(flow: FlowWriter, source: Flow, steps: readonly Step[], first: Step | undefined): JsonObject {
  const { writer } = flow;
  const start_node_id = flow.entry(first, false);
  const nodes = nodesOf(flow, steps);
  const notes = writer.project.layout.notes
    .filter(
      (note) =>
        note.flow === source.id &&
        (retellInfo(note) ? retellInfo(note)?.home === flow.home : first?.kind === "start"),
    )
    .map(({ id, text, width, height, ...note }) =>
      writer.restore(retellInfo(note), {
        id,
        content: text,
        display_position: flow.point(note),
        size: { width, height },
      }),
    );
  return {
    start_node_id,
    begin_tag_display_position: first?.kind === "start" ? flow.position(first) : undefined,
    nodes,
    tools: unlessEmpty([
      ...itemsOf(flow, "api-tool").map((item) => toolEntry(writer, item)),
      ...flow.toolVariants,
    ]),
    mcps: unlessEmpty(itemsOf(flow, "mcp-server").map((item) => mcpEntry(writer, item))),
    notes: unlessEmpty(notes),
  };
}

export function componentOf(writer: RetellWriter, source: Flow, agent: Step | undefined): JsonObject {
  const steps = writer.regions.stepsOf(source);
  const info = retellInfo(source);
  return writer.restore(info, {
    conversation_flow_component_id: info?.id ?? source.id,
    name: source.name,
    ...canvas(new FlowWriter(writer, agent, steps, source), source, steps, startOf(writer.ctx, source)),
  });
}

/** The nodes, tools and components of one agent's conversation flow. */
export function flowFields(writer: RetellWriter, { agent, isMain, steps, subflows }: Region): JsonObject {
  const source = (agent && flowOfStep(writer.project, agent.id)) ?? mainFlow(writer.project);
  const first = isMain ? startOf(writer.ctx, source) : agent;
  return {
    ...canvas(new FlowWriter(writer, agent, steps, agent), source, steps, first),
    components: unlessEmpty(subflows.map((subflow) => componentOf(writer, subflow, agent))),
  };
}
