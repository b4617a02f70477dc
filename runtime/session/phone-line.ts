import { setTimeout as sleep } from "node:timers/promises";
import type { Request } from "../../engine/call/request.ts";
import type { CallContext } from "../../engine/call/state.ts";
import { SET_RECORDING, type SetRecordingPayload } from "../../nodes/recording/service.ts";
import { SEND_TONES, type SendTonesPayload } from "../../nodes/send-tones/service.ts";
import { BRIDGE, DIAL, type DialPayload } from "../../nodes/transfer/service.ts";
import { DETECT_VOICEMAIL, type DetectVoicemailPayload } from "../../nodes/voicemail/service.ts";
import type { Connector } from "../connector.ts";
import type { Phone } from "./contracts.ts";

function asksFor(request: Request | null, service: string): boolean {
  return request?.type === "outside" && request.service === service;
}

/** Keeps the phone network's legs in sync with the machine's. */
export class PhoneLine {
  readonly #phone: Phone;
  readonly #report: (error: unknown) => void;
  /** The request that dialled the destination, while that leg may be up and has not been bridged. */
  #dialled: number | undefined;
  #ended = false;
  /** Serialises hang-ups, which must finish before the next dial. */
  settled: Promise<unknown> = Promise.resolve();

  constructor(phone: Phone, { request, held }: CallContext, report: (error: unknown) => void) {
    this.#phone = phone;
    this.#report = report;
    // A call can be resumed in the middle of a transfer.
    if (held || asksFor(request, DIAL) || asksFor(request, BRIDGE)) this.#dialled = request?.id;
  }

  connector(request: Request & { service: string }): Connector | undefined {
    const phone = this.#phone;
    const when = (offered: unknown, connector: Connector): Connector | undefined =>
      offered ? connector : undefined;
    switch (request.service) {
      case DIAL:
        return when(phone.dial, async ({ payload }, _context, signal) => {
          await this.settled;
          signal.throwIfAborted();
          this.#dialled = request.id;
          return { outcome: await phone.dial?.(payload as DialPayload, signal) };
        });
      case BRIDGE:
        return when(phone.bridge, async (_request, _context, signal) => {
          await phone.bridge?.(signal);
          if (!signal.aborted) this.#dialled = undefined;
          return { outcome: "joined" };
        });
      case SEND_TONES:
        return when(phone.sendTones, async ({ payload }, _context, signal) => {
          const { digits, delaySeconds } = payload as SendTonesPayload;
          await sleep(delaySeconds * 1000, undefined, { signal });
          await phone.sendTones?.(digits, request.party, signal);
          return { outcome: "sent" };
        });
      case DETECT_VOICEMAIL:
        return when(phone.detectVoicemail, async ({ payload }, _context, signal) => ({
          outcome: await phone.detectVoicemail?.((payload as DetectVoicemailPayload).listenSeconds, signal),
        }));
      case SET_RECORDING:
        return when(phone.setRecording, async ({ payload }, _context, signal) => {
          await phone.setRecording?.((payload as SetRecordingPayload).recording, signal);
          return { outcome: "done" };
        });
      default:
        return undefined;
    }
  }

  /** Ends the legs that the call no longer has. */
  follow({ request, held, ending }: CallContext): void {
    const phone = this.#phone;
    const transferring = held || request?.id === this.#dialled || asksFor(request, BRIDGE);
    if (this.#dialled !== undefined && (ending || !transferring)) {
      this.#dialled = undefined;
      this.#next(() => phone.drop?.());
    }
    if (this.#ended || (request && !ending)) return;
    this.#ended = true;
    this.#next(() => (ending?.reason === "call_transfer" ? phone.leave?.() : phone.hangUp?.()));
  }

  #next(work: () => unknown): void {
    this.settled = this.settled.then(work).catch(this.#report);
  }
}
