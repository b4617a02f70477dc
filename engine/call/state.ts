import type { StateValue } from "xstate";
import type { Json, JsonObject } from "../../utils/json.ts";
import type { Variables } from "../../expression-lang/index.ts";
import type { Channel, Direction } from "../document/project.ts";
import type { Move } from "./move.ts";
import type { Input, Party, Request, Source, SpeechRequest } from "./request.ts";
import type { EndReason, Log } from "./trace.ts";

/** Everything about a call that is decided before it begins. */
export interface CallSetup {
  channel: Channel;
  direction: Direction;
  /** An ISO 8601 instant. */
  startedAt: string;
  /** `preview` and `test` answer for the reviewer. Only `live` dials the live destinations. */
  mode: "simulation" | "preview" | "test" | "live";
  callId?: string;
  callerNumber?: string;
  agentNumber?: string;
  /** Treats the caller as recognized whatever their number, to show every tool that an agent can be offered. */
  knownCaller?: boolean;
  variables?: Variables;
  /** Begin at this step, with the agent who would have the call there. */
  startAt?: string;
  /** The id of an Agent step that the call is pointed straight at. */
  pointedAt?: string;
  /** By kind: overrides the result of its `atCallStart`. */
  facts?: JsonObject;
}

/** Which of a destination's two targets a call uses. */
export function targetsIn({ mode }: CallSetup): "test" | "live" {
  return mode === "live" ? "live" : "test";
}

/** A stack frame for a running phase. A tool's frame sits above that of the conversation that called it. */
export interface Frame {
  tool?: {
    kind: string;
    holder: string;
    attachment: string;
    name: string;
    calledAs: string;
    arguments: JsonObject;
  };
  phase: string;
  data?: Json;
}

/** A step to return to, with its subflow stack. */
export interface Bookmark {
  step: string;
  subflows: readonly string[];
  /** The agent was conversing there, so it resumes. Any other step restarts. */
  conversing: boolean;
}

/** Where a failure returns to, with the interruptions that were open there. */
export interface Wait extends Bookmark, Pick<Leg, "interruptions"> {
  /** The return point to use once recording has resumed, if this step would ask again for a private entry. */
  onceRecorded?: Wait | null;
}

/** One conversation: the caller's, or a briefing. */
export interface Leg {
  id: number;
  party: Party;
  /** What the transcript calls the person on it. */
  partyName: string;
  step: string | null;
  previousStep: string | null;
  /** The id of the Agent step that has the call. */
  agent: string | null;
  language: string;
  voice: string;
  variables: Variables;
  /** Assignments that take effect when the call leaves this step. */
  deferred: Variables;
  frames: readonly Frame[];
  /** Lines still to be said, and the move that waits for them. */
  speech: readonly SpeechRequest[];
  pending: Move | null;
  /** The exit being taken. The step that the statechart then enters logs it, with itself as its target. */
  leaving?: { step: string | null; exit: string | null; label: string; why?: string; by?: Source };
  /** The subflow stack: the Subflow steps that await a Return, outermost first. */
  subflows: readonly string[];
  interruptions: readonly { by: string; back: Bookmark }[];
  /** From-anywhere steps in their cool-down, with the number of steps left. */
  cooling: readonly { step: string; left: number }[];
  lastWaited: Wait | null;
  /** Input that arrived while the agent was busy: whether the person spoke, and the keypad keys that they pressed. */
  spokeEarly: boolean;
  earlyKeys: string;
  /** A keypad key to ignore if it comes next and before `until`, such as the finish key after a full entry. */
  spareKey?: { key: string; until: number };
  agentSpokeLast: boolean;
  /** The agent sees the log from this position on, after any hand-off notes. */
  sees: { from: number; note?: string };
  /** The stores of `Call.remember` for the lifetimes `agent` and `turn`. */
  agentMemory: JsonObject;
  turnMemory: JsonObject;
  /** When a briefing runs out of time. */
  deadline?: number;
}

/** The machine's context. Plain JSON. */
export interface CallContext {
  setup: CallSetup;
  facts: JsonObject;
  /** Milliseconds since the call began. */
  now: number;
  /** The leg that is running. */
  leg: Leg;
  /** The caller's leg, while a briefing runs. */
  held: Leg | null;
  legsOpened: number;
  /** Null once the call is over. */
  request: Request | null;
  requestsMade: number;
  /** Who supplied the input that the present step is handling. */
  by?: Source;
  /** An input that waits while an earlier timer fires. */
  deferredInput?: Input;
  handOffs: number;
  recording: boolean;
  /** Keypad entries made while recording was paused, which no model may see. */
  privateDigits: readonly string[];
  /** The store of `Call.remember` for the lifetime `call`. */
  memory: JsonObject;
  /** For loop detection: the steps entered since the call last listened, and the log's length then. */
  unwaited: { steps: number; from: number };
  /** How the caller's leg ended. Silent steps may still run after a transfer. */
  ending: { reason: EndReason; detail?: string } | null;
  log: Log;
}

/** A snapshot of a call. Plain JSON, so a copy resumes anywhere. */
export interface CallState {
  /** The XState state. */
  value: StateValue;
  context: CallContext;
}
