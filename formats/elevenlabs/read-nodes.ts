import { addSourceInfo, addVendorOnlyParts } from "../toolkit/source-info.ts";
import type { JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { updateState } from "../../nodes/update-state/kind.ts";
import { fixedLine, type ProjectBuilder } from "../toolkit/import/builder.ts";
import { at, without, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { ELEVENLABS, PROMPT, ROUTING_VARIABLE } from "./dialect.ts";
import { readExpression, schemaAsked, typeOfTree } from "./read-expression.ts";
import { readTools, readTransfer } from "./read-tools.ts";

const TOOL_OUTCOMES = [
  { id: "success", label: "It succeeds", leads: "exit" },
  { id: "failure", label: "It fails", leads: "failure" },
];

/** For a node that Callboard cannot run, and that exports as it came. */
function standIn(
  builder: ProjectBuilder,
  id: string,
  node: JsonObject,
  config: JsonObject,
  note: string,
): Step {
  builder.notes.add(note);
  return builder.add(id, "stand-in", textOf(node.label) || id, config, { node });
}

function readUpdates(builder: ProjectBuilder, id: string, name: string, node: JsonObject): Step {
  const updates = objectsOf(node.updates);
  const rest = { node: without(node, "updates") };
  if (updates.every(({ variable_name }) => variable_name === ROUTING_VARIABLE))
    return builder.add(id, "branch", name, {}, rest);
  const nameOf = (update: JsonObject): string => textOf(update.variable_name);
  if (
    updates.every(({ expression, required }) => objectOf(expression).type === "llm" && required === false)
  ) {
    const variables = updates.map((update) =>
      builder.variables.extractionRow(nameOf(update), schemaAsked(objectOf(update.expression))),
    );
    return builder.add(id, "extract", name, { variables }, rest);
  }

  const rows = updates.map((update) => ({
    update,
    variable: builder.variables.nameOf(nameOf(update)),
    ...readExpression(update.expression, builder),
  }));
  if (rows.some(({ runs }) => !runs)) {
    const note = `${name} has a formula that Callboard cannot run, so it is a stand-in that goes back to ElevenLabs as it came.`;
    const sets = updates.map((update) =>
      builder.variables.extractionRow(nameOf(update), { type: typeOfTree(objectOf(update.expression)) }),
    );
    return standIn(
      builder,
      id,
      node,
      { standsFor: "An update with a formula that Callboard cannot run", sets },
      note,
    );
  }
  if (
    updates.some(
      ({ expression, required }) => required === false && JSON.stringify(expression).includes('"llm"'),
    )
  )
    builder.notes.add(
      `${name} lets the model skip a value. Here every value is needed, and an export says so too.`,
    );
  const groups: (typeof rows)[] = [];
  for (const row of rows) {
    const expression = objectOf(row.update.expression);
    const type = expression.type === "llm" && typeOfTree(expression);
    if (type) builder.variables.declare(row.variable, { type });
    const last = groups.at(-1);
    const fits =
      last &&
      last.length < (updateState.form.updates.max ?? Infinity) &&
      !last.some(({ variable }) => variable === row.variable);
    if (fits) last.push(row);
    else groups.push([row]);
  }
  const steps = groups.map((group, index) => {
    const config = { updates: group.map(({ variable, source }) => ({ variable, value: source })) };
    return builder.add(index === 0 ? id : builder.freshId(id), "update-state", name, config, rest);
  });
  for (const [index, step] of steps.slice(1).entries()) (steps[index] as Step).links.done = step.id;
  return steps.at(-1) as Step;
}

function readSubagent(builder: ProjectBuilder, id: string, name: string, node: JsonObject): Step {
  const replacement = builder.template(at(node, `${PROMPT}.prompt`));
  if (replacement)
    builder.notes.add(
      `${name} replaces the agent's prompt. Simulated calls add its text to the prompt instead.`,
    );
  const instruction = [replacement, builder.template(node.additional_prompt)].filter(Boolean).join("\n\n");
  const step = builder.add(id, "conversation", name, { instruction });
  const rest = without(
    readTools(builder, step, node),
    "additional_prompt",
    ...(replacement ? [`${PROMPT}.prompt`] : []),
  );
  addSourceInfo(step, ELEVENLABS, { node: rest, replacesPrompt: replacement !== "" });
  if (at(node, "conversation_config.tts.voice_id")) addVendorOnlyParts(step, ELEVENLABS, ["its own voice"]);
  return step;
}

/** Adds a node's steps, the first under `id`, and returns the one that its edges leave from. */
export function readNode(builder: ProjectBuilder, id: string, given: JsonObject): Step {
  const node = without(given, "position", "edge_order");
  const name = textOf(node.label);
  switch (textOf(node.type)) {
    case "end":
      return builder.add(id, "end", name || "End", {}, { node });
    case "override_agent":
      return readSubagent(builder, id, name || id, node);
    case "update_state":
      return readUpdates(builder, id, name || id, node);
    case "say": {
      const { type, text, prompt } = objectOf(node.message);
      const line =
        type === "prompt"
          ? { mode: "prompt", text: builder.template(prompt) }
          : fixedLine(builder.template(text));
      const info = { node: without(node, "message.text", "message.prompt", "wait_for_user_response") };
      if (!node.wait_for_user_response) return builder.add(id, "say", name, { line }, info);
      const config = { [type === "prompt" ? "instruction" : "opening"]: line.text };
      return builder.add(id, "conversation", name, config, info);
    }
    case "phone_number": {
      const step = readTransfer(builder, id, node);
      // In ElevenLabs, this kind of transfer ends the call when it fails.
      step.links.failed = builder.addImplied(`${id}-failed`, "end", "Hang up").id;
      return step;
    }
    case "tool": {
      const ids = objectsOf(node.tools).map(({ tool_id }) => textOf(tool_id));
      const config = { standsFor: `The workspace tool ${ids.join(", ")}`, outcomes: TOOL_OUTCOMES };
      const note =
        ids.length === 1
          ? "Tools live in the ElevenLabs workspace, so each tool step is a stand-in until you add the tool's file."
          : `${name || id} does not run exactly one tool, so it is a stand-in. To simulate it, draw a Use a tool step for each of its tools.`;
      const step = standIn(builder, id, node, config, note);
      if (ids.length === 1)
        step.origin = { ...step.origin, missing: { type: "tool", id: ids[0], name: step.name } };
      return step;
    }
    case "standalone_agent": {
      const standsFor = `A transfer to ${textOf(node.agent_id) || "this agent"}${node.node_id ? `, at ${textOf(node.node_id)}` : ""}`;
      const outcomes = [{ id: "transferred", label: "Transferred", leads: "away" }];
      const note = "A transfer to an ElevenLabs agent is a stand-in, whose outcome you pick in a test call.";
      return standIn(builder, id, node, { standsFor, outcomes }, note);
    }
    default: {
      const standsFor = `An ElevenLabs step of the type “${textOf(node.type)}”`;
      const note = `${name || id} is of a type that Callboard does not know. It is a stand-in that goes back to ElevenLabs as it came.`;
      return standIn(builder, id, node, { standsFor }, note);
    }
  }
}
