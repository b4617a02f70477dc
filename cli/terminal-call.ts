import { createInterface } from "node:readline";
import { callClock, describeEntry } from "../engine/call/describe.ts";
import { answering, automaticInput, timed } from "../engine/run/offline.ts";
import type { Program } from "../engine/machine/program.ts";
import type { Input } from "../engine/call/request.ts";
import { advance, isOver, startCall, traceOf } from "../engine/run/run.ts";
import type { CallSetup, CallState } from "../engine/call/state.ts";
import { logLength, type Entry } from "../engine/call/trace.ts";
import { asText } from "../utils/json-text.ts";
import { answerRequest, type Answerers } from "../runtime/answer-request.ts";
import { heldBack } from "../runtime/held-back.ts";
import { playCaller } from "../runtime/model/caller.ts";
import { runAfterCall, type AfterCallResult } from "../runtime/use-item.ts";
import { paint, printable, Unusable } from "./outcome.ts";
import { askReviewer, type Prompt } from "./terminal-reviewer.ts";

/** Who answers the requests of a call in the terminal. With a `persona`, the user is never prompted. */
export interface Cast {
  output: NodeJS.WriteStream;
  answerers: Answerers;
  prompt: Prompt;
  persona?: string;
}

export interface PlayedCall {
  state: CallState;
  inputs: Input[];
  afterCall: AfterCallResult[];
}

export function entryLine(entry: Entry): string {
  const text = printable(describeEntry(entry));
  const lane = entry.leg === 0 ? "" : "  | ";
  return `${paint("dim", callClock(entry.at).padStart(5))} ${lane}${entry.type === "said" ? text : paint("dim", text)}`;
}

export function openPrompt(output: NodeJS.WriteStream): { prompt: Prompt; close: () => void } {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const lines = terminal[Symbol.asyncIterator]();
  const prompt: Prompt = async (question) => {
    output.write(printable(question));
    const line = (await lines.next()).value as string | undefined;
    if (!process.stdin.isTTY || line === undefined) output.write(`${printable(line ?? "")}\n`);
    return line;
  };
  return { prompt, close: () => terminal.close() };
}

/** On a TTY, shows the tail of the model's streaming text, until its trace entry replaces it. */
function streamTo(output: NodeJS.WriteStream): { onText: (piece: string) => void; clear: () => void } {
  let line = "";
  const show = (text: string): void => {
    if (output.isTTY) output.write(`\r\u001B[K${text}`);
  };
  return {
    onText: (piece) =>
      show(
        `      ${printable((line += piece))
          .replace(/\s+/g, " ")
          .slice(-output.columns / 2)}`,
      ),
    clear: () => line !== "" && show(""),
  };
}

async function nextInput(
  program: Program,
  state: CallState,
  { output, answerers, prompt, persona }: Cast,
): Promise<Input> {
  const { request, setup, ending } = state.context;
  const { onText, clear } = streamTo(output);
  const live = await answerRequest(program, state, { ...answerers, onText });
  clear();
  if (live) return timed(program, state, answering(state, live.answer), live.by);
  const held =
    request?.type === "outside" &&
    answerers.connectors?.[request.service] &&
    heldBack(program.plan.ctx, setup, request);
  if (held) output.write(`      ${paint("yellow", printable(held))}\n`);
  const automatic = automaticInput(program, state);
  if (automatic) return automatic;
  if (persona !== undefined && answerers.model) {
    if (request?.type === "outside")
      return timed(program, state, answering(state, { outcome: request.outcomes[0]?.id }), "default");
    const played = await playCaller(answerers.model, persona, state);
    if (!played.ok) throw new Unusable(played.message);
    return timed(program, state, played.value, "model");
  }
  const action = await askReviewer(prompt, program, state);
  // After a bridge there is no caller to hang up, so the remaining requests go unanswered.
  const gone = action.type === "hangup" && ending !== null;
  return timed(program, state, gone ? { type: "time" } : action, "reviewer");
}

export async function playCall(program: Program, setup: CallSetup, cast: Cast): Promise<PlayedCall> {
  const inputs: Input[] = [];
  let state = startCall(program, setup);
  for (let shown = 0; ;) {
    for (const entry of traceOf(state, shown)) cast.output.write(`${entryLine(entry)}\n`);
    shown = logLength(state.context.log);
    if (isOver(state)) break;
    const input = await nextInput(program, state, cast);
    inputs.push(input);
    state = advance(program, state, input);
  }
  const afterCall = await runAfterCall(program, state, cast.answerers);
  for (const { name, answer } of afterCall)
    cast.output.write(printable(`After the call, ${name}: ${answer.error ?? asText(answer.data)}\n`));
  return { state, inputs, afterCall };
}
