import type { Party } from "../../engine/call/request.ts";
import type { Entry } from "../../engine/call/trace.ts";
import type { ContinueOnPhonePayload } from "../../nodes/continue-on-phone/service.ts";
import type { SendTextPayload } from "../../nodes/send-text/service.ts";
import type { DialOutcome, DialPayload } from "../../nodes/transfer/service.ts";
import type { Connectors } from "../connector.ts";
import type { Model } from "../model/model.ts";
import type { CallLog } from "./call-log.ts";
import type { SavedCall } from "./saved-call.ts";

// What a host plugs in. Every `signal` fires when the call has stopped waiting, a throw is a failure, and a promise is waited for.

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
  /** Whether the listener's voice cuts it short. */
  interruptible: boolean;
}

/** Speaks on a call, or shows messages in a chat. Resolve when the line has been heard. */
export interface Voice {
  say(text: string, line: Line, signal: AbortSignal): unknown;
  /** If present, it gets a model's line while that is being written. */
  stream?(words: ReadableStream<string>, line: Line, signal: AbortSignal): Promise<void>;
  /** The call now waits for this party, whose words should be transcribed in this language. */
  listen?(speaker: Speaker): unknown;
}

/** One call's phone network. Whatever is missing is a plain error in the call. */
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

export interface Messaging {
  sendText?(message: SendTextPayload & { to: string }, signal: AbortSignal): Promise<void>;
  /** For the confirmation of a callback. */
  sendEmail?(message: { to: string; subject: string; text: string }, signal: AbortSignal): Promise<void>;
  /** Resolve as soon as the outbound call is being placed. Throw only if nothing was dialled. */
  continueOnPhone?(call: ContinueOnPhonePayload, signal: AbortSignal): Promise<void>;
}

/** What is plugged into one call. */
export interface CallHooks {
  voice: Voice;
  phone?: Phone;
  /** Replaces the runtime's. */
  model?: Model;
  /** By service name. These come before all others. */
  connectors?: Connectors;
  /** Each entry of the trace as it happens, less what the call log leaves out. */
  onEntry?(entry: Entry): void;
  /** Stores the call after it moves. A request that changes something is sent only once this has succeeded. */
  onSave?(saved: SavedCall): unknown;
  /** Gets the log, after the after-call skills and before `ended` resolves. */
  onLog?(log: CallLog): unknown;
}
