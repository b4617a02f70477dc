import { randomUUID } from "node:crypto";
import { voice, type JobContext } from "@livekit/agents";
import { Room, RoomEvent } from "@livekit/rtc-node";
import { AccessToken, RoomServiceClient, SipCallError, SipClient } from "livekit-server-sdk";
import { isE164 } from "../../engine/checks/address.ts";
import type { DialOutcome, DialPayload } from "../../nodes/transfer/service.ts";
import type { Seat, Telephony } from "./telephony.ts";

export interface SipOptions {
  /** The id of the outbound trunk. By default, `LIVEKIT_SIP_OUTBOUND_TRUNK`. */
  trunk?: string;
  /** The number to call from. By default, the trunk's. */
  fromNumber?: string;
  /** Trunks by host, for destinations that are SIP addresses: a trunk decides which host is called. */
  trunksByHost?: Readonly<Record<string, string>>;
}

/** A keypad key's index here is its RFC 4733 event code. */
const KEYPAD = "0123456789*#ABCD";

/** Dial outcomes by SIP status code (RFC 3261). Any other status is an error. */
const OUTCOMES: Readonly<Record<number, DialOutcome>> = {
  404: "invalid",
  408: "no_answer",
  410: "invalid",
  480: "no_answer",
  484: "invalid",
  486: "busy",
  487: "no_answer",
  600: "busy",
  603: "declined",
  604: "invalid",
};

function seatIn(room: Room, identity: string): Seat {
  return {
    room,
    identity,
    watch({ key, hangUp }) {
      room.on(RoomEvent.DtmfReceived, (_code, digit, from) => from?.identity === identity && key(digit));
      room.on(RoomEvent.ParticipantDisconnected, (gone) => gone.identity === identity && hangUp());
      room.on(RoomEvent.Disconnected, hangUp);
    },
    async sendKey(digit) {
      if (!room.localParticipant) throw new Error("The agent is not in the room.");
      await room.localParticipant.publishDtmf(KEYPAD.indexOf(digit), digit);
    },
  };
}

/** LiveKit dials a number or a SIP user through a trunk, and refuses a whole SIP address. */
function routeTo(address: string, options: SipOptions): { trunk: string; user: string } {
  if (isE164(address)) {
    const trunk = options.trunk ?? process.env.LIVEKIT_SIP_OUTBOUND_TRUNK;
    if (!trunk) throw new Error("No outbound trunk is set. Set LIVEKIT_SIP_OUTBOUND_TRUNK.");
    return { trunk, user: address };
  }
  const [, user = "", host = ""] = /^sips?:([^@]+)@([^;?]+)/i.exec(address) ?? [];
  const trunk = Object.entries(options.trunksByHost ?? {}).find(
    ([known]) => known.toLowerCase() === host.toLowerCase(),
  )?.[1];
  if (!trunk) throw new Error(`No trunk is set for ${host || address}. Add it to sip.trunksByHost.`);
  return { trunk, user };
}

/** Dials someone into a room. */
export async function ring(
  { info }: JobContext,
  room: string,
  identity: string,
  { address, extension, ringSeconds }: Pick<DialPayload, "address" | "extension" | "ringSeconds">,
  options: SipOptions,
): Promise<DialOutcome> {
  const { trunk, user } = routeTo(address, options);
  try {
    await new SipClient(info.url, info.apiKey, info.apiSecret).createSipParticipant(trunk, user, room, {
      participantIdentity: identity,
      fromNumber: options.fromNumber,
      // Each w pauses for half a second, for the far end to be ready for tones.
      dtmf: extension ? `ww${extension}` : undefined,
      ringingTimeout: Math.ceil(ringSeconds),
      waitUntilAnswered: true,
    });
    return "answered";
  } catch (error) {
    const outcome = error instanceof SipCallError ? OUTCOMES[error.sipStatusCode ?? 0] : undefined;
    if (outcome) return outcome;
    throw error;
  }
}

/** The destination's leg. `aside` is the private room of a warm or agentic transfer. */
interface SecondLeg {
  identity: string;
  aside?: { name: string; room: Room; music: voice.BackgroundAudioPlayer };
}

/** A cold transfer dials into the caller's room. Others dial into a private room, and bridging moves the destination across. */
export function liveKitTelephony(job: JobContext, caller: string, options: SipOptions = {}): Telephony {
  const { url, apiKey, apiSecret } = job.info;
  const rooms = new RoomServiceClient(url, apiKey, apiSecret);
  const main = job.room.name ?? "";
  let second: SecondLeg | undefined;

  const hangUp = (): Promise<void> => job.deleteRoom(main);

  /** Best effort: the room or the participant may be gone already. */
  async function end({ identity, aside }: SecondLeg): Promise<void> {
    await Promise.allSettled(
      aside
        ? [aside.music.close(), aside.room.disconnect(), rooms.deleteRoom(aside.name)]
        : [rooms.removeParticipant(main, identity)],
    );
  }

  async function stepAside({ name, room, music }: NonNullable<SecondLeg["aside"]>): Promise<void> {
    await music.start({ room: job.room });
    music.play({ source: voice.BuiltinAudioClip.HOLD_MUSIC, volume: 0.8 }, true);
    const token = new AccessToken(apiKey, apiSecret, { identity: job.agent?.identity ?? "agent" });
    token.kind = "agent";
    token.addGrant({
      roomJoin: true,
      room: name,
      canPublish: true,
      canSubscribe: true,
      canUpdateOwnMetadata: true,
    });
    await room.connect(url, await token.toJwt());
  }

  return {
    caller: seatIn(job.room, caller),
    async dial(destination, signal) {
      const identity = `destination-${randomUUID()}`;
      const aside =
        destination.mode === "cold"
          ? undefined
          : { name: `${main}-${identity}`, room: new Room(), music: new voice.BackgroundAudioPlayer() };
      const leg = (second = { identity, aside });
      try {
        if (aside) await stepAside(aside);
        signal.throwIfAborted();
        const outcome = await ring(job, aside?.name ?? main, identity, destination, options);
        return outcome === "answered" && aside ? seatIn(aside.room, identity) : outcome;
      } finally {
        // Dialling cannot be cancelled, so it may have finished after `drop`.
        if (signal.aborted) await end(leg);
      }
    },
    async bridge() {
      const leg = second;
      if (!leg) throw new Error("The destination is no longer on the line.");
      if (leg.aside) {
        await rooms.moveParticipant(leg.aside.name, leg.identity, main);
        await end(leg);
        leg.aside = undefined;
      }
      // A SIP participant stays connected when the other leaves, so end the call for both.
      job.room.on(RoomEvent.ParticipantDisconnected, ({ identity }) => {
        if (identity === caller || identity === leg.identity) void hangUp();
      });
    },
    async drop() {
      const leg = second;
      second = undefined;
      if (leg) await end(leg);
    },
    hangUp,
  };
}
