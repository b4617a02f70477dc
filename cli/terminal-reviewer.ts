import { cast, type Value } from "../expression-lang/index.ts";
import type { Json } from "../utils/json.ts";
import { parametersOf, sampleArguments } from "../engine/kinds/tool-arguments.ts";
import { modelView } from "../engine/run/model-view.ts";
import { answering } from "../engine/run/offline.ts";
import type { Program } from "../engine/machine/program.ts";
import type {
  ChoiceRequest,
  CallAction,
  ListenRequest,
  OutsideRequest,
  Party,
  ExtractionField,
} from "../engine/call/request.ts";
import type { CallState } from "../engine/call/state.ts";
import type { OfferedTool } from "../engine/kinds/offered-tools.ts";

/** Shows a question and gives the line that was typed, or undefined at the end of input. */
export type Prompt = (question: string) => Promise<string | undefined>;

const HANG_UP: CallAction = { type: "hangup", party: "caller" };

export const LISTEN_HELP =
  "Type what is said. An empty line stays silent, /keys 123# presses keys, and /hangup hangs up.";

async function pick<T extends { label: string }>(
  prompt: Prompt,
  question: string,
  options: readonly T[],
): Promise<T | undefined> {
  let asking = `${question}\n${options.map(({ label }, index) => `  ${index + 1}. ${label}\n`).join("")}> `;
  for (;;) {
    const line = (await prompt(asking))?.trim().toLowerCase();
    if (line === undefined || line === "/hangup") return undefined;
    const picked = options[Number(line) - 1] ?? options.find(({ label }) => label.toLowerCase() === line);
    if (picked) return picked;
    asking = `Type a number from 1 to ${options.length}.\n> `;
  }
}

async function askValues(
  prompt: Prompt,
  wanted: readonly ExtractionField[],
): Promise<Record<string, Value> | undefined> {
  const values: [string, Value][] = [];
  for (const { name, type, description, choices } of wanted) {
    const hint = choices?.join(", ") ?? { text: "text", number: "a number", boolean: "yes or no" }[type];
    for (let asking = `${name}: ${description} (${hint}; empty if unknown)\n> `; ;) {
      const line = await prompt(asking);
      if (line === undefined) return undefined;
      const typed = cast(line.trim(), type);
      if (line.trim() !== "" && typed.ok) values.push([name, typed.value]);
      if (line.trim() === "" || typed.ok) break;
      asking = `${typed.message}\n> `;
    }
  }
  return Object.fromEntries(values);
}

async function askPerson(
  prompt: Prompt,
  { keypad, party }: ListenRequest & { party: Party },
): Promise<CallAction> {
  const line = (await prompt(`${keypad ? "Keys" : party === "caller" ? "Caller" : "Destination"}> `))?.trim();
  if (line === undefined) return HANG_UP;
  if (line === "") return { type: "time" };
  if (line === "/hangup") return { type: "hangup", party };
  if (line.startsWith("/keys ")) return { type: "keys", party, digits: line.slice(6) };
  return keypad && /^[\d*#\s]+$/.test(line)
    ? { type: "keys", party, digits: line }
    : { type: "say", party, text: line };
}

async function askArguments(prompt: Prompt, tool: OfferedTool): Promise<Json> {
  const sample = sampleArguments(tool);
  if (parametersOf(tool).length === 0) return sample;
  const line = (await prompt(`Arguments as JSON (empty for ${JSON.stringify(sample)})\n> `))?.trim();
  try {
    return line ? (JSON.parse(line) as Json) : sample;
  } catch {
    // A model can send broken arguments too, and the agent is told so.
    return line ?? null;
  }
}

async function askChoice(
  prompt: Prompt,
  program: Program,
  state: CallState,
  request: ChoiceRequest,
): Promise<CallAction> {
  const tools = request.mayUseTools ? modelView(program, state).tools : [];
  const picked = await pick<{ label: string; choice?: string; tool?: OfferedTool }>(
    prompt,
    "What does the model choose?",
    [
      ...request.choices.map(({ id, label }) => ({ label, choice: id })),
      ...tools.map((tool) => ({ label: `Call ${tool.name}`, tool })),
      { label: request.none },
    ],
  );
  if (!picked) return HANG_UP;
  const { tool, choice } = picked;
  return answering(
    state,
    tool ? { tool: tool.name, arguments: await askArguments(prompt, tool) } : { choice },
  );
}

async function askOutside(
  prompt: Prompt,
  state: CallState,
  { question, outcomes, wanted = [] }: OutsideRequest,
): Promise<CallAction> {
  const picked = await pick<{ label: string; id?: string }>(prompt, question, [
    ...outcomes,
    { label: "Let the time run out" },
  ]);
  if (!picked) return HANG_UP;
  if (picked.id === undefined) return { type: "time" };
  const values = picked === outcomes[0] ? await askValues(prompt, wanted) : {};
  return values ? answering(state, { outcome: picked.id, values }) : HANG_UP;
}

/** Asks the person at the terminal for whatever the call is waiting for. The end of input hangs up. */
export async function askReviewer(prompt: Prompt, program: Program, state: CallState): Promise<CallAction> {
  const { request } = state.context;
  switch (request?.type) {
    case "listen":
      return askPerson(prompt, request);
    case "choice":
      return askChoice(prompt, program, state, request);
    case "extract": {
      const values = await askValues(prompt, request.wanted);
      return values ? answering(state, { values }) : HANG_UP;
    }
    case "outside":
      return askOutside(prompt, state, request);
    default:
      return answering(state, {});
  }
}
