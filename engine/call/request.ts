import type { Json, JsonObject } from "../../utils/json.ts";
import { excerpt } from "../../utils/text.ts";
import type { Value, ValueType, Variables } from "../../expression-lang/index.ts";

export type Party = "caller" | "destination";

/** A value to be extracted by the model, a tool or a reviewer. */
export interface ExtractionField {
  name: string;
  type: ValueType;
  description: string;
  choices?: readonly string[];
}

/** Say this, and answer when it has been said. With `prompt`, the model writes the words: answer with `text`. */
export interface SpeechRequest {
  type: "speech";
  /** The fixed words, or a labelled placeholder for what the model would write. */
  text: string;
  prompt?: string;
  /** The model may answer with a `tool` instead of words. */
  mayUseTools?: boolean;
  /** Overrides whether keypad keys, or the other person's voice, interrupt it. */
  keysInterrupt?: boolean;
  voiceInterrupts?: boolean;
}

/** Waiting for the person on this leg. A `say` or `keys` input ends it, or its deadline does. */
export interface ListenRequest {
  type: "listen";
  /** If set, only keypad keys end the wait. `examples` are entries worth trying; Quick preview uses the first. */
  keypad?: {
    entered: string;
    minDigits: number;
    maxDigits: number;
    finishKey: string;
    examples: readonly string[];
  };
}

export interface Choice {
  /** An exit's id, or `anywhere:` and the id of a from-anywhere step. */
  id: string;
  label: string;
  words: string;
}

/** The model picks one of these (`choice`), calls an offered tool (`tool`, `arguments`), or neither. */
export interface ChoiceRequest {
  type: "choice";
  choices: readonly Choice[];
  mayUseTools: boolean;
  /** What picking nothing leads to. */
  none: string;
}

/** The model finds `values` in the conversation, leaving out what it cannot find. */
export interface ExtractRequest {
  type: "extract";
  wanted: readonly ExtractionField[];
  /** Set when it answers this expression's `llm:`, as the one value named `answer`. */
  expression?: string;
}

/** The model writes `text` that nobody hears, such as a hand-off note. */
export interface WriteRequest {
  type: "write";
  prompt: string;
  placeholder: string;
}

export interface OutsideOutcome {
  id: string;
  label: string;
  /** The sample `data` that is used offline. */
  data?: Json;
}

/** The phone network, a tool or a store must act. Answer with an `outcome`, and any `data` or `values`. */
export interface OutsideRequest {
  type: "outside";
  /** Picks the live connector: `dial`, `http`, `contacts.update`. */
  service: string;
  /** For the reviewer: "How does Billing answer?" */
  question: string;
  /** What a connector needs. Secrets appear only as references. */
  payload: JsonObject;
  /** The first is the usual one, which Quick preview gives. */
  outcomes: readonly OutsideOutcome[];
  /** Variables that the answer fills, which a reviewer may give as `values`. */
  wanted?: readonly ExtractionField[];
  /** The first outcome was computed from the project's sample data, so an offline call takes it without asking. */
  automatic?: boolean;
}

export type Question =
  | SpeechRequest
  | ListenRequest
  | ChoiceRequest
  | ExtractRequest
  | WriteRequest
  | OutsideRequest;

/** What the call is waiting for. */
export type Request = Question & {
  id: number;
  /** The step that asks. */
  step: string;
  /** Who is on the leg that asks. */
  party: Party;
  /** When the wait runs out, in milliseconds since the call began. */
  deadline?: number;
};

export interface Answer {
  text?: string;
  /** The language that a reply was in. */
  language?: string;
  choice?: string;
  tool?: string;
  arguments?: Json;
  values?: Variables;
  outcome?: string;
  data?: Json;
  /** The model or the connector failed, in plain words. */
  error?: string;
}

/** Who supplied an input. `default` is a placeholder or sample that nobody chose. */
export type Source = "reviewer" | "model" | "default" | "test" | "explorer" | "live";

export type CallAction =
  | { type: "answer"; request: number; answer: Answer }
  | { type: "say"; party: Party; text: string }
  | { type: "keys"; party: Party; digits: string }
  | { type: "hangup"; party: Party }
  /**
   * Advances the clock. Every input first fires the timers due by its time. A party who is `speaking` is not timed
   * out as silent.
   */
  | { type: "time"; speaking?: Party };

/**
 * `at` is in milliseconds since the call began. `written` is the model's partial line, in case this input interrupts
 * it.
 */
export type Input = CallAction & { at: number; by?: Source; written?: string };

export function extractedValue(answer: Answer, name: string): Value | undefined {
  return answer.values && Object.hasOwn(answer.values, name) ? answer.values[name] : undefined;
}

/** The placeholder for text that a model would write from this instruction. */
export function placeholderFor(instruction: string): string {
  return `[${excerpt(instruction)}]`;
}
