import type { Json, JsonObject } from "../../utils/json.ts";
import type { Variables } from "../../expression-lang/index.ts";
import type { Answer, Question } from "./request.ts";
import type { EndReason } from "./trace.ts";

/** What a phase does next, once its queued lines are spoken. Plain JSON, so that it can be stored in the context. */
export type Move =
  | { do: "wait"; question: Question; seconds?: number; data?: Json }
  /** With `atOnce`, lines that are still to be spoken carry over into the next phase. */
  | { do: "phase"; phase: string; data?: Json; atOnce?: boolean }
  | Finish
  /** Leaves by an exit. For a tool, `holder` is the step that owns the exit. The next step receives `arrival`. */
  | { do: "take"; exit: string; holder?: string; why?: string; arrival?: JsonObject }
  /** Has the statechart try the step's rules, all but those `passed` earlier in this turn. */
  | { do: "decide"; routing: boolean; passed: readonly string[]; asked?: { rule: string; answer: Answer } }
  | { do: "choose"; condition: string; routing: boolean }
  | { do: "use-tool"; name: string; arguments: Json }
  | { do: "call-subflow" }
  | { do: "return" }
  /** Holds the caller and opens a second leg. Its end reason comes back as the answer's `outcome`. */
  | { do: "brief"; to: string; variables: Variables; seconds?: number; opening: BriefingOpening }
  /** Ends the running leg. */
  | { do: "end"; reason: EndReason; detail?: string };

/** The second leg follows this exit of the step, or says one line and bridges. */
export type BriefingOpening = { exit: string } | { line: { mode: "fixed" | "prompt"; text: string } };

/** As a step, the outcome follows the exit of that id. As a tool, the message goes back to the model. */
export interface Finish {
  do: "finish";
  outcome: string;
  message?: string;
  /** As a step with the exit unlinked: the call returns to the agent with the message, or else ends for this reason. */
  failure?: EndReason;
  /** As a tool: the agent says nothing until the caller speaks. */
  quiet?: boolean;
}

export function finish(outcome: string, message?: string): Finish {
  return { do: "finish", outcome, message };
}

export function failWith(outcome: string, message: string, failure: EndReason = "step_failed"): Finish {
  return { do: "finish", outcome, message, failure };
}

/** Asks, and runs the phase's `answered` with the answer, or with `timedOut` after `seconds`. */
export function wait(question: Question, options: { data?: Json; seconds?: number } = {}): Move {
  return { do: "wait", question, ...options };
}

export function goTo(phase: string, data?: Json): Move {
  return { do: "phase", phase, data, atOnce: true };
}

export function afterSpeaking(phase: string, data?: Json): Move {
  return { do: "phase", phase, data };
}

export function endLeg(reason: EndReason, detail?: string): Move {
  return { do: "end", reason, detail };
}
