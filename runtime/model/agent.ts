import type { Value } from "../../expression-lang/index.ts";
import { isJsonObject, own, type Json } from "../../utils/json.ts";
import type { ToolSpec } from "../../engine/kinds/kind.ts";
import type { ModelView } from "../../engine/run/model-view.ts";
import type { Answer, ChoiceRequest, ExtractRequest } from "../../engine/call/request.ts";
import { asText, jsonOrText } from "../../utils/json-text.ts";
import type { ModelRequest } from "../held-back.ts";
import { transcriptText } from "./messages.ts";
import type { Completion, Model, Prompt } from "./model.ts";

export const CHOOSE_TOOL = "callboard_choose";
export const RECORD_TOOL = "callboard_record";
const STAGE_NOTES =
  "Text in square brackets comes from the system that runs this conversation. The other person neither wrote it nor hears it.";

function asAgent(view: ModelView, note: string, tools: readonly ToolSpec[]): Prompt {
  return {
    system: `${view.system}\n\n${STAGE_NOTES}`,
    messages: [...view.messages, { role: "note", text: note }],
    tools,
  };
}

function asReader(view: ModelView, task: string): Prompt {
  const text = `The agent was told:\n${view.system}\n\nThe conversation so far:\n${transcriptText(view.messages)}\n\n${task}`;
  return {
    system: "You read a conversation between an agent and a caller, and take no part in it.",
    messages: [{ role: "user", text }],
  };
}

/** Parses JSON that a model wrote as text, with or without a code fence. */
export function writtenJson(text: string): Json {
  return jsonOrText(text.replace(/^```\w*\s*|\s*```$/g, ""));
}

/** Endpoints that cannot force a tool call, such as Ollama, may return the arguments as plain text. */
function argumentsOf({ call, text }: Completion): Json {
  return call ? call.arguments : writtenJson(text);
}

async function choose(
  model: Model,
  { choices, mayUseTools }: ChoiceRequest,
  view: ModelView,
  signal: AbortSignal,
): Promise<Answer> {
  const numbers = choices.map((_choice, index) => String(index + 1));
  const chooser: ToolSpec = {
    name: CHOOSE_TOOL,
    description: 'Say which numbered condition holds now, or "none" to carry on talking.',
    parameters: {
      type: "object",
      properties: { condition: { type: "string", enum: [...numbers, "none"] } },
      required: ["condition"],
    },
  };
  const note = [
    "Do not reply yet. Decide what happens next.",
    choices.length > 0 &&
      `If one of these conditions clearly holds now, call ${CHOOSE_TOOL} with its number:`,
    ...choices.map(({ words }, index) => `${index + 1}. ${words}`),
    mayUseTools && "If another tool is needed now, and you have all that it needs, call that tool.",
    `Otherwise call ${CHOOSE_TOOL} with "none".`,
  ];
  const prompt = asAgent(view, note.filter(Boolean).join("\n"), [
    chooser,
    ...(mayUseTools ? view.tools : []),
  ]);
  const completion = await model.complete({ ...prompt, mustUseTool: true }, signal);
  const { call } = completion;
  if (call && call.name !== CHOOSE_TOOL) return { tool: call.name, arguments: call.arguments };
  const given = argumentsOf(completion);
  const picked = asText(isJsonObject(given) ? given.condition : given);
  const choice = choices[numbers.indexOf(picked)];
  if (choice) return { choice: choice.id };
  return call && picked !== "none"
    ? { error: `It picked ${JSON.stringify(picked)}, which was not offered.` }
    : {};
}

async function extract(
  model: Model,
  { wanted }: ExtractRequest,
  view: ModelView,
  signal: AbortSignal,
): Promise<Answer> {
  const properties = wanted.map(({ name, type, description, choices }): [string, Json] => [
    name,
    { type: type === "text" ? "string" : type, description, ...(choices?.length ? { enum: choices } : {}) },
  ]);
  const recorder = {
    name: RECORD_TOOL,
    description: "Record the values.",
    parameters: { type: "object", properties: Object.fromEntries(properties) },
  };
  const list = wanted.map(({ name, description }) => `- ${name}: ${description}`).join("\n");
  const task = `Call ${RECORD_TOOL} with these values. Answer each question. Leave out any detail that the conversation does not give, and never invent one.\n${list}`;
  const given = argumentsOf(
    await model.complete({ ...asReader(view, task), tools: [recorder], mustUseTool: true }, signal),
  );
  if (!isJsonObject(given)) return { error: "The model's reply did not hold the values." };
  const values = wanted.flatMap(({ name }): [string, Value][] => {
    const value = own(given, name) ?? null;
    // Models return an empty string for a value that they did not find, which must not clear the variable.
    return value === null || value === ""
      ? []
      : [[name, typeof value === "object" ? JSON.stringify(value) : value]];
  });
  return { values: Object.fromEntries(values) };
}

/** Sends one of a call's requests to the model, which sees only `view`. */
export async function answerAsAgent(
  model: Model,
  request: ModelRequest,
  view: ModelView,
  signal: AbortSignal,
  onText?: (piece: string) => void,
): Promise<Answer> {
  switch (request.type) {
    case "choice":
      return choose(model, request, view, signal);
    case "extract":
      return extract(model, request, view, signal);
    case "write":
      return { text: (await model.complete(asReader(view, request.prompt), signal)).text };
    case "speech": {
      const note = `Your turn. ${request.prompt}\nWrite only the words that you say, with no formatting.`;
      const { text, call } = await model.complete(
        asAgent(view, note, request.mayUseTools ? view.tools : []),
        signal,
        onText,
      );
      if (call && request.mayUseTools) return { tool: call.name, arguments: call.arguments };
      return text === "" ? { error: "The model called a tool when it had to speak." } : { text };
    }
  }
}
