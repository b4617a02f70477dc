import type { Variables } from "../../expression-lang/index.ts";

export const CONTINUE_ON_PHONE = "continue_on_phone";

/** Start an outbound call that carries on a chat. Answer as soon as it is being placed. */
export type ContinueOnPhonePayload = {
  /** E.164, already checked against the project's allowed countries. */
  to: string;
  /** E.164. With null, the number assigned to the agent. */
  from: string | null;
  /** The id of the Agent step that the call is pointed at. */
  agent: string;
  /** With null, the latest published one. */
  version: number | null;
  variables: Variables;
  transcript: string;
};

/** `failed` means that nothing was dialled, so the agent may try again. */
export const CONTINUE_ON_PHONE_OUTCOMES = [
  { id: "calling", label: "The call is placed" },
  { id: "failed", label: "It cannot be placed" },
] as const;
