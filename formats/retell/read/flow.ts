import type { JsonObject } from "../../../utils/json.ts";
import type { Flow, Step } from "../../../engine/document/project.ts";
import { numberOf, objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import type { RetellInfo } from "../source-info.ts";
import { readLibrary } from "./library.ts";
import { claimNodes } from "./nodes.ts";
import type { FlowScope, RetellReader } from "./reader.ts";

function readStickies(reader: RetellReader, flow: Flow, holder: JsonObject, home: string): void {
  for (const note of objectsOf(holder.notes)) {
    const [{ x, y }, { width, height }] = [objectOf(note.display_position), objectOf(note.size)];
    reader.stickies.push({
      id: reader.ids.take(textOf(note.id) || "note"),
      flow: flow.id,
      text: textOf(note.content),
      x: numberOf(x) ?? 0,
      y: numberOf(y) ?? 0,
      width: numberOf(width) ?? 240,
      height: numberOf(height) ?? 120,
      origin: reader.origin(note, { home }),
    });
  }
}

function readLibraryAndNotes(reader: RetellReader, scope: FlowScope, holder: JsonObject): void {
  readLibrary(reader, scope, holder);
  readStickies(reader, scope.flow, holder, scope.home);
  if (holder.flex_mode === true)
    reader.notes.add(
      "The file uses flex mode, in which Retell's model picks the steps freely. Test calls here follow the links.",
    );
}

/** Creates a component's subflow. The returned function reads its steps, once every component is known. */
export function claimComponent(
  reader: RetellReader,
  component: JsonObject,
  info: RetellInfo,
  outer?: FlowScope,
): [Flow, () => void] {
  const original = textOf(component.conversation_flow_component_id);
  const id = reader.ids.take(original || "component");
  const flow: Flow = { id, name: textOf(component.name), steps: [], origin: reader.origin(component, info) };
  if (original !== "" && original !== id) info.id = original;
  reader.project.flows.push(flow);
  if (!reader.components.has(original)) reader.components.set(original, flow);
  const scope = reader.scope(flow, id, outer);
  const readNodes = claimNodes(reader, scope, component);
  const fill = (): void => {
    const start = reader.addStep(flow, { id: `${id}-start`, kind: "start", name: "Start" });
    flow.steps.unshift(flow.steps.pop() as Step);
    reader.place(start, component.begin_tag_display_position);
    // Retell passes straight through a component that has no start.
    start.links.next =
      scope.steps.get(textOf(component.start_node_id)) ??
      reader.addStep(flow, { id: `${id}-return`, kind: "return", name: "Return" }, { role: "placeholder" })
        .id;
    readLibraryAndNotes(reader, scope, component);
    readNodes();
  };
  return [flow, fill];
}

/** Reads a conversation flow into the Agent's own flow, and its components into subflows. */
export function readFlow(reader: RetellReader, scope: FlowScope, agent: Step, body: JsonObject): void {
  const readNodes = claimNodes(reader, scope, body);
  const components = objectsOf(body.components).map((component) =>
    claimComponent(reader, component, { home: agent.id }, scope),
  );
  readLibraryAndNotes(reader, scope, body);
  readNodes();
  for (const [, fill] of components) fill();

  const named = scope.steps.get(textOf(body.start_node_id));
  const first = named ?? scope.steps.values().next().value;
  if (first === undefined) return;
  if (named === undefined)
    reader.notes.add("The file names no step to start at, so the call starts at its first one.");
  agent.config = { ...agent.config, goesStraightOn: true };
  agent.links.next = first;
}
