import type { Json, JsonObject } from "../../../utils/json.ts";
import { flowOfStep, mainFlow } from "../../../engine/document/lookup.ts";
import type { Flow, LibraryItem, Step } from "../../../engine/document/project.ts";
import { startOf } from "../../../engine/kinds/traits.ts";
import { objectsOf } from "../../../utils/loose-json.ts";
import { isPlaceholder, markOf, wiringOf } from "../marks.ts";
import type { Region } from "./regions.ts";
import { mcpEntry, toolEntry } from "./requests.ts";
import { globalSetting } from "./routing.ts";
import { isOriginal, Sheet } from "./sheet.ts";
import { nodeFields } from "./steps.ts";
import { talkNode } from "./talk.ts";
import { worksAsTool } from "./transfers.ts";
import { defined, unlessEmpty, type Writer } from "./writer.ts";

function nodesOfStep(sheet: Sheet, step: Step): JsonObject[] {
  const { writer } = sheet;
  const fields = nodeFields(sheet, step);
  if (!fields) return [];
  const node = {
    id: sheet.nodeId(step),
    name: writer.nameOf(step),
    ...fields,
    global_node_setting: globalSetting(sheet, step),
    display_position: sheet.position(step),
  };
  // A state of a multi-prompt agent has a residue too, but not a node's.
  const mark = markOf(step)?.of === undefined ? undefined : markOf(step);
  let kept = writer.keep(mark, node, !isOriginal(step));
  // An always edge from the file would overrule the new links.
  if (mark?.wiring !== undefined && mark.wiring !== wiringOf(step))
    kept = defined({ ...kept, always_edge: fields.always_edge, else_edge: fields.else_edge });
  return [kept, ...sheet.extras.splice(0).reverse()];
}

/** Takes the ids of deleted nodes out of what was kept of the others, and drops examples that lead there. */
function withoutDeleted(steps: readonly Step[], nodes: JsonObject[]): JsonObject[] {
  const present = new Set(nodes.map(({ id }) => id));
  const gone = new Set<Json | undefined>(
    steps.flatMap((step) => markOf(step)?.leadsTo ?? []).filter((id) => !present.has(id)),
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
function measureLeads(sheet: Sheet, steps: readonly Step[]): void {
  const present = new Set(steps.map((step) => sheet.nodeId(step)));
  for (const step of steps) {
    const mark = markOf(step);
    if (!mark?.residue || !sheet.writer.measures(mark)) continue;
    const named = JSON.stringify(mark.residue).matchAll(/"destination(?:_node_id)?":(?:\{"is":)?"([^"]+)"/g);
    const leadsTo = [...new Set(Array.from(named, ([, id = ""]) => id))].filter((id) => present.has(id));
    if (leadsTo.length > 0) mark.leadsTo = leadsTo;
  }
}

function nodesOf(sheet: Sheet, steps: readonly Step[]): JsonObject[] {
  // Whether a step that a tool can stand for needs a node is known only once the others are written.
  const mayBeTool = (step: Step): boolean =>
    step !== sheet.agent && worksAsTool(step) && !isOriginal(step) && !step.anywhere;
  const nodes = steps.flatMap((step) =>
    mayBeTool(step) || isPlaceholder(step) ? [] : nodesOfStep(sheet, step),
  );
  for (const step of steps.filter(mayBeTool)) {
    const isUnused = step.kind === "transfer" && !sheet.inlined.has(step) && markOf(step)?.role !== "inline";
    if (sheet.targeted.has(step) || isUnused) nodes.push(...nodesOfStep(sheet, step));
  }
  for (const [step, id] of sheet.resumed) {
    sheet.add(step, "continued", talkNode(sheet, step, true), id);
    nodes.push(...sheet.extras.splice(0).reverse());
  }
  measureLeads(sheet, steps);
  return withoutDeleted(steps, nodes);
}

/** The library's items of one kind that the sheet uses, or that its part of the file held. */
export function itemsOf(sheet: Sheet, kind: string): LibraryItem[] {
  const { library } = sheet.writer.project;
  return library.filter(
    (item) =>
      item.kind === kind &&
      (sheet.usedItems.has(item) || (sheet.home !== undefined && markOf(item)?.home === sheet.home)),
  );
}

/** What a flow and a component have in common. */
function canvas(sheet: Sheet, flow: Flow, steps: readonly Step[], first: Step | undefined): JsonObject {
  const { writer } = sheet;
  const start_node_id = sheet.entry(first, false);
  const nodes = nodesOf(sheet, steps);
  const notes = writer.project.layout.notes
    .filter(
      (note) =>
        note.flow === flow.id && (markOf(note) ? markOf(note)?.home === sheet.home : first?.kind === "start"),
    )
    .map(({ id, text, width, height, ...note }) =>
      writer.keep(markOf(note), {
        id,
        content: text,
        display_position: sheet.point(note),
        size: { width, height },
      }),
    );
  return {
    start_node_id,
    begin_tag_display_position: first?.kind === "start" ? sheet.position(first) : undefined,
    nodes,
    tools: unlessEmpty([
      ...itemsOf(sheet, "api-tool").map((item) => toolEntry(writer, item)),
      ...sheet.toolVariants,
    ]),
    mcps: unlessEmpty(itemsOf(sheet, "mcp-server").map((item) => mcpEntry(writer, item))),
    notes: unlessEmpty(notes),
  };
}

export function componentOf(writer: Writer, flow: Flow, agent: Step | undefined): JsonObject {
  const steps = writer.regions.stepsOf(flow);
  const mark = markOf(flow);
  return writer.keep(mark, {
    conversation_flow_component_id: mark?.id ?? flow.id,
    name: flow.name,
    ...canvas(new Sheet(writer, agent, steps, flow), flow, steps, startOf(writer.ctx, flow)),
  });
}

/** The nodes, tools and components of one agent's conversation flow. */
export function flowFields(writer: Writer, { agent, isMain, steps, subflows }: Region): JsonObject {
  const flow = (agent && flowOfStep(writer.project, agent.id)) ?? mainFlow(writer.project);
  const first = isMain ? startOf(writer.ctx, flow) : agent;
  return {
    ...canvas(new Sheet(writer, agent, steps, agent), flow, steps, first),
    components: unlessEmpty(subflows.map((subflow) => componentOf(writer, subflow, agent))),
  };
}
