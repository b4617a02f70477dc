import { CONTINUE_ON_PHONE, type ContinueOnPhonePayload } from "../../nodes/continue-on-phone/service.ts";
import { SEND_TEXT, type SendTextPayload } from "../../nodes/send-text/service.ts";
import type { Connector, Connectors } from "../connector.ts";

/** Implemented by the host. A throw is a failure, and `signal` aborts when the call stops waiting. */
export interface Messaging {
  sendText?(message: SendTextPayload & { to: string }, signal: AbortSignal): Promise<void>;
  /** For the confirmation of a callback. */
  sendEmail?(message: { to: string; subject: string; text: string }, signal: AbortSignal): Promise<void>;
  /** Resolve as soon as the outbound call is being placed. Throw only if nothing was dialled. */
  continueOnPhone?(call: ContinueOnPhonePayload, signal: AbortSignal): Promise<void>;
}

export function messagingConnectors(messaging: Messaging): Connectors {
  const text: Connector = async ({ payload }, _context, signal) => {
    await messaging.sendText?.(payload as SendTextPayload & { to: string }, signal);
    return { outcome: "sent" };
  };
  const call: Connector = async ({ payload }, _context, signal) => {
    await messaging.continueOnPhone?.(payload as ContinueOnPhonePayload, signal);
    return { outcome: "calling" };
  };
  return {
    ...(messaging.sendText && { [SEND_TEXT]: text }),
    ...(messaging.continueOnPhone && { [CONTINUE_ON_PHONE]: call }),
  };
}
