import type { Channel, Direction } from "../../engine/document/project.ts";
import { readJson } from "../../engine/document/read-json.ts";
import { counted } from "../../utils/text.ts";
import { compile, type Program } from "../../engine/machine/program.ts";
import { createRecording, loadRecording } from "../../engine/run/recording.ts";
import { advance, isOver, startCall, traceOf } from "../../engine/run/run.ts";
import type { CallSetup, CallState } from "../../engine/call/state.ts";
import { END_REASONS } from "../../engine/call/trace.ts";
import { requireWritable, readFlow, readText, writeText } from "../files.ts";
import { answerersFor, callCount, type LiveOptions } from "../live-options.ts";
import { paint, Unusable, usable, type Outcome } from "../outcome.ts";
import { entryLine, openPrompt, playCall, type PlayedCall } from "../terminal-call.ts";
import { LISTEN_HELP } from "../terminal-reviewer.ts";
import { readVariables } from "./eval.ts";

export interface RunOptions extends LiveOptions {
  inputs?: string;
  record?: string;
  channel: Channel;
  direction: Direction;
  vars?: string;
  caller?: string;
  json?: boolean;
}

function resultOf(state: CallState): object {
  const { ending, leg, held } = state.context;
  return { trace: traceOf(state), ending, variables: (held ?? leg).variables };
}

function replayFile(program: Program, path: string): Outcome {
  const { setup, inputs } = usable(loadRecording(usable(readJson(readText(path)), path)), path);
  let state = startCall(program, setup);
  for (const [index, input] of inputs.entries()) {
    const { request, requestsMade } = state.context;
    // A late answer is normal. An answer to a request that was never made means that the recording is of another flow.
    if (
      input.type === "answer" &&
      (input.request > requestsMade || (input.request === request?.id && request.type === "listen"))
    ) {
      throw new Unusable(
        `${path} does not fit this flow: its input ${index + 1} answers a question that the flow does not ask. Record the call again.`,
      );
    }
    state = advance(program, state, input);
  }
  const lines = [
    ...traceOf(state).map(entryLine),
    ...(isOver(state) ? [] : ["The recording stops before the call ends."]),
  ];
  return { status: 0, json: resultOf(state), text: lines.join("\n") };
}

/** Counts the calls by how they ended. */
function tally(calls: readonly PlayedCall[]): string[] {
  const endings = calls.map(({ state }) => END_REASONS[state.context.ending?.reason ?? "dead_end"]);
  return [...new Set(endings)].map(
    (ending) => `${ending}: ${counted(endings.filter((other) => other === ending).length, "call")}`,
  );
}

async function playInTerminal(program: Program, options: RunOptions): Promise<Outcome> {
  const { channel, direction, caller: callerNumber, persona, record } = options;
  const total = callCount(options);
  // Fail now, not after the whole call has been played.
  if (record) requireWritable(record);
  const answerers = answerersFor(options);
  const variables = readVariables(options.vars);
  const setup: CallSetup = {
    channel,
    direction,
    callerNumber,
    variables,
    startedAt: new Date().toISOString(),
    mode: "simulation",
  };
  // With --json, stdout is reserved for the JSON value.
  const output = options.json ? process.stderr : process.stdout;
  const { prompt, close } = openPrompt(output);
  const calls: PlayedCall[] = [];
  const lines: string[] = [];
  if (persona === undefined) output.write(`${paint("dim", LISTEN_HELP)}\n`);
  try {
    for (let number = 1; number <= total; number++) {
      if (total > 1) output.write(`\n${paint("bold", `Call ${number} of ${total}`)}\n`);
      const played = await playCall(program, setup, { output, answerers, prompt, persona });
      calls.push(played);
      if (!record) continue;
      const path = total > 1 ? record.replace(/(\.json)?$/, `-${number}$1`) : record;
      writeText(path, `${JSON.stringify(createRecording(setup, played.inputs), null, 2)}\n`);
      lines.push(`Wrote ${path}.`);
    }
  } finally {
    close();
  }
  const results = calls.map(({ state, afterCall }) => ({ ...resultOf(state), afterCall }));
  if (total === 1) return { status: 0, json: results[0], text: lines.join("\n") };
  return {
    status: 0,
    json: { ...results[0], calls: results },
    text: ["", ...tally(calls), ...lines].join("\n"),
  };
}

export async function runCommand(file: string, options: RunOptions): Promise<Outcome> {
  if (options.inputs !== undefined && (options.model ?? options.connect ?? options.persona) !== undefined)
    throw new Unusable("A recording already holds every answer. Leave out --inputs, or the live options.");
  const program = compile((await readFlow(file)).ctx);
  return options.inputs === undefined
    ? playInTerminal(program, options)
    : replayFile(program, options.inputs);
}
