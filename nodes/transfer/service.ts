import type { Failure } from "./outcomes.ts";

export const DIAL = "dial";

/** Ring a destination while the caller stays on the line. */
export type DialPayload = {
  name: string;
  /** E.164, or a SIP address. */
  address: string;
  /** Keypad keys to press once it answers. May be empty. */
  extension: string;
  mode: "cold" | "warm" | "agentic";
  ringSeconds: number;
};

export type DialOutcome = "answered" | Failure;

/** Join the caller to the destination that answered. */
export const BRIDGE = "bridge";
