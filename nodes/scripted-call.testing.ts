import type { Variables } from "../expression-lang/index.ts";
import { createProject, type ProjectDraft } from "../engine/document/project.ts";
import type { Answer, CallAction, Input, Request } from "../engine/call/request.ts";
import type { CallSetup, CallState } from "../engine/call/state.ts";
import type { Entry } from "../engine/call/trace.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { checkProject } from "../engine/checks/check-project.ts";
import { compile, type Program } from "../engine/machine/program.ts";
import { modelView, type ModelView } from "../engine/run/model-view.ts";
import { answering, settle, timed } from "../engine/run/offline.ts";
import { advance, startCall, traceOf } from "../engine/run/run.ts";
import { catalog } from "./index.ts";

export type StepDraft = NonNullable<ProjectDraft["flows"][number]["steps"]>[number];

/** A step that is named after its id. */
export function step(
  id: string,
  kind: string,
  config: object = {},
  links: Record<string, string> = {},
  more: object = {},
): StepDraft {
  return { id, kind, name: id, config, links, ...more };
}

export const fixed = (text: string): object => ({ mode: "fixed", text });
export const words = (id: string, text = id): object => ({ id, type: "words", text });
export const rule = (id: string, text: string): object => ({ id, type: "rule", text });

/** The step "count", which adds one to `tries`. */
export function countTry(next: string): StepDraft {
  return step(
    "count",
    "update-state",
    { updates: [{ variable: "tries", value: "tries + 1" }] },
    { done: next },
  );
}

/** A project whose Start leads to the first of `steps`. `more.flows` are its subflows. */
export function contextOf(steps: StepDraft[], more: Partial<ProjectDraft> = {}): ProjectContext {
  const start = step("start", "start", {}, steps[0] ? { next: steps[0].id } : {});
  const main = { id: "main", name: "Main", steps: steps[0]?.kind === "start" ? steps : [start, ...steps] };
  return { catalog, project: createProject({ name: "Test", ...more, flows: [main, ...(more.flows ?? [])] }) };
}

/** Each problem as `code@step`. */
export function problemsOf(ctx: ProjectContext): string[] {
  return checkProject(ctx).map(({ code, step: id }) => (id === null ? code : `${code}@${id}`));
}

export const SETUP: CallSetup = {
  channel: "phone",
  direction: "inbound",
  startedAt: "2026-03-03T15:00:00Z",
  mode: "simulation",
};

/** Plays a call as a reviewer would. The state goes through JSON after every input, so every test also proves resuming. */
export class ScriptedCall {
  readonly program: Program;
  readonly inputs: Input[] = [];
  state: CallState;
  /** If false, no automatic inputs are given, so speech stays pending until the test answers it. */
  settles: boolean;

  constructor(ctx: ProjectContext, setup: Partial<CallSetup> = {}, settles = true) {
    this.program = compile(ctx);
    this.settles = settles;
    this.state = startCall(this.program, { ...SETUP, ...setup });
    this.#settle();
  }

  #settle(): this {
    if (this.settles) {
      const { state, inputs } = settle(this.program, this.state);
      this.state = state;
      this.inputs.push(...inputs);
    }
    this.state = JSON.parse(JSON.stringify(this.state)) as CallState;
    return this;
  }

  input(input: Input): this {
    this.inputs.push(input);
    this.state = advance(this.program, this.state, input);
    return this.#settle();
  }

  give(action: CallAction): this {
    return this.input(timed(this.program, this.state, action, "reviewer"));
  }

  answer(answer: Answer = {}): this {
    return this.give(answering(this.state, answer));
  }

  say(text = "Hello", party = this.request?.party ?? "caller"): this {
    return this.give({ type: "say", party, text });
  }

  press(digits: string): this {
    return this.give({ type: "keys", party: this.request?.party ?? "caller", digits });
  }

  hangUp(party: Request["party"] = "caller"): this {
    return this.give({ type: "hangup", party });
  }

  /** Lets the next timer fire. */
  wait(): this {
    return this.give({ type: "time" });
  }

  /** Someone speaks, and the model picks this exit. */
  choose(choice: string): this {
    return (this.request?.type === "listen" ? this.say() : this).answer({ choice });
  }

  /** Someone speaks, and the model calls this tool. */
  useTool(tool: string, args: Answer["arguments"] = {}): this {
    return (this.request?.type === "listen" ? this.say() : this).answer({ tool, arguments: args });
  }

  outcome(outcome: string): this {
    return this.answer({ outcome });
  }

  get request(): Request | null {
    return this.state.context.request;
  }

  get step(): string | null {
    return this.state.context.leg.step;
  }

  get variables(): Variables {
    return this.state.context.leg.variables;
  }

  get trace(): Entry[] {
    return traceOf(this.state);
  }

  get view(): ModelView {
    return modelView(this.program, this.state);
  }

  entries<T extends Entry["type"]>(type: T): Extract<Entry, { type: T }>[] {
    return this.trace.filter((entry): entry is Extract<Entry, { type: T }> => entry.type === type);
  }

  get path(): (string | null)[] {
    return this.entries("step").map((entry) => entry.step);
  }

  get spoken(): string[] {
    return this.entries("said").flatMap(({ who, text }) => (who === "agent" ? [text] : []));
  }

  /** Each leg's ending as `leg:reason`, in order. */
  get endings(): string[] {
    return this.entries("ended").map(({ leg, reason }) => `${leg}:${reason}`);
  }

  get notes(): string[] {
    return this.entries("note").map(({ code }) => code);
  }

  /** What the last tool told the model. */
  get result(): string | undefined {
    return this.entries("result").at(-1)?.message;
  }
}
