import type { Program } from "../../engine/machine/program.ts";
import type { Answer, SpeechRequest } from "../../engine/call/request.ts";
import type { CallContext } from "../../engine/call/state.ts";
import type { Line, Speaker, Voice } from "./contracts.ts";

export function speakerOf({ plan }: Program, { leg, held }: CallContext): Speaker {
  // The private message of a warm transfer is spoken by the caller's agent.
  const agent = plan.agent(leg.agent ?? held?.agent ?? "");
  const { party, voice, language } = leg;
  return { party, agent: agent ? { id: agent.id, name: agent.name } : null, voice, language };
}

export function lineOf(program: Program, context: CallContext, request: SpeechRequest): Line {
  const interruptible = request.voiceInterrupts ?? program.plan.agent(context.leg.agent ?? "")?.interruptible;
  return { interruptible: interruptible ?? false, ...speakerOf(program, context) };
}

/** One line that is being spoken. */
export class Utterance {
  readonly #voice: Voice;
  readonly #line: Line;
  readonly #signal: AbortSignal;
  readonly #report: (error: unknown) => void;
  /** The text passed to the voice so far. */
  given = "";

  constructor(voice: Voice, line: Line, signal: AbortSignal, report: (error: unknown) => void) {
    this.#voice = voice;
    this.#line = line;
    this.#signal = signal;
    this.#report = report;
  }

  /** A voice that fails does not stop the call. */
  async #play(start: () => unknown): Promise<void> {
    try {
      await start();
    } catch (error) {
      if (!this.#signal.aborted) this.#report(error);
    }
  }

  async say(text: string): Promise<void> {
    if (this.#signal.aborted) return;
    this.given = text;
    await this.#play(() => this.#voice.say(text, this.#line, this.#signal));
  }

  /** Generates the line with the model and speaks it, streaming if the voice supports that. */
  async write(ask: (onText?: (piece: string) => void) => Promise<Answer>): Promise<Answer> {
    let words: ReadableStreamDefaultController<string> | undefined;
    let played: Promise<void> | undefined;
    const onText = (piece: string): void => {
      if (this.#signal.aborted || (!played && piece.trim() === "")) return;
      played ??= this.#play(() => {
        const stream = new ReadableStream<string>({
          start: (controller) => void (words = controller),
          cancel: () => (words = undefined),
        });
        return this.#voice.stream?.(stream, this.#line, this.#signal);
      });
      this.given += piece;
      words?.enqueue(piece);
    };
    const answer = await ask(this.#voice.stream && onText);
    if (!played) {
      if (answer.text) await this.say(answer.text);
      return answer;
    }
    words?.close();
    words = undefined;
    await played;
    // What was heard belongs in the transcript, even if the model then failed or called a tool.
    return { text: this.given.trim(), tool: answer.tool, arguments: answer.arguments };
  }
}
