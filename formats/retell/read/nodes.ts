import type { Json, JsonObject } from "../../../utils/json.ts";
import type { Condition, Step } from "../../../engine/document/project.ts";
import type { Missing } from "../../format.ts";
import { clamp, numberOf, objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { retellInfo, wiringOf, type RetellInfo } from "../source-info.ts";
import { DEFAULT_SECONDS } from "../dialect.ts";
import { ruleFromEquations } from "./equations.ts";
import { findServer, findTool, readCode, responseFieldsOf } from "./library.ts";
import { secondsOf, type FlowScope, type RetellReader } from "./reader.ts";
import { readTools, TEMPLATE_TEXT, extractionRows } from "./tools.ts";
import { missingAgent, readTransfer, TAKES_THE_CALL } from "./transfers.ts";

export const OWN_EXITS = ["next", "otherwise", "silence", "failed", "done", "sent"];

/** What a node's type decides. `slots` names the exit for each special edge; without it the node has conditions. */
interface Shape extends Pick<Step, "kind" | "config"> {
  links?: Step["links"];
  slots?: Record<string, string>;
  missing?: Missing;
}

/** Retell has no file or API response that defines a shared tool or an MCP server, so none is asked for. */
function onlyInRetell(reader: RetellReader, type: string, id: Json | undefined, libraryKind: string): Shape {
  const part = `${type} ${textOf(id)}`.trim();
  reader.notes.add(
    `The ${part} is not in the file, and Retell has no file for one, so its step is a stand-in. To run it here, make ${libraryKind} in the Library with its settings from Retell, and put a Use a tool step in the stand-in's place.`,
  );
  return { kind: "stand-in", config: { standsFor: `The ${part}` } };
}

function absent(type: string, id: Json | undefined, node: JsonObject): Shape {
  const name = textOf(node.name) || textOf(id);
  const config = { standsFor: `The ${type} ${name}`.trim() };
  return { kind: "stand-in", config, missing: { type, id: textOf(id), name } };
}

function toolStep(reader: RetellReader, node: JsonObject, config: JsonObject): Shape {
  if (node.wait_for_result === false)
    reader.notes.add(
      "Some tools do not wait for their result in Retell. Test calls here always wait for it.",
    );
  return { kind: "use-tool", config: { ...config, line: reader.lineWhileRunning(node) } };
}

function shapeOf(reader: RetellReader, scope: FlowScope, node: JsonObject): Shape {
  const spoken = (kind: string): Shape => ({
    kind,
    config: { line: reader.lineWhileRunning(node) },
    slots: {},
  });
  switch (node.type) {
    case "conversation":
    case "subagent": {
      const { mode, text } = reader.line(node.instruction);
      return { kind: "conversation", config: mode === "fixed" ? { opening: text } : { instruction: text } };
    }
    case "end":
      return spoken(scope.isComponent ? "return" : "end");
    case "bridge_transfer":
      return spoken("bridge");
    case "cancel_transfer":
      return spoken("cancel");
    case "branch":
    case "logic_split":
      return { kind: "branch", config: {} };
    case "extract_dynamic_variables": {
      const variables = extractionRows(reader, objectsOf(node.variables));
      // With nothing to fill in, all that it does is route.
      return variables.length > 0
        ? { kind: "extract", config: { variables } }
        : { kind: "branch", config: {} };
    }
    case "function": {
      const item = findTool(scope, node.tool_id);
      return item
        ? toolStep(reader, node, { item: item.id })
        : onlyInRetell(reader, "tool", node.tool_id, "an API tool");
    }
    case "code":
      return toolStep(reader, node, { item: readCode(reader, node).id });
    case "mcp": {
      const tool = textOf(node.mcp_tool_name);
      const server = findServer(scope, node, tool);
      if (!server) return onlyInRetell(reader, "MCP server", node.mcp_id, "an MCP server");
      return toolStep(reader, node, {
        item: server.id,
        tool,
        responseFields: responseFieldsOf(reader, node),
      });
    }
    case "component": {
      const flow = reader.components.get(textOf(node.component_id));
      return flow
        ? { kind: "subflow", config: { flow: flow.id } }
        : absent("shared component", node.component_id, node);
    }
    case "press_digit": {
      const delaySeconds = secondsOf(node.delay_ms, DEFAULT_SECONDS.digitDelay, 0, 5);
      const instruction = reader.line(node.instruction).text;
      return { kind: "send-tones", config: { source: "model", instruction, delaySeconds } };
    }
    case "sms": {
      const line = reader.line(node.instruction);
      const isTemplate = objectOf(node.instruction).type === "template";
      // Without an instruction, Retell's model writes the text from the conversation.
      const text = isTemplate
        ? TEMPLATE_TEXT
        : line.text || (line.mode === "prompt" ? "Text what the caller needs." : "");
      const slots = { success_edge: "sent", failed_edge: "failed" };
      return { kind: "send-text", config: { message: { ...line, text } }, slots };
    }
    case "transfer_call":
      return { kind: "transfer", ...readTransfer(reader, scope, node, false), slots: { edge: "failed" } };
    case "agent_swap": {
      const missing = missingAgent("agent", textOf(node.agent_id));
      const outcomes = [TAKES_THE_CALL, { id: "failed", label: "Fails", leads: "failure" }];
      const config = {
        standsFor: `The agent ${missing.id}`.trim(),
        line: reader.lineWhileRunning(node),
        outcomes,
      };
      return { kind: "stand-in", config, slots: { edge: "failed" }, missing };
    }
    default:
      return { kind: "stand-in", config: { standsFor: `A Retell step of the type "${textOf(node.type)}"` } };
  }
}

function conditionsOf(
  reader: RetellReader,
  edges: Json | undefined,
  ids: UniqueNames,
): [Condition, JsonObject][] {
  return objectsOf(edges).flatMap((edge, index): [Condition, JsonObject][] => {
    const given = objectOf(edge.transition_condition);
    const test =
      given.type === "equation"
        ? ({
            type: "rule",
            text: ruleFromEquations(given, reader.variables, (text) => reader.notes.add(text)),
          } as const)
        : ({ type: "words", text: reader.template(given.prompt ?? edge.condition) } as const);
    // The dashboard leaves these behind when the user starts an edge and abandons it.
    if (test.text.trim() === "" && edge.destination_node_id === undefined) return [];
    return [
      [{ id: ids.take(textOf(edge.id) || `edge-${index + 1}`), ...test, origin: reader.origin(edge) }, edge],
    ];
  });
}

function readAnywhere(reader: RetellReader, step: Step, setting: JsonObject, ids: UniqueNames): void {
  if (textOf(setting.condition).trim() === "") return;
  const goBack = conditionsOf(reader, setting.go_back_conditions, ids).map(([condition]) => condition);
  const coolDown = numberOf(setting.cool_down);
  step.anywhere = {
    type: "words",
    text: reader.template(setting.condition),
    ...(coolDown !== undefined && { coolDown: Math.max(0, Math.round(coolDown)) }),
    ...(goBack.length > 0 && { goBack }),
  };
}

function readConversation(reader: RetellReader, scope: FlowScope, step: Step, node: JsonObject): void {
  readTools(reader, scope, step, node.tools, node.tool_ids);
  const [after, count] = [numberOf(node.reminder_trigger_ms), numberOf(node.reminder_max_count)];
  if (after === undefined && count === undefined) return;
  step.silence = {
    ...(after !== undefined && { remindAfterSeconds: clamp(after / 1000, 1, 7200) }),
    ...(count !== undefined && { reminders: clamp(Math.round(count), 0, 100) }),
  };
}

function readNode(reader: RetellReader, scope: FlowScope, step: Step, node: JsonObject): void {
  const { kind, config, links, slots, missing } = shapeOf(reader, scope, node);
  Object.assign(
    step,
    { kind, config, links: { ...links } },
    missing && { origin: { ...step.origin, missing } },
  );
  const link = (exit: string, edge: Json | undefined): boolean => {
    const { destination_node_id, destination } = objectOf(edge);
    const id = textOf(destination_node_id ?? destination);
    if (id !== "" && destination_node_id === undefined)
      reader.notes.add(
        'Some edges name their step as "destination". They are linked here; Retell may ignore them.',
      );
    const target = scope.steps.get(id);
    if (target !== undefined) step.links[exit] = target;
    else if (id !== "")
      reader.notes.add(
        `A link from ${step.name} leads to "${id}", which is not in the file. It is left unlinked.`,
      );
    return target !== undefined;
  };
  const ids = new UniqueNames(OWN_EXITS);
  if (slots) for (const [slot, exit] of Object.entries(slots)) link(exit, node[slot]);
  else {
    const conditions = conditionsOf(reader, node.edges, ids);
    if (conditions.length > 0) step.conditions = conditions.map(([condition]) => condition);
    for (const [{ id }, edge] of conditions) link(id, edge);
    link("otherwise", node.else_edge);
  }
  if (kind === "conversation") {
    if (link("next", node.skip_response_edge)) step.config = { ...config, leaves: "immediately" };
    else if (link("next", node.always_edge)) step.config = { ...config, leaves: "reply" };
    readConversation(reader, scope, step, node);
    if (node.type === "subagent" || step.tools) (retellInfo(step) as RetellInfo).type = textOf(node.type);
  } else if (!slots && !Object.hasOwn(step.links, "otherwise") && node.always_edge)
    link("otherwise", node.always_edge);
  if (node.always_edge && step.config.leaves !== "reply")
    (retellInfo(step) as RetellInfo).wiring = wiringOf(step);
  readAnywhere(reader, step, objectOf(node.global_node_setting), ids);
}

/** Creates each node's step, so that forward links resolve. The returned function reads the nodes. */
export function claimNodes(reader: RetellReader, scope: FlowScope, holder: JsonObject): () => void {
  const claimed = objectsOf(holder.nodes).map((node, index) => {
    const original = textOf(node.id);
    const info: RetellInfo = {};
    const draft = { id: original || `node-${index + 1}`, kind: "", name: textOf(node.name) || original };
    const step = reader.addStep(scope.flow, draft, info);
    reader.originals.set(Object.assign(info, { of: step.id }), node);
    if (original !== "" && !scope.steps.has(original)) {
      scope.steps.set(original, step.id);
      if (original !== step.id) info.id = original;
    }
    reader.place(step, node.display_position);
    return [step, node] as const;
  });
  return () => {
    for (const [step, node] of claimed) readNode(reader, scope, step, node);
  };
}
