import { answering, automaticInput, timed } from "../../engine/run/offline.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { Answer, Input, Request } from "../../engine/call/request.ts";
import { advance, startCall, traceOf } from "../../engine/run/run.ts";
import type { CallSetup, CallState } from "../../engine/call/state.ts";
import { logLength, type Entry } from "../../engine/call/trace.ts";

/** The call just after one input. Every snapshot is kept, so stepping back replays nothing. */
export interface Snapshot {
  /** Absent from the first snapshot of a call. */
  input?: Input;
  /** What the call was waiting for when the input came. */
  asked?: Request;
  state: CallState;
  /** What the input added to the trace. */
  entries: readonly Entry[];
  /** How many decisions the reviewer has made so far. */
  turn: number;
  /** What the reviewer has already picked for the model's next choice at this step. */
  intent?: Answer;
}

/** Whether someone else, such as a real model, will answer this request. */
export type Claim = (request: Request) => boolean;

export function firstSnapshot(program: Program, setup: CallSetup): Snapshot {
  const state = startCall(program, setup);
  return { state, entries: traceOf(state), turn: 0 };
}

function isDecision({ by }: Input): boolean {
  return by !== "default" && by !== "model" && by !== "live";
}

/** Consecutive keypad keys count as one decision. */
function beginsTurn({ state: { context } }: Snapshot, input: Input): boolean {
  const entering = context.request?.type === "listen" && Boolean(context.request.keypad?.entered);
  return isDecision(input) && !(entering && input.type === "keys");
}

export function nextSnapshot(
  program: Program,
  from: Snapshot,
  input: Input,
  decided = beginsTurn(from, input),
): Snapshot {
  const state = advance(program, from.state, input);
  const entries = traceOf(state, logLength(from.state.context.log));
  const asked = from.state.context.request ?? undefined;
  // Values may be extracted between the caller's words and the choice that they lead to.
  const intent = asked?.type === "extract" ? from.intent : undefined;
  const turn = from.turn + Number(decided);
  return { input, asked, state, entries, turn, intent };
}

/** The snapshot that follows without asking the reviewer, if there is one. */
export function automaticSnapshot(program: Program, from: Snapshot, claim?: Claim): Snapshot | undefined {
  const { state, intent, asked, input: last } = from;
  const { request } = state.context;
  if (!request || claim?.(request)) return undefined;
  if (intent && request.type === "choice" && request.step === asked?.step && isOnOffer(request, intent))
    return nextSnapshot(program, from, timed(program, state, answering(state, intent), "reviewer"), false);
  // Quick preview leaves the keypad alone once the reviewer has taken it over.
  if (request.type === "listen" && request.keypad?.entered && last && isDecision(last)) return undefined;
  const input = automaticInput(program, state);
  return input && nextSnapshot(program, from, input);
}

/** `from`, followed by every automatic snapshot until a request needs an answer. */
export function settled(program: Program, from: Snapshot, claim?: Claim): Snapshot[] {
  const snapshots: Snapshot[] = [];
  for (let next: Snapshot | undefined = from; next; next = automaticSnapshot(program, next, claim))
    snapshots.push(next);
  return snapshots;
}

/** Whether the exit or outcome that an answer names is one that the request offers. */
export function isOnOffer(request: Request, { choice, outcome, tool }: Answer): boolean {
  if (tool !== undefined) return "mayUseTools" in request && request.mayUseTools === true;
  if (choice !== undefined)
    return request.type === "choice" && request.choices.some(({ id }) => id === choice);
  if (outcome !== undefined)
    return request.type === "outside" && request.outcomes.some(({ id }) => id === outcome);
  return true;
}

export function lastOf(snapshots: readonly Snapshot[]): Snapshot {
  return snapshots.at(-1) as Snapshot;
}

export function inputsOf(snapshots: readonly Snapshot[]): Input[] {
  return snapshots.flatMap(({ input }) => input ?? []);
}

/** The index of the last snapshot of a turn. */
export function endOfTurn(snapshots: readonly Snapshot[], turn: number): number {
  const index = snapshots.findLastIndex((snapshot) => snapshot.turn <= turn);
  return Math.max(0, index);
}

export function answersWhatWasAsked(input: Input | undefined, asked: Request | undefined): boolean {
  if (!input) return true;
  if (!asked) return false;
  return (
    input.type !== "answer" ||
    (input.request === asked.id && asked.type !== "listen" && isOnOffer(asked, input.answer))
  );
}
