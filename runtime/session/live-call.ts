import { own } from "../../utils/json.ts";
import type { Program } from "../../engine/machine/program.ts";
import type {
  Answer,
  CallAction,
  OutsideRequest,
  Party,
  Request,
  Source,
} from "../../engine/call/request.ts";
import { advance, nextDeadline, traceOf } from "../../engine/run/run.ts";
import type { CallState } from "../../engine/call/state.ts";
import { appendEntry, logLength } from "../../engine/call/trace.ts";
import { answerRequest, type Answerers, type AnswerOptions } from "../answer-request.ts";
import { callLog, type CallLog } from "./call-log.ts";
import type { CallHooks } from "./contracts.ts";
import { PhoneLine } from "./phone-line.ts";
import { savedCall, Saver, type SavedCall } from "./saved-call.ts";
import { isRepeatable } from "../held-back.ts";
import { lineOf, speakerOf, Utterance } from "./speak.ts";
import { Unrecorded } from "./unrecorded.ts";

/** What all the calls of a runtime share. */
export interface Host {
  program: Program;
  revision: string;
  answerers: Answerers;
  keepUnrecorded: boolean;
  onError(error: unknown, callId?: string): void;
}

/** Node fires a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;
/** Given as the reason, since making Node's own error for each abort costs a stack trace. */
const ABANDONED = new DOMException("The call has stopped waiting for this.", "AbortError");
const MAY_HAVE_HAPPENED =
  "The call was interrupted while this was under way, so it may have been done already. It was not sent again.";

/** A call in progress. It feeds the machine, and has its requests answered. */
export class LiveCall {
  readonly id: string;
  /** The log, once the call is over. It never rejects, and for a suspended call it never resolves. */
  readonly ended: Promise<CallLog>;
  readonly #host: Host;
  readonly #hooks: CallHooks;
  readonly #phone: PhoneLine;
  readonly #saver: Saver | undefined;
  readonly #unrecorded: Unrecorded | undefined;
  /** When the call began, on this process's steady clock. */
  readonly #origin: number;
  /** Moves wait their turn, so that a hook may feed the call that called it. */
  readonly #moves: (() => void)[] = [];
  readonly #report = (error: unknown): void => this.#host.onError(error, this.id);
  #resolve!: (log: CallLog) => void;
  #state: CallState;
  #stopped = false;
  #shown = 0;
  #serving: { id: number; controller?: AbortController; utterance?: Utterance } | undefined;
  #timer: { due: number; handle: ReturnType<typeof setTimeout> } | undefined;
  #speaking: readonly Party[] = [];

