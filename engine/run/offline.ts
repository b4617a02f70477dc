import type { Answer, CallAction, Input, Source } from "../call/request.ts";
import type { CallState } from "../call/state.ts";
import type { Program } from "../machine/program.ts";
import { advance, nextDeadline } from "./run.ts";

// Running a call with no phone and no model: a virtual clock, and default answers.

const MILLISECONDS_PER_WORD = 350;

function speakingTime(text: string): number {
  return 300 + text.split(" ", 60).length * MILLISECONDS_PER_WORD;
}

function durationOf({ context: { request, setup } }: CallState, action: CallAction): number {
  if (action.type === "say") return request?.type === "listen" ? speakingTime(action.text) : 300;
  if (action.type !== "answer") return 300;
  if (request?.type === "outside") return request.automatic ? 300 : 2000;
  if (request?.type !== "speech" || setup.channel === "chat") return 300;
  return request.prompt === undefined ? speakingTime(request.text) : 3000;
}

/** Timestamps an action by its estimated duration. A `time` action advances the clock to the next timer. */
export function timed(program: Program, state: CallState, action: CallAction, by: Source): Input {
  const { now, request } = state.context;
  if (action.type === "time") return { ...action, at: nextDeadline(program, state) ?? now, by };
  // Clamped so that the request does not time out. The briefing's timer and the longest duration can still fire
  // first.
  const at = Math.min(now + durationOf(state, action), (request?.deadline ?? Infinity) - 1);
  return { ...action, at: Math.max(now, at), by };
}

/** An answer to what the call is waiting for. */
export function answering(state: CallState, answer: Answer): CallAction {
  return { type: "answer", request: state.context.request?.id ?? 0, answer };
}

/** The input that needs no reviewer: the end of a line, a placeholder, sample data, or Quick preview's answer. */
export function automaticInput(program: Program, state: CallState): Input | undefined {
  const { request, setup } = state.context;
  const give = (action: CallAction): Input => timed(program, state, action, "default");
  const preview = setup.mode === "preview";
  switch (request?.type) {
    case "speech":
    case "write":
      return give(answering(state, {}));
    case "outside":
      return request.automatic || preview
        ? give(answering(state, { outcome: request.outcomes[0]?.id }))
        : undefined;
    case "listen": {
      if (!preview || !request.keypad) return undefined;
      const digits = request.keypad.examples[0];
      return give(
        request.keypad.entered === "" && digits
          ? { type: "keys", party: request.party, digits }
          : { type: "time" },
      );
    }
    default:
      return undefined;
  }
}

/** Gives automatic inputs until someone must be asked or the call is over. The longest duration bounds it. */
export function settle(program: Program, from: CallState): { state: CallState; inputs: Input[] } {
  const inputs: Input[] = [];
  let state = from;
  for (let input = automaticInput(program, state); input; input = automaticInput(program, state)) {
    inputs.push(input);
    state = advance(program, state, input);
  }
  return { state, inputs };
}
