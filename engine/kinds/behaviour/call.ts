import { own, type Json } from "../../../utils/json.ts";
import {
  cast,
  type Evaluation,
  explain,
  hasPlaceholder,
  renderTemplate,
  toText,
  type Value,
  type ValueType,
  type Variables,
} from "../../../expression-lang/index.ts";
import type { Project } from "../../document/project.ts";
import {
  placeholderFor,
  extractedValue,
  type Answer,
  type Source,
  type SpeechRequest,
  type ExtractionField,
} from "../../call/request.ts";
import type { CallContext, CallSetup, Leg } from "../../call/state.ts";
import { appendEntry, type Event } from "../../call/trace.ts";
import type { Line } from "../field.ts";
import type { AgentProfile, ProjectContext } from "../kind.ts";
import { readFact } from "./facts.ts";
import type { CallPlan } from "./plan.ts";
import type { WatchEvent } from "./watch.ts";

/** The scope of `Call.remember`: the whole call, until the next hand-off, or until the person next speaks. */
export type Lifetime = "call" | "agent" | "turn";

/** The API that phases use. It mutates a shallow copy of the context, so earlier states never change. */
export class Call {
  readonly plan: CallPlan;
  readonly context: CallContext;

  constructor(plan: CallPlan, context: CallContext) {
    this.plan = plan;
    this.context = { ...context, leg: { ...context.leg } };
  }

  /** Who supplied the input that this step is handling. */
  get by(): Source | undefined {
    return this.context.by;
  }

  get projectContext(): ProjectContext {
    return this.plan.ctx;
  }

  get project(): Project {
    return this.plan.ctx.project;
  }

  get setup(): CallSetup {
    return this.context.setup;
  }

  get leg(): Leg {
    return this.context.leg;
  }

  get agent(): AgentProfile | undefined {
    return this.leg.agent === null ? undefined : this.plan.agent(this.leg.agent);
  }

  /** The call's clock, in milliseconds since 1970. */
  get instant(): number {
    return Date.parse(this.setup.startedAt) + this.context.now;
  }

  get timezone(): string {
    return this.agent?.timezone ?? this.project.settings.timezone;
  }

  /** The caller has been put through, so only silent steps can still run. */
  get agentHasLeft(): boolean {
    return this.context.ending !== null;
  }

  log(event: Event, leg: Leg = this.leg, step: string | null = leg.step): void {
    const { context } = this;
    const entry = { ...event, at: context.now, leg: leg.id, step };
    context.log = appendEntry(context.log, context.recording ? entry : { ...entry, unrecorded: true });
  }

  /** Sends an event to the plan's watcher, if there is one. */
  notify(event: WatchEvent): void {
    this.plan.watcher?.(event, this);
  }

  /** Adds a note to the trace. With `forModel`, the model sees it too. */
  note(code: string, text: string, more: { variable?: string; forModel?: boolean } = {}): void {
    this.log({ type: "note", code, text, ...more });
  }

