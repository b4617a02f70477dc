import type { Party } from "../../engine/call/request.ts";
import type { Entry } from "../../engine/call/trace.ts";
import type { DialOutcome, DialPayload } from "../../nodes/transfer/service.ts";
import type { Connectors } from "../connector.ts";
import type { Model } from "../model/model.ts";
import type { CallLog } from "./call-log.ts";
import type { SavedCall } from "./saved-call.ts";

// The interfaces that a host implements. Every `signal` aborts when the call stops waiting. A throw is a failure, and a returned promise is awaited.

/** Who is talking to whom. */
export interface Speaker {
  /** Who hears it. The destination is on a second leg, while the caller holds. */
  party: Party;
  /** Null before the first Agent step. */
  agent: { id: string; name: string } | null;
  /** As the designer wrote them. Empty means your default. */
  voice: string;
  language: string;
}

export interface Line extends Speaker {
  /** Whether the listener can barge in. */
  interruptible: boolean;
}

/** Speaks on a call, or shows messages in a chat. Resolve when the line has been heard. */
export interface Voice {
  say(text: string, line: Line, signal: AbortSignal): unknown;
  /** If present, receives a model's line as it streams. */
  stream?(words: ReadableStream<string>, line: Line, signal: AbortSignal): Promise<void>;
  /** The call now waits for this party, whose words should be transcribed in this language. */
  listen?(speaker: Speaker): unknown;
}

/** One call's phone network. A missing method gives an error outcome in the call. */
export interface Phone {
  dial?(destination: DialPayload, signal: AbortSignal): Promise<DialOutcome>;
  /** Joins the caller to the destination that answered. */
  bridge?(signal: AbortSignal): Promise<void>;
  /** Follows every `dial` that is not bridged: end that leg if it is still up, and take the caller off hold. */
  drop?(): Promise<void>;
  sendTones?(digits: string, party: Party, signal: AbortSignal): Promise<void>;
  /** For `voicemail`, resolve once the greeting is over. */
  detectVoicemail?(seconds: number, signal: AbortSignal): Promise<"person" | "voicemail" | "unsure">;
  /** Resolve only once it has taken effect. */
  setRecording?(on: boolean, signal: AbortSignal): Promise<void>;
  /** Ends the call for everyone who is still on it. */
  hangUp?(): unknown;
  /** After a transfer: takes the agent off the call, and leaves the two people talking. */
  leave?(): unknown;
}

/** The host's implementations for one call. */
export interface CallHooks {
  voice: Voice;
  phone?: Phone;
  /** Replaces the runtime's. */
  model?: Model;
  /** By service name. These override all other connectors. */
  connectors?: Connectors;
  /** Each entry of the trace as it happens, less what the call log leaves out. */
  onEntry?(entry: Entry): void;
  /** Stores the call after each state change. A request with side effects is sent only once this has succeeded. */
  onSave?(saved: SavedCall): unknown;
  /** Gets the log, after the after-call skills and before `ended` resolves. */
  onLog?(log: CallLog): unknown;
}
