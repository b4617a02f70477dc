import type { Json, JsonObject } from "../../../utils/json.ts";
import type { Step } from "../../document/project.ts";
import type { Call } from "./call.ts";
import type { Answer, Question } from "../../call/request.ts";
import type { EndReason } from "../../call/trace.ts";

/** Which phase runs next, and what it is handed as `kept`. */
interface Continuation {
  phase: string;
  keep?: Json;
}

/** What a phase does next, once all that it asked to say has been said. Plain data, so it can wait in the state. */
export type Move =
  | ({ do: "wait"; question: Question; seconds?: number } & Continuation)
  | ({ do: "continue" } & Continuation)
  /** Hands the step to the agent, who opens it, replies, carries on from a line just said, or only routes. */
  | { do: "converse"; from: "open" | "reply" | "spoken" | "route" }
  | ({ do: "use-tool"; name: string; arguments: Json } & Continuation)
  | Finish
  /** Leaves by an exit, of the step `from` if given. The next step is handed `arrival`. */
  | { do: "take"; exit: string; from?: string; why?: string; arrival?: JsonObject }
  /** Goes to a step without a link. */
  | { do: "jump"; step: string; why: string; arrival?: JsonObject }
  | { do: "interrupt"; step: string; why: string }
  | { do: "go-back"; exit: string; why?: string }
  | { do: "call-subflow" }
  | { do: "return" }
  /** Holds the caller and opens a second leg. Its end reason comes back as the answer's `outcome`. */
  | ({ do: "brief"; to: string; variables: JsonObject; seconds?: number; opening: Briefing } & Continuation)
  /** Ends the leg that is running. */
  | { do: "end"; reason: EndReason; detail?: string };

/** The second leg follows this exit of the step, or says one line and bridges. */
export type Briefing = { exit: string } | { line: { mode: "fixed" | "prompt"; text: string } };

/** As a step, the outcome follows the exit of that id. As a tool, the message goes back to the model. */
export interface Finish {
  do: "finish";
  outcome: string;
  message?: string;
  /** As a step: with no link, the call returns to the agent with the message in hand, or else ends for this reason. */
  failure?: EndReason;
  /** As a tool: the agent says nothing until the caller speaks. */
  quiet?: boolean;
}

export interface Reply extends Answer {
  /** The wait ran out. */
  timedOut?: boolean;
  /** The keys that ended a `listen`. */
  digits?: string;
  /** The tool that just finished asked for silence. */
  quiet?: boolean;
}

/** Where a phase is running, and what it has been handed. */
export interface Here<C> {
  config: C;
  /** The step, or the step that holds the attachment. */
  step: Step;
  /** Present when the model called it as a tool. */
  tool?: { name: string; arguments: JsonObject };
  /** The answer to the last `wait`. */
  answer: Reply;
  /** The last move's `keep`; in `start`, the `arrival` from the step before. */
  kept: Json | undefined;
}

/** Declared as a method so that a kind with its own config type fits where any kind does. */
export type Phase<C> = { run(call: Call, here: Here<C>): Move }["run"];

/** An operation as named phases. None may read a clock or keep anything except through `call` and `keep`. */
export interface Behaviour<C> {
  start: Phase<C>;
  [phase: string]: Phase<C>;
}

export function finish(outcome: string, message?: string): Finish {
  return { do: "finish", outcome, message };
}

export function failWith(outcome: string, message: string, failure: EndReason = "step_failed"): Finish {
  return { do: "finish", outcome, message, failure };
}

/** Asks, and runs `phase` with the answer, or with `timedOut` after `seconds`. */
export function wait(
  question: Question,
  phase: string,
  options: { keep?: Json; seconds?: number } = {},
): Move {
  return { do: "wait", question, phase, ...options };
}

/** Runs `phase` once the agent has finished speaking. */
export function afterSpeaking(phase: string, keep?: Json): Move {
  return { do: "continue", phase, keep };
}

export function endLeg(reason: EndReason, detail?: string): Move {
  return { do: "end", reason, detail };
}
