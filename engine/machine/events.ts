import type { Json, JsonObject } from "../../utils/json.ts";
import type { Move } from "../call/move.ts";
import type { Input } from "../call/request.ts";
import type { CallSetup } from "../call/state.ts";
import type { EndReason } from "../call/trace.ts";

type MoveFields<Do> = Omit<Extract<Move, { do: Do }>, "do">;

/** A step has come to one of its exits. It carries a `failure` if it failed. */
export interface ExitEvent {
  type: "exit";
  exit: string;
  why?: string;
  arrival?: JsonObject;
  failure?: EndReason;
  message?: string;
}

export type DecideEvent = { type: "decide" } & MoveFields<"decide">;

/** Raised by the machine's own actions. Each says what has happened, and the statechart picks the target. */
export type RaisedEvent =
  | { type: "start"; step: string }
  | { type: `phase.${string}`; data?: Json }
  | ExitEvent
  | { type: "toolExit"; holder: string; exit: string; arrival?: JsonObject }
  | DecideEvent
  | ({ type: "choose" } & MoveFields<"choose">)
  | { type: "callSubflow" }
  | { type: "return" }
  /** The interruption by the from-anywhere step `by` is over. */
  | { type: "goBack"; by: string; exit: string | null; why?: string }
  | { type: "returnToAgent" }
  | { type: "endBriefing"; reason: EndReason }
  | { type: "endCall" };

/** From outside come `begin`, and then inputs. */
export type CallEvent = { type: "begin"; setup: CallSetup } | Input | RaisedEvent;

/** What an action leaves to do: a move, an event to raise, or nothing while the call waits. */
export type Progress = Move | CallEvent | undefined;
