import type { EndReason } from "../../engine/call/trace.ts";

/** How a transfer can fail: the exit's label, what the agent is told, and why the call ends if it has nowhere to return. */
export const FAILURES = {
  declined: { label: "Declined", description: "could not take the call", reason: "transfer_declined" },
  busy: { label: "Busy", description: "was busy", reason: "dial_busy" },
  no_answer: { label: "No answer", description: "did not answer", reason: "dial_no_answer" },
  voicemail: { label: "Voicemail", description: "went to voicemail", reason: "voicemail_reached" },
  invalid: {
    label: "Invalid number",
    description: "has no number that can be dialled",
    reason: "invalid_destination",
  },
  error: { label: "Error", description: "could not be reached", reason: "dial_failed" },
} as const satisfies Record<string, { label: string; description: string; reason: EndReason }>;

export type Failure = keyof typeof FAILURES;

export const FAILURE_IDS = Object.keys(FAILURES) as Failure[];
