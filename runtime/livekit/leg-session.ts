import { ReadableStream as WebStream } from "node:stream/web";
import { setTimeout as sleep } from "node:timers/promises";
import { llm, voice, type stt, type tts } from "@livekit/agents";
import type { Line, Speaker } from "../session/contracts.ts";
import type { Seat } from "./telephony.ts";

/** Each defaults to the session's. A string names a model of LiveKit's hosted inference. */
export interface SpeechModels {
  stt?: stt.STT | string;
  tts?: tts.TTS | string;
}

export interface LegOptions {
  /** For each session: the caller's, and a destination's. */
  session: voice.AgentSessionOptions;
  /** Called when the agent, its voice or its language changes. */
  speech?(speaker: Speaker): SpeechModels;
}

export interface LegEvents {
  hear(text: string): void;
  speaking(now: boolean): void;
  key(digit: string): void;
  hangUp(): void;
}

/** How long to wait for the transcript after a barge-in. */
const TRANSCRIPT_MILLISECONDS = 2000;

/** Passes every turn, spoken or typed, to the machine, and never replies by itself. */
class FlowAgent extends voice.Agent {
  readonly #hear: (text: string) => void;
  #enter!: () => void;
  #lastHeard: string | undefined;
  readonly entered = new Promise<void>((resolve) => (this.#enter = resolve));

  constructor(id: string, models: SpeechModels, hear: (text: string) => void) {
    super({ id, instructions: "", ...models });
    this.#hear = hear;
  }

  override async onEnter(): Promise<void> {
    this.#enter();
  }

  override async llmNode({ items }: llm.ChatContext): Promise<WebStream<string>> {
    const turn = items.findLast((item) => item.type === "message" && item.role === "user");
    if (turn?.type === "message" && turn.id !== this.#lastHeard) {
      this.#lastHeard = turn.id;
      this.#hear(turn.textContent ?? "");
    }
    // An empty stream, because with null LiveKit would wait for this reply for ever.
    return new WebStream({ start: (controller) => controller.close() });
  }
}

/** One leg of a call as an `AgentSession`. */
export class LegSession {
  readonly session: voice.AgentSession;
  readonly seat: Seat;
  readonly #options: LegOptions;
  readonly #events: LegEvents;
  #tunedTo = "";
  #tuned = Promise.resolve();
  #closed = false;

  constructor(seat: Seat, options: LegOptions, events: LegEvents) {
    this.seat = seat;
    this.#options = options;
    // Ignore events once we have closed the leg: its own closing is not a hang-up.
    const whileOpen =
      <T extends unknown[]>(tell: (...told: T) => void) =>
      (...told: T): void => {
        if (!this.#closed) tell(...told);
      };
    const { hear, speaking, key, hangUp } = events;
    this.#events = {
      hear: whileOpen(hear),
      speaking: whileOpen(speaking),
      key: whileOpen(key),
      hangUp: whileOpen(hangUp),
    };
    this.session = new voice.AgentSession({
      ...options.session,
      // Preemptive generation would send an unfinished turn to the machine.
      turnHandling: { ...options.session.turnHandling, preemptiveGeneration: { enabled: false } },
    });
    this.session.on(voice.AgentSessionEventTypes.UserStateChanged, ({ newState }) =>
      this.#events.speaking(newState === "speaking"),
    );
    this.session.on(voice.AgentSessionEventTypes.Close, this.#events.hangUp);
    seat.watch(this.#events);
  }

  start(record: boolean): Promise<void> {
    return this.session.start({
      agent: new FlowAgent("start", {}, this.#events.hear),
      room: this.seat.room,
      record,
      inputOptions: {
        participantIdentity: this.seat.identity,
        // LiveKit's default callback interrupts the agent first, which is the machine's decision.
        textInputCallback: (session, { text }) => void session.generateReply({ userInput: text }),
      },
    });
  }

  /** Hands the session off to the speaker's agent, or updates the present agent's TTS and STT. */
  tune(speaker: Speaker): Promise<void> {
    const wanted = JSON.stringify([speaker.agent?.id, speaker.voice, speaker.language]);
    if (wanted === this.#tunedTo) return this.#tuned;
    this.#tunedTo = wanted;
    const changed = this.#tuned.then(async () => {
      const { party, agent, voice: name, language } = speaker;
      const models = this.#options.speech?.({ party, agent, voice: name, language }) ?? {};
      const { currentAgent } = this.session;
      const id = agent?.id ?? "start";
      if (id === currentAgent.id)
        return currentAgent.updateOptions({
          stt: models.stt ?? this.session.stt,
          tts: models.tts ?? this.session.tts,
        });
      const next = new FlowAgent(id, models, this.#events.hear);
      this.session.updateAgent(next);
      await next.entered;
    });
    this.#tuned = changed.catch(() => undefined);
    return changed;
  }

  async speak(words: string | ReadableStream<string>, line: Line, signal: AbortSignal): Promise<void> {
    await this.tune(line);
    if (signal.aborted) return;
    const speech = this.session.say(words as string | WebStream<string>, {
      allowInterruptions: line.interruptible,
    });
    signal.addEventListener("abort", () => void speech.interrupt(true));
    await speech.waitForPlayout();
    if (!speech.interrupted) return;
    // LiveKit interrupts on voice activity. The machine learns of it only from the transcript, which aborts the signal.
    do await sleep(TRANSCRIPT_MILLISECONDS, undefined, { signal });
    while (this.session.userState === "speaking");
  }

  /** Mutes the leg's audio input while it is on hold. */
  hold(on: boolean): void {
    const { input } = this.session;
    if (input.audio && !this.#closed) input.setAudioEnabled(!on);
    if (on) this.#events.speaking(false);
  }

  async detectVoicemail(seconds: number, signal: AbortSignal): Promise<"person" | "voicemail" | "unsure"> {
    // Both models are given, because they default to LiveKit's hosted ones.
    const detector = new voice.AMD(this.session, {
      llm: this.session.llm instanceof llm.LLM ? this.session.llm : null,
      stt: null,
      participantIdentity: this.seat.identity,
      detectionTimeoutMs: seconds * 1000,
    });
    signal.addEventListener("abort", () => void detector.aclose());
    try {
      const { category } = await detector.execute();
      if (category === voice.AMDCategory.HUMAN) return "person";
      return category === voice.AMDCategory.MACHINE_VM ? "voicemail" : "unsure";
    } finally {
      await detector.aclose();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.session.close();
  }
}
