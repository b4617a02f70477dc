import { answering, automaticInput, timed } from "../engine/run/offline.ts";
import type { Program } from "../engine/machine/program.ts";
import type { Input } from "../engine/call/request.ts";
import { type Recording, createRecording } from "../engine/run/recording.ts";
import { advance, startCall } from "../engine/run/run.ts";
import type { CallSetup } from "../engine/call/state.ts";

const SETUP: CallSetup = {
  channel: "phone",
  direction: "inbound",
  startedAt: "2026-03-03T15:00:00Z",
  mode: "simulation",
};

/** A call of `turns` turns, in which the caller speaks and the model takes the first exit. */
export function recordCall(program: Program, turns: number): Recording {
  const inputs: Input[] = [];
  let state = startCall(program, SETUP);
  let heard = 0;
  while (state.context.request) {
    const { request } = state.context;
    if (request.type === "listen" && heard++ === turns) return createRecording(SETUP, inputs);
    const action =
      request.type === "choice"
        ? answering(state, { choice: request.choices[0]?.id })
        : ({ type: "say", party: "caller", text: "Yes" } as const);
    const input = automaticInput(program, state) ?? timed(program, state, action, "reviewer");
    inputs.push(input);
    state = advance(program, state, input);
  }
  throw new Error(`The call ended before turn ${turns}.`);
}
