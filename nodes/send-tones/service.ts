export const SEND_TONES = "send_tones";

/** Play these keypad keys as DTMF tones, after the delay, on the leg that asks. */
export type SendTonesPayload = {
  /** Only 0 to 9, `*` and `#`. */
  digits: string;
  delaySeconds: number;
};

export const SEND_TONES_OUTCOMES = [
  { id: "sent", label: "The tones are sent" },
  { id: "failed", label: "They cannot be sent" },
] as const;