  /** Use `startCall` or `resumeCall`. */
  constructor(host: Host, hooks: CallHooks, state: CallState, resumed: boolean) {
    const { setup, now, request } = state.context;
    this.id = setup.callId ?? "";
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
    this.#host = host;
    this.#hooks = hooks;
    this.#state = state;
    this.#origin = performance.now() - Math.max(now, Date.now() - Date.parse(setup.startedAt));
    this.#phone = new PhoneLine(hooks.phone ?? {}, state.context, this.#report);
    this.#saver =
      hooks.onSave && new Saver((it) => hooks.onSave?.(savedCall(host.revision, it)), this.#report);
    this.#unrecorded = hooks.onEntry && !host.keepUnrecorded ? new Unrecorded() : undefined;
    if (resumed) {
      for (const entry of traceOf(state)) this.#unrecorded?.pass(entry);
      this.#shown = logLength(state.context.log);
      if (request?.type === "outside" && !isRepeatable(host.program.ctx, request)) {
        const at = Math.min(this.#clock(), (request.deadline ?? Infinity) - 1);
        const answer = { error: MAY_HAVE_HAPPENED };
        this.#state = advance(host.program, state, {
          type: "answer",
          request: request.id,
          answer,
          at,
          by: "live",
        });
      }
    }
    // Whoever started the call holds it before any hook runs.
    setImmediate(() => this.#feed({ type: "time" }));
  }

  /** What the call is waiting for, or null once it is over. */
  get waitingFor(): Request | null {
    return this.#state.context.request;
  }

  /** A finished turn of speech, or a chat message. */
  hear(text: string, party: Party = "caller"): void {
    this.#speaking = this.#speaking.filter((other) => other !== party);
    if (text.trim() !== "") this.#feed({ type: "say", party, text });
  }

  press(digits: string, party: Party = "caller"): void {
    this.#feed({ type: "keys", party, digits });
  }

  /** Someone has begun or stopped talking. A long sentence is then not taken for silence. */
  setSpeaking(speaking: boolean, party: Party = "caller"): void {
    if (speaking === this.#speaking.includes(party)) return;
    this.#speaking = speaking
      ? [...this.#speaking, party]
      : this.#speaking.filter((other) => other !== party);
    this.#feed({ type: "time", speaking: party });
  }

  /** Someone has hung up, or closed the chat. */
  hangUp(party: Party = "caller"): void {
    this.#feed({ type: "hangup", party });
  }

  save(): SavedCall {
    return savedCall(this.#host.revision, this.#state);
  }

  /** Stops running the call here, without ending it, so that it can be resumed elsewhere. */
  async suspend(): Promise<SavedCall> {
    this.#stop();
    await this.#saver?.stored;
    return this.save();
  }

  #clock(): number {
    return Math.round(performance.now() - this.#origin);
  }

  #stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer?.handle);
    this.#serving?.controller?.abort(ABANDONED);
  }

  #feed(action: CallAction, by: Source = "live", notBefore = 0): void {
    if (this.#moves.push(() => this.#move(action, by, notBefore)) > 1) return;
    for (const move of this.#moves) if (!this.#stopped) move();
    this.#moves.length = 0;
  }

  #move(action: CallAction, by: Source, notBefore: number): void {
    const { program } = this.#host;
    const at = Math.max(notBefore, this.#clock());
    const give = (input: CallAction, time: number): void => {
      const { request } = this.#state.context;
      const given = this.#serving?.id === request?.id ? this.#serving?.utterance?.given : undefined;
      const written =
        request?.type === "speech" && request.prompt !== undefined ? (given ?? "").trim() : undefined;
      this.#state = advance(program, this.#state, { at: time, by, written, ...input });
    };
    try {
      // One timer at a time, since each may begin another line.
      for (let due; (due = nextDeadline(program, this.#state) ?? Infinity) <= at;) {
        const party = this.waitingFor?.party;
        if (party && this.#speaking.includes(party)) give({ type: "time", speaking: party }, due - 1);
        give({ type: "time" }, due);
      }
      give(action, at);
    } catch (error) {
      this.#report(error);
      this.#breakOff();
    }
    this.#follow();
  }

  /** A fault of our own ends one call, and not the process with all its calls. */
  #breakOff(): void {
    const { context } = this.#state;
    const ending = context.ending ?? {
      reason: "step_failed" as const,
      detail: "Callboard ran into a fault.",
    };
    const log = appendEntry(context.log, { type: "ended", ...ending, at: context.now, leg: 0, step: null });
    this.#state = { ...this.#state, context: { ...context, request: null, ending, log } };
  }

  #follow(): void {
    const state = this.#state;
    const { request } = state.context;
    this.#showEntries();
    if (this.#stopped) return;
    const isNew = request?.id !== this.#serving?.id;
    if (isNew) this.#serving?.controller?.abort(ABANDONED);
    this.#phone.follow(state.context);
    this.#saver?.save(state);
    if (!request) return void this.#finish().catch(this.#report);
    this.#setTimer(nextDeadline(this.#host.program, state) ?? Infinity);
    if (isNew) this.#serve(request, state).catch(this.#report);
  }

  #showEntries(): void {
    if (!this.#hooks.onEntry) return;
    const entries = traceOf(this.#state, this.#shown);
    this.#shown += entries.length;
    for (const entry of entries) {
      const shown = this.#unrecorded ? this.#unrecorded.pass(entry) : entry;
      try {
        if (shown) this.#hooks.onEntry(shown);
      } catch (error) {
        this.#report(error);
      }
    }
  }

  #setTimer(due: number): void {
    if (due === this.#timer?.due) return;
    clearTimeout(this.#timer?.handle);
    const wait = Math.max(0, due - this.#clock());
    const fire = (): void => {
      this.#timer = undefined;
      this.#feed({ type: "time" }, "live", wait > LONGEST_TIMER ? 0 : due);
    };
    this.#timer = { due, handle: setTimeout(fire, Math.min(wait, LONGEST_TIMER)) };
  }

  #options(): AnswerOptions {
    const { answerers } = this.#host;
    const { model = answerers.model, connectors } = this.#hooks;
    if (model === answerers.model && !connectors) return answerers;
    return {
      ...answerers,
      model,
      ...(connectors && { connectors: { ...answerers.connectors, ...connectors } }),
    };
  }

  async #serve(request: Request, state: CallState): Promise<void> {
    const { program } = this.#host;
    const { voice } = this.#hooks;
    const { id } = request;
    if (request.type === "listen") {
      this.#serving = { id };
      await voice.listen?.(speakerOf(program, state.context));
      return;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const askModel = async (onText?: (piece: string) => void): Promise<Answer> =>
      (await answerRequest(program, state, { signal, onText, ...this.#options() }))?.answer ?? {
        error: "No model is connected.",
      };
    let answer: Answer | undefined = {};
    if (request.type === "speech") {
      const utterance = new Utterance(voice, lineOf(program, state.context, request), signal, this.#report);
      this.#serving = { id, controller, utterance };
      if (request.prompt === undefined) await utterance.say(request.text);
      else answer = await utterance.write(askModel);
    } else {
      this.#serving = { id, controller };
      answer = await (request.type === "outside" ? this.#askOutside(request, state, signal) : askModel());
    }
    if (signal.aborted || !answer) return;
    this.#serving = { id, utterance: this.#serving.utterance };
    if (answer.error !== undefined && request.type !== "outside") this.#report(new Error(answer.error));
    this.#feed({ type: "answer", request: id, answer }, request.type === "outside" ? "live" : "model");
  }

  /** Undefined leaves it to the machine's own timer, which knows what running out of time means here. */
  async #askOutside(
    request: Request & OutsideRequest,
    state: CallState,
    signal: AbortSignal,
  ): Promise<Answer | undefined> {
    const { program, answerers } = this.#host;
    const { service, outcomes } = request;
    const connector =
      own(this.#hooks.connectors ?? {}, service) ??
      this.#phone.connector(request) ??
      own(answerers.connectors ?? {}, service);
    if (!connector) return { error: `Nothing is connected that can do ${service}.` };
    if (this.#saver && !isRepeatable(program.ctx, request) && !(await this.#saver.stored))
      return { error: "It was not sent, because the call could not be saved first." };
    const options = { ...this.#options(), connectors: { [service]: connector }, signal };
    const answer = (await answerRequest(program, state, options))?.answer;
    return answer?.outcome === "timeout" && !outcomes.some(({ id }) => id === "timeout") ? undefined : answer;
  }

  async #finish(): Promise<void> {
    this.#stop();
    const log = await callLog(this.#host, this.#state, this.#options());
    await Promise.all([this.#saver?.stored, this.#phone.settled]);
    try {
      await this.#hooks.onLog?.(log);
    } finally {
      this.#resolve(log);
    }
  }
}
