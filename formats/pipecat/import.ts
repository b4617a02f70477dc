import { addSourceInfo, addVendorOnlyParts } from "../toolkit/source-info.ts";
import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { fail, type Result } from "../../utils/result.ts";
import { ProjectBuilder, fixedLine, tooManySteps } from "../toolkit/import/builder.ts";
import { without, listOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import type { Imported, Importer } from "../format.ts";
import { PIPECAT } from "./dialect.ts";
import { isOldEditorFile } from "./recognise.ts";

const MIGRATE =
  "which Pipecat no longer loads. Rewrite it as a FlowConfig (initial_node, and nodes with role_message and named functions), and open that.";

/** Before Pipecat Flows 1.0, a function held its own schema under one of these. */
const OLD_SCHEMA_KEYS = ["function", "function_declarations", "parameters", "input_schema", "properties"];

function isOldStaticNode({ role_messages, messages, functions }: JsonObject): boolean {
  const hasSchema = (entry: JsonObject): boolean => OLD_SCHEMA_KEYS.some((key) => entry[key]);
  return Boolean(role_messages ?? messages) || objectsOf(functions).some(hasSchema);
}

function fault(file: Json): string | undefined {
  if (isOldEditorFile(file)) return `This is the JSON of an earlier Pipecat Flows editor, ${MIGRATE}`;
  const { nodes, initial_node } = objectOf(file);
  if (!isJsonObject(nodes)) return "The Pipecat file is damaged: nodes should map each name to its step.";
  for (const [name, node] of Object.entries(nodes)) {
    if (!isJsonObject(node)) return `The Pipecat file is damaged: ${name} has no settings under it.`;
    if (isOldStaticNode(node)) return `This is a static flow from before Pipecat Flows 1.0, ${MIGRATE}`;
    const notList = ["task_messages", "functions", "pre_actions", "post_actions"].find(
      (key) => node[key] && (!Array.isArray(node[key]) || !listOf(node[key]).every(isJsonObject)),
    );
    if (notList)
      return `The Pipecat file is damaged: ${notList} of ${name} should be a list, with settings under each entry.`;
  }
  return textOf(initial_node) === ""
    ? "The Pipecat file does not say where to begin. Add initial_node."
    : undefined;
}

function stayingNames(functions: readonly JsonObject[]): string[] {
  return functions.flatMap((entry) => (entry.transition_to ? [] : `the function ${textOf(entry.name)}`));
}

class NodeReader {
  readonly builder: ProjectBuilder;
  readonly #initial: string;
  /** Whether any node sets a role other than the first one's. */
  readonly #rolesDiffer: boolean;

  constructor(file: JsonObject, name: string) {
    const nodes = objectOf(file.nodes);
    this.builder = new ProjectBuilder(PIPECAT, name, Object.keys(nodes));
    this.#initial = textOf(file.initial_node);
    const role = (node: Json | undefined): string => textOf(objectOf(node).role_message);
    this.#rolesDiffer = Object.values(nodes).some(
      (node) => role(node) && role(node) !== role(nodes[this.#initial]),
    );
  }

  /** The id of the first step that a node becomes. */
  entry(name: string): string {
    return this.builder.once(["node", name], () => this.builder.fileId(name));
  }

  /** Python cannot run here, so the reviewer picks a handler's result. */
  #handler(entry: JsonObject, owner: string): Step {
    const name = textOf(entry.name);
    const { cases, default: fallback } = objectOf(entry.transition_to);
    const outcomes: [id: string, label: string, to: Json | undefined][] = isJsonObject(entry.transition_to)
      ? Object.entries(objectOf(cases)).map(([value, to]) => [`case:${value}`, value, to])
      : [["done", "Done", entry.transition_to]];
    if (isJsonObject(entry.transition_to)) outcomes.push(["default", "Anything else", fallback]);
    const rows = outcomes.map(([id, label, to]) => ({ id, label, leads: to ? "exit" : "failure" }));
    const info = { function: without(entry, "transition_to"), field: objectOf(entry.transition_to).field };
    const config = { standsFor: `The Python function ${name}`, outcomes: rows };
    const step = this.builder.addImplied(`${owner}-${name}`, "stand-in", name, config, info);
    for (const [id, , to] of outcomes) if (to) step.links[id] = this.entry(textOf(to));
    this.builder.notes.add(
      "Functions that run Python are not in the file. Each is a stand-in, whose result the reviewer picks.",
    );
    return step;
  }

  /** A function's condition and target. One with no `transition_to` cannot be drawn, and stays as passthrough. */
  link(entry: JsonObject, owner: string): { text: string; to: string } | undefined {
    if (!entry.transition_to) {
      this.builder.notes.add(
        `${textOf(entry.name)} runs Python and moves nowhere. It is kept for Pipecat, and simulated calls do not offer it.`,
      );
      return undefined;
    }
    return entry.transition_only
      ? { text: this.builder.template(entry.description).trim(), to: this.entry(textOf(entry.transition_to)) }
      : { text: `It is time to call ${textOf(entry.name)}`, to: this.#handler(entry, owner).id };
  }

  node(name: string, node: JsonObject): void {
    const { builder } = this;
    let last: Step | undefined;
    const add = (kind: string, config: JsonObject, info?: JsonObject): Step => {
      const id = last ? builder.freshId(`${name}-${kind}`) : this.entry(name);
      const step = builder.add(id, kind, name, config, info);
      if (last) last.links.next = step.id;
      return (last = step);
    };
    const say = ({ type, text }: JsonObject): void => {
      add(type === "tts_say" ? "say" : "end", { line: fixedLine(builder.template(text)) });
    };
    const isEnd = ({ type }: JsonObject): boolean => type === "end_conversation";
    const isSpeech = (action: JsonObject): boolean =>
      isEnd(action) || (action.type === "tts_say" && textOf(action.text) !== "");
    const untilEnd = (actions: JsonObject[]): JsonObject[] =>
      actions.slice(0, actions.findIndex(isEnd) + 1).filter(isSpeech);
    const [before, after] = [objectsOf(node.pre_actions), objectsOf(node.post_actions)];
    const ends = after.some(isEnd);
    const rest = {
      ...without(node, "task_messages", "role_message", "functions"),
      pre_actions: before.filter((action) => !isSpeech(action)),
      post_actions: after.filter((action) => !ends || !isSpeech(action)),
    };
    if (rest.pre_actions.length + rest.post_actions.length > 0 || node.context_strategy === "reset")
      builder.notes.add(
        `${name} has actions or a context reset that are kept for Pipecat. Simulated calls leave them out.`,
      );

    if (this.#rolesDiffer && node.role_message && name !== this.#initial) {
      const carryOver = node.context_strategy === "reset" ? "nothing" : "everything";
      add("agent", { prompt: builder.template(node.role_message), goesStraightOn: true, carryOver });
    }
    const messages = objectsOf(node.task_messages);
    if (before.some(isEnd)) {
      untilEnd(before).forEach(say);
      (last as Step).origin = { pipecat: { node: { ...rest, task_messages: messages } } };
      return;
    }
    const lines = before.filter(isSpeech);
    const opening = node.respond_immediately === false ? lines.pop() : undefined;
    lines.forEach(say);
    const instruction = messages.map(({ content }) => builder.template(content).trim()).join("\n\n");
    const functions = objectsOf(node.functions);
    const talk = add(
      "conversation",
      { instruction, opening: builder.template(opening?.text), leaves: ends ? "immediately" : "conditions" },
      {
        node: opening ? without(rest, "respond_immediately") : rest,
        role: messages[0]?.role,
        staying: functions.filter((entry) => !entry.transition_to),
      },
    );
    addVendorOnlyParts(talk, PIPECAT, [
      ...stayingNames(functions),
      ...[...rest.pre_actions, ...rest.post_actions].map(({ type }) => `the action ${textOf(type)}`),
      ...(node.context_strategy === "reset" ? ["the context reset"] : []),
    ]);
    for (const entry of functions) {
      const link = this.link(entry, name);
      const origin = { pipecat: without(entry, "description", "transition_to", "transition_only") };
      if (link)
        builder.condition(talk, { id: textOf(entry.name), type: "words", text: link.text, origin }, link.to);
    }
    untilEnd(after).forEach(say);
  }
}

function read(given: Json, name: string): Result<Imported> {
  const message = fault(given);
  if (message) return fail(message);
  const file = objectOf(given);
  const nodes = objectOf(file.nodes);
  const refusal = tooManySteps(Object.keys(nodes).length);
  if (refusal) return refusal;

  const reader = new NodeReader(file, name);
  const { builder } = reader;
  const initial = textOf(file.initial_node);
  const start = builder.addImplied("start", "start", "Start");
  const prompt = builder.template(objectOf(nodes[initial]).role_message);
  const agent = builder.addImplied("agent", "agent", "Agent", {
    prompt,
    goesStraightOn: true,
    carryOver: "everything",
  });
  start.links.next = agent.id;
  agent.links.next = reader.entry(initial);
  for (const [key, node] of Object.entries(nodes)) reader.node(key, objectOf(node));

  const globals = objectsOf(file.global_functions);
  for (const entry of globals) {
    const link = reader.link(entry, "anywhere");
    if (!link) continue;
    let target = builder.steps.find(({ id, anywhere }) => id === link.to && !anywhere);
    if (!target) {
      target = builder.addImplied(textOf(entry.name) || "anywhere", "branch", textOf(entry.name));
      target.links.otherwise = link.to;
    }
    target.anywhere = { type: "words", text: link.text };
    addSourceInfo(target, PIPECAT, { globalName: entry.name });
  }
  addVendorOnlyParts(agent, PIPECAT, stayingNames(globals));
  return builder.finish({ staying: globals.filter((entry) => !entry.transition_to) });
}

export const pipecatImporter: Importer = { read };