  /** The leg's variables, with each unset one of `names` that is bound to a call fact resolved. */
  #readable(names: readonly string[]): Variables {
    let { variables } = this.leg;
    for (const name of names) {
      const declared = this.plan.variables.get(name)?.declared;
      if (!declared?.fact || (own(variables, name) ?? null) !== null) continue;
      const fact = readFact(this.plan, this.context, declared.fact, declared.timezone ?? this.timezone);
      variables = { ...variables, [name]: declared.type === "text" && fact !== null ? toText(fact) : fact };
    }
    return variables;
  }

  variable(name: string): Value {
    return own(this.#readable([name]), name) ?? null;
  }

  /** A variable's static type, or undefined if it is `any`. */
  typeOf(name: string): ValueType | undefined {
    const type = this.plan.variables.get(name)?.type;
    return type === "any" ? undefined : type;
  }

  setVariable(name: string, value: Value, by?: Source): void {
    this.notify({ type: "set", name, value });
    this.log({ type: "variable", name, value, previous: own(this.leg.variables, name) ?? null, by });
    this.leg.variables = { ...this.leg.variables, [name]: value };
  }

  /** Sets a variable when the call leaves this step, before the next one runs. */
  setOnLeaving(name: string, value: Value): void {
    this.leg.deferred = { ...this.leg.deferred, [name]: value };
  }

  /** Stores the answer's value for each field. A missing or invalid value leaves its variable unchanged. */
  fill(fields: readonly ExtractionField[], answer: Answer): void {
    if (answer.error !== undefined) this.note("model-failed", `Nothing was filled in: ${answer.error}`);
    for (const { name, type, choices } of fields) {
      const given = extractedValue(answer, name) ?? null;
      if (given === null) continue;
      const typed = cast(given, type);
      const listed = !choices?.length || (typed.ok && choices.includes(toText(typed.value)));
      const stored = typed.ok && listed ? cast(typed.value, this.typeOf(name) ?? type) : undefined;
      if (stored?.ok) this.setVariable(name, stored.value, this.by);
      else
        this.note("bad-value", `${JSON.stringify(given)} does not fit ${name}, which stays as it was.`, {
          variable: name,
        });
    }
  }

  /** Renders a template; `locals` shadow variables. An unset variable renders as empty text and logs a note. */
  render(template: string, locals?: Variables): string {
    if (!hasPlaceholder(template)) return template;
    const variables = this.#readable(this.plan.factNames.filter((name) => template.includes(name)));
    const { text, unset } = renderTemplate(template, locals ? { ...variables, ...locals } : variables);
    for (const variable of new Set(unset)) {
      this.note("unset-variable", `${variable} has no value, so it was left empty.`, { variable });
    }
    return text;
  }

  /** Evaluates a formula. On the status `ask`, wait for `askModel` and evaluate again with its `answer`. */
  evaluate(
    source: string,
    options: { expected?: ValueType; answer?: Value; locals?: Variables; unwatched?: boolean } = {},
  ): Evaluation {
    const { evaluate, reads } = this.plan.formula(source, options.expected);
    const variables = this.#readable(reads);
    const { locals } = options;
    const given = locals
      ? { ...Object.fromEntries(reads.map((name) => [name, own(variables, name) ?? null])), ...locals }
      : variables;
    const result = evaluate(given, options.answer);
    if (!options.unwatched) this.notify({ type: "formula", source, result, answer: options.answer });
    return result;
  }

  /** A rule with each variable's value beside it. */
  explain(source: string): string {
    return explain(source, this.#readable(this.plan.formula(source, "boolean").reads));
  }

  /** The request that says a line, unless there is nothing to say or nobody to say it. */
  speech(line: Line | string): SpeechRequest | undefined {
    const { mode, text: template } = typeof line === "string" ? { mode: "fixed", text: line } : line;
    if (template.trim() === "") return undefined;
    if (this.agentHasLeft) {
      this.note("agent-left", "Nothing was said, because the agent has left the call.");
      return undefined;
    }
    const text = this.render(template);
    if (mode === "fixed") return text.trim() === "" ? undefined : { type: "speech", text };
    if (!this.agent && this.leg.id === 0) {
      this.note("no-agent", "Nothing was said, because no agent has the call yet.");
      return undefined;
    }
    return { type: "speech", prompt: text, text: placeholderFor(text) };
  }

  /** Queues a line of speech. The move that the phase returns runs once the queue is empty. */
  say(line: Line | string, options: Pick<SpeechRequest, "keysInterrupt" | "voiceInterrupts"> = {}): void {
    const speech = this.speech(line);
    if (speech) this.leg.speech = [...this.leg.speech, { ...speech, ...options }];
  }

  recall(lifetime: Lifetime, key: string): Json | undefined {
    const { context, leg } = this;
    return own(
      lifetime === "call" ? context.memory : lifetime === "agent" ? leg.agentMemory : leg.turnMemory,
      key,
    );
  }

  remember(lifetime: Lifetime, key: string, value: Json): void {
    const { context, leg } = this;
    if (lifetime === "call") context.memory = { ...context.memory, [key]: value };
    else if (lifetime === "agent") leg.agentMemory = { ...leg.agentMemory, [key]: value };
    else leg.turnMemory = { ...leg.turnMemory, [key]: value };
  }

  setRecording(on: boolean): void {
    if (on === this.context.recording) return;
    // The note is always marked as recorded, so that the trace shows both ends of the pause.
    this.context.recording = true;
    this.note("recording", on ? "Recording resumed." : "Recording paused.");
    this.context.recording = on;
    // Keypad keys buffered before the change must not become part of an entry after it.
    this.leg.earlyKeys = "";
  }

  /** Redacts a keypad entry from everything that a model is sent for the rest of the call. */
  keepPrivate(digits: string): void {
    this.context.privateDigits = [...new Set([...this.context.privateDigits, digits])];
  }

  /** Changes the transcription and reply language, and the voice where the agent has one for it. */
  switchLanguage(language: string): void {
    const { agent, leg } = this;
    if (!agent || language === leg.language) return;
    leg.language = language;
    if (!agent.realtime)
      leg.voice = agent.languages.find((entry) => entry.language === language)?.voice || agent.voice;
    this.note(
      "language",
      `The call continues in ${language}${leg.voice ? `, in the voice ${leg.voice}` : ""}.`,
    );
  }
}
