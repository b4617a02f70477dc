import { setTimeout as sleep } from "node:timers/promises";
import { llm, type JobContext, type voice } from "@livekit/agents";
import { ParticipantKind } from "@livekit/rtc-node";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import type { Party } from "../../engine/call/request.ts";
import type { CallHooks, Phone, Voice } from "../session/contracts.ts";
import type { LiveCall } from "../session/live-call.ts";
import type { CallDetails, Runtime } from "../session/runtime.ts";
import { LegSession, type LegOptions } from "./leg-session.ts";
import { liveKitModel } from "./model.ts";
import { liveKitTelephony, ring, type SipOptions } from "./sip.ts";
import type { Seat, Telephony } from "./telephony.ts";

export interface SessionOptions extends LegOptions, CallDetails, Omit<CallHooks, "voice" | "phone"> {
  /** Lets LiveKit record the caller's session, which it cannot pause. Off unless set. */
  record?: boolean;
  /** Pauses and resumes a recording of your own. */
  setRecording?: Phone["setRecording"];
}

export interface JobOptions extends SessionOptions {
  sip?: SipOptions;
  /** Places an outbound call to this number, in place of waiting for a caller. */
  callTo?: string;
}

export interface LiveKitCall {
  call: LiveCall;
  /** The caller's session. */
  session: voice.AgentSession;
}

/** The gap between DTMF tones, as in LiveKit's own tool. */
const TONE_MILLISECONDS = 300;
const OUTBOUND_RING_SECONDS = 45;

/** Runs one call on sessions of LiveKit Agents, over any telephony. */
export async function runSession(
  telephony: Telephony,
  runtime: Runtime,
  options: SessionOptions,
): Promise<Result<LiveKitCall>> {
  let call: LiveCall | undefined;
  const early: ((call: LiveCall) => void)[] = [];
  const tell = (news: (call: LiveCall) => void): void => (call ? news(call) : void early.push(news));
  const open = (seat: Seat, party: Party): LegSession =>
    new LegSession(seat, options, {
      hear: (text) => tell((it) => it.hear(text, party)),
      speaking: (now) => tell((it) => it.setSpeaking(now, party)),
      key: (digit) => tell((it) => it.press(digit, party)),
      hangUp: () => tell((it) => it.hangUp(party)),
    });
  const caller = open(telephony.caller, "caller");
  const { session } = caller;
  if (!(session.llm instanceof llm.LLM))
    return fail(
      "session.llm must be a text model. A realtime model replies by itself, so the flow could not steer it.",
    );

  let destination: LegSession | undefined;
  const legOf = (party: Party): LegSession => {
    const leg = party === "caller" ? caller : destination;
    if (!leg) throw new Error("The destination is not on the line.");
    return leg;
  };
  const endBriefing = async (): Promise<void> => {
    const leg = destination;
    destination = undefined;
    caller.hold(false);
    await leg?.close();
  };
  const speech: Voice = {
    say: (text, line, signal) => legOf(line.party).speak(text, line, signal),
    stream: (words, line, signal) => legOf(line.party).speak(words, line, signal),
    listen: (speaker) => legOf(speaker.party).tune(speaker),
  };
  const phone: Phone = {
    async dial(target, signal) {
      caller.hold(true);
      const seat = await telephony.dial(target, signal);
      if (typeof seat === "string") return seat;
      signal.throwIfAborted();
      destination = open(seat, "destination");
      await destination.start(false);
      return "answered";
    },
    async bridge() {
      await telephony.bridge();
      await endBriefing();
    },
    async drop() {
      await Promise.all([endBriefing(), telephony.drop()]);
    },
    async sendTones(digits, party, signal) {
      for (const digit of digits) {
        await legOf(party).seat.sendKey(digit);
        await sleep(TONE_MILLISECONDS, undefined, { signal });
      }
    },
    detectVoicemail: (seconds, signal) => caller.detectVoicemail(seconds, signal),
    async setRecording(on, signal) {
      if (options.record && !on) throw new Error("LiveKit's own recording cannot be paused.");
      await options.setRecording?.(on, signal);
    },
    hangUp: () => caller.close().finally(() => telephony.hangUp()),
    leave: () => caller.close(),
  };

  await caller.start(options.record ?? false);
  const started = await runtime.startCall({
    ...options,
    model: options.model ?? liveKitModel(session.llm),
    voice: speech,
    phone,
  });
  if (!started.ok) {
    await caller.close();
    return started;
  }
  call = started.value;
  for (const news of early.splice(0)) news(call);
  return succeed({ call, session });
}

/** Rings the number to call, or else waits for whoever is calling. */
async function meetCaller(
  job: JobContext,
  runtime: Runtime,
  { callTo, sip = {} }: JobOptions,
): Promise<Result<CallDetails & { identity: string }>> {
  if (callTo !== undefined) {
    const number = tidyPhoneNumber(callTo, runtime.project.settings.country);
    if (!number) return fail(`"${callTo}" is not a phone number, so nobody was called.`);
    const target = {
      address: number.number,
      extension: number.extension ?? "",
      ringSeconds: OUTBOUND_RING_SECONDS,
    };
    const outcome = await ring(job, job.room.name ?? "", "caller", target, sip);
    if (outcome !== "answered") return fail(`The call to ${number.number} was not answered: ${outcome}.`);
  }
  const { identity, kind, attributes } = await job.waitForParticipant(
    callTo === undefined ? undefined : "caller",
  );
  return succeed({
    identity,
    channel: kind === ParticipantKind.SIP ? "phone" : "chat",
    direction: callTo === undefined ? "inbound" : "outbound",
    // Trust these attributes only from SIP: a web participant can set its own.
    ...(kind === ParticipantKind.SIP && {
      callerNumber: attributes["sip.phoneNumber"],
      agentNumber: attributes["sip.trunkPhoneNumber"],
    }),
  });
}

/** Takes a job's call. It resolves once the call has begun. If it cannot begin, the room is closed. */
export async function runJob(
  job: JobContext,
  runtime: Runtime,
  options: JobOptions,
): Promise<Result<LiveKitCall>> {
  await job.connect();
  let running: Result<LiveKitCall>;
  try {
    const met = await meetCaller(job, runtime, options);
    running = met.ok
      ? await runSession(liveKitTelephony(job, met.value.identity, options.sip), runtime, {
          ...met.value,
          ...options,
        })
      : met;
  } catch (error) {
    running = fail(`The call could not begin. ${(error as Error).message}`);
  }
  if (!running.ok) {
    await job.deleteRoom();
    return running;
  }
  const { call } = running.value;
  // The process ends with the job, so it must wait for the after-call skills and the log.
  job.addShutdownCallback(async () => {
    call.hangUp();
    await call.ended;
  });
  return running;
}
