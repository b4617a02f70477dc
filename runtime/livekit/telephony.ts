import type { Room } from "@livekit/rtc-node";
import type { DialOutcome, DialPayload } from "../../nodes/transfer/service.ts";

/** One participant's connection. */
export interface Seat {
  /** The room that carries their audio. With no room, the session is text only. */
  room?: Room;
  identity?: string;
  watch(events: { key(digit: string): void; hangUp(): void }): void;
  sendKey(digit: string): Promise<void>;
}

/** All that a call needs of rooms and SIP. `liveKitTelephony` is the real one. */
export interface Telephony {
  caller: Seat;
  /** Rings a destination. For a warm or agentic transfer the caller holds, and the result is the destination's seat in a private room. */
  dial(destination: DialPayload, signal: AbortSignal): Promise<Seat | DialOutcome>;
  bridge(): Promise<void>;
  /** Hangs up on the destination, whether ringing, answered or gone, and ends the hold. */
  drop(): Promise<void>;
  hangUp(): Promise<void>;
}
