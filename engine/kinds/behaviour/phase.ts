import type { Json, JsonObject } from "../../../utils/json.ts";
import type { Step } from "../../document/project.ts";
import type { Move } from "../../call/move.ts";
import type { Answer } from "../../call/request.ts";
import type { EndReason } from "../../call/trace.ts";
import type { StepContext } from "../kind.ts";
import type { Call } from "./call.ts";

export interface Reply extends Answer {
  timedOut?: boolean;
  /** The keypad keys that ended a `listen`. */
  digits?: string;
  /** The tool that just finished asked for silence. */
  quiet?: boolean;
}

/** The arguments of a phase's `enter` and `answered`. */
export interface Here<C> {
  config: C;
  /** The step, or the step that holds the attachment. */
  step: Step;
  /** Present when the model called it as a tool. */
  tool?: { name: string; arguments: JsonObject };
  /** The answer to the phase's `wait`. */
  answer: Reply;
  /** The `data` of the move that led here. */
  data: Json | undefined;
  /** In a step's first phase only: the `arrival` of the move that left the previous step. */
  arrival?: JsonObject;
}

/** A child state of a step. It reads no clock, and keeps state only through `call` and a move's `data`. */
export interface Phase<C> {
  enter(call: Call, here: Here<C>): Move;
  /** Runs when its wait, tool or briefing is over. */
  answered?(call: Call, here: Here<C>): Move;
  /** The phases that it can move to. Each is a transition, and a move to any other is an error. */
  next?: readonly string[];
  /** The reasons with which it may end its leg. */
  ends?: readonly EndReason[];
  /** If false, the phase is omitted from the step's statechart, because its settings make it unreachable. */
  when?(config: C, ctx: StepContext): boolean;
  /** It listens to the caller, so a later failure can return to its step. */
  listens?: boolean;
  /** It opens a second leg, whose states nest inside it. */
  briefs?: boolean;
}

/** An operation's phases by name. It starts in the first. */
export type Behaviour<C> = Readonly<Record<string, Phase<C>>>;

export function firstPhase(behaviour: Behaviour<object>): string {
  return Object.keys(behaviour)[0] as string;
}
