import type { Value, ValueType } from "../../expression-lang/index.ts";
import type { Finding } from "../document/problem.ts";
import type { Json, JsonObject } from "../../utils/json.ts";
import type { Attachment, Channel, Direction, LibraryItem, Project, Step } from "../document/project.ts";
import type { Move } from "../call/move.ts";
import type { Call } from "./behaviour/call.ts";
import type { Behaviour, Here } from "./behaviour/phase.ts";
import type { ExtractionField } from "../call/request.ts";
import type { CallSetup } from "../call/state.ts";
import type { Catalog } from "./catalog.ts";
import type { ConfigOf, Form } from "./field.ts";
import type { Operation } from "./operation.ts";
import type { Service } from "./service.ts";

/** SVG elements on a 24 by 24 grid, as the `lucide` package exports them. */
export type Icon = readonly (readonly [
  tag: string,
  attributes: Record<string, string | number | undefined>,
])[];
export type Colour =
  | "green"
  | "indigo"
  | "blue"
  | "teal"
  | "amber"
  | "orange"
  | "pink"
  | "violet"
  | "red"
  | "slate";

/** One labelled way out of a step. */
export interface Exit {
  id: string;
  label: string;
  type: "outcome" | "words" | "rule" | "otherwise" | "silence" | "briefing" | "tool" | "back";
  /** Leaving it unlinked is normal, and this says what happens then ("Returns to the agent"). */
  unlinked?: string;
  /** While it is unlinked, it returns the call to the agent. */
  isFailure?: boolean;
  /** Shown on the card only when linked or asked for. */
  folded?: boolean;
  /** The exit that takes this outcome while this one is unlinked. */
  fallback?: string;
  /** It is no outcome itself, and is taken only as the `fallback` of others. */
  onlyAsFallback?: boolean;
  /** A step that it leads to without a link, as a destination that is an agent does. */
  leadsTo?: string;
  /** Where it leads instead, except on a live call. */
  testLeadsTo?: string;
  /** Why the step's settings mean that it is never taken. */
  never?: string;
  /** While it is unlinked, the step's conditions decide where its outcome goes. */
  routed?: boolean;
  /** The agent has left the call by the time it is taken. */
  afterLeaving?: boolean;
}

export interface AgentProfile {
  /** The id of its step. */
  id: string;
  name: string;
  prompt: string;
  voice: string;
  /** The first is the one that the call starts in. */
  languages: readonly { language: string; voice: string }[];
  anyLanguage: boolean;
  /** A realtime model keeps its voice when the language changes. */
  realtime: boolean;
  channels: readonly Channel[];
  published: boolean;
  isTransferAgent: boolean;
  /** Whether the caller's speech cuts the agent short. */
  interruptible: boolean;
  timezone: string;
}

export interface ProjectContext {
  project: Project;
  catalog: Catalog;
}

export interface StepContext extends ProjectContext {
  step: Step;
}

/** Steps that come with another, already linked. Their ids are local; `links` leave the step that brings them. */
export interface Companions {
  steps: Step[];
  links: Record<string, string>;
}

/** When a conversation moves on: by its conditions, or by its `next` exit after any reply or at once. */
export type Leaving = "conditions" | "reply" | "immediately";

export interface Conversing {
  instruction: string;
  leaves: Leaving;
  /** Variables that the model fills after each reply. */
  collects?: readonly ExtractionField[];
}

export interface KeptDigits {
  variable: string;
  exit: string;
  shortest: number;
  longest: number;
  /** What Quick preview enters, whatever the length. */
  sample: string;
}

/** How things may stand on the caller's own leg, with the agent still on it. */
export interface Situation {
  channel: Channel;
  mayBeAtHandOffLimit: boolean;
}

/** How a kind stands on the canvas. Anything that the engine needs to know about a step is a trait here. */
export interface StepMount<C> {
  /** What the caller will experience, for the card. A few short lines. */
  summary(config: C, ctx: StepContext): string[];
  /** Its own exits. Those of conditions, tools, silence and going back are added for it. */
  exits?(config: C, ctx: StepContext): Exit[];
  /** It has conditions and *otherwise*, looked at when it finishes with an outcome that has no link. */
  routes?(config: C): boolean;
  /** The agent talks here: the step has conditions, *otherwise*, silence and tools. */
  converses?(config: C): Conversing;
  /** It waits for a person or the outside world, so a loop through it is not endless. */
  waits?(config: C, ctx: StepContext): boolean;
  speaks?(config: C): boolean;
  /** All that it does is work these out in order. It leaves by its first exit with all set, or else with none. */
  assigns?(config: C): readonly { variable: string; value: string }[];
  /** It sets a variable to nothing but digits, and does so just when it leaves by that exit. */
  keepsDigits?(config: C): KeptDigits | undefined;
  /** By exit: why its outcome cannot come about in this situation. The explorer takes this as proof. */
  ruledOut?(config: C, ctx: StepContext, situation: Situation): Readonly<Record<string, string>>;
  /** It can fail and return the call to the agent although it has no exit for that. */
  failsWithoutExit?: boolean;
  /** It sends the caller elsewhere, which a transfer agent may not do. */
  transfers?: boolean;
  /** It needs a model, so it cannot come before the first agent. Prompted lines and worded conditions imply it. */
  needsAgent?(config: C): boolean;
  /** It begins its flow; or it ends the call, a briefing, or the subflow that it is in. */
  boundary?(config: C): "start" | "hang-up" | "briefing-end" | "return" | undefined;
  agent?(config: C, ctx: StepContext): AgentProfile;
  /** The id of the subflow that it runs. Its behaviour then needs a `returned` phase. */
  subflow?(config: C): string;
  /** The editor adds these when the step is made or changed, unless their exits are linked already. */
  companions?(config: C): Companions | undefined;
  /** Further entries in the list of steps, each a ready-made setting of this kind. */
  presets?: readonly { label: string; description: string; config: JsonObject }[];
  /** Only an import makes it, so the list of steps leaves it out. */
  unlisted?: boolean;
}

/** What decides which tools an agent is offered. */
export interface ToolContext extends ProjectContext {
  agent: AgentProfile;
  channel: Channel;
  direction: Direction;
  /** False on a call that was pointed straight at the agent. */
  throughFlow: boolean;
  /** The step that holds the attachment; the agent's own for a tool that comes by itself. */
  step: Step;
  /** Every tool that is switched on here, for tools that depend on one another. */
  attachments: readonly Attachment[];
  /** What `atCallStart` found, by kind. */
  facts: JsonObject;
}

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema of an object. Arguments are checked against it before the behaviour runs. */
  parameters: JsonObject;
  /** Arguments that the behaviour judges itself. */
  lenient?: readonly string[];
  /** Arguments worth trying. The first prefills the simulator; the explorer tries all. */
  examples?: readonly JsonObject[];
}

/** How a kind is offered to a model. */
export interface ToolMount<C> {
  /** Built-in names, which no custom tool may take. */
  reserves: readonly string[];
  /** The order of the list: the designer's own tools, the time, then (by default) other built-ins. */
  rank?: "own" | "time";
  /** The name in the list of tools, where it differs from the kind's. */
  label?: string;
  /** An agent may hold it more than once, as with tools from the library. */
  repeatable?: boolean;
  /** Further entries in the list of tools, each a ready-made setting of this kind. */
  presets?(
    ctx: ProjectContext,
  ): { label: string; like: Pick<Kind, "label" | "description" | "icon" | "colour">; config: JsonObject }[];
  /** Why the editor must not switch it on yet. One that is on already stays on. */
  notReady?(config: C, ctx: ProjectContext): string | undefined;
  /** It is offered without being switched on. */
  automatic?(ctx: ToolContext): boolean;
  /** Why it cannot work on this call, in a few words. The channel is checked for it. */
  unavailable?(config: C, ctx: ToolContext): string | undefined;
  offer(config: C, ctx: ToolContext): ToolSpec[];
  /** Text added to the agent's prompt while it is offered. */
  prompt?(config: C, ctx: ToolContext): string | undefined;
  /** Exit rows on the card that holds it. Their ids must be unique on that card. */
  exits?(config: C, ctx: StepContext): Exit[];
  /** Calling it can finish the call, so a step that offers it is no dead end. */
  endsCall?: boolean;
  /** It ends a briefing, and is all that a transfer agent with no steps is offered. */
  endsBriefing?: boolean;
  /** Keypresses cut the agent's speech short while it is switched on. */
  keysInterrupt?(config: C): boolean;
}

interface Described<F extends Form> {
  /** Stored in files, so it never changes. */
  kind: string;
  label: string;
  /** One sentence for a designer. */
  description: string;
  icon: Icon;
  colour: Colour;
  group: string;
  form: F;
}

export interface CheckContext extends StepContext {
  /** Present when the kind is mounted as a tool of `step`. */
  attachment?: Attachment;
}

/** A step, a built-in tool, or one operation mounted both ways. */
export interface Kind<F extends Form = Form, C = ConfigOf<F>> extends Described<F> {
  /** The only channel that it works on. Elsewhere a tool is not offered, and a step runs `wrongChannel`. */
  channel?(config: C, ctx: ProjectContext): Channel | undefined;
  step?: StepMount<C>;
  tool?: ToolMount<C>;
  behaviour: Behaviour<C>;
  /** The services that its `outside` requests name. */
  services?: readonly Service[];
  /** What the step does on the other channel. By default it leaves by its first outcome. */
  wrongChannel?(call: Call, here: Here<C>): Move;
  /** Variables that it sets, beyond those in its variable fields. */
  sets?(
    config: C,
    ctx: ProjectContext,
  ): readonly { name: string; type: ValueType | "any"; values?: readonly Value[] }[];
  /** Rules that its form cannot state. A path is relative to the config. */
  check?(config: C, ctx: CheckContext): Finding[];
  /** Start times, callers or directions, other than `usual`'s, with which it may go another way. The explorer tries each. */
  trySetups?(config: C, ctx: ProjectContext, usual: CallSetup): Partial<CallSetup>[];
  /** Something fixed when a call starts, such as the caller's contact. `CallSetup.facts` overrides it. */
  atCallStart?(project: Project, setup: CallSetup): Json | undefined;
}

export interface LibraryContext extends ProjectContext {
  item: LibraryItem;
}

/** Something in the project's library, such as an API tool or a calendar. */
export interface LibraryKind<F extends Form = Form, C = ConfigOf<F>> extends Described<F> {
  summary(config: C, ctx: LibraryContext): string;
  /** Names that its templates may use beside the project's variables, such as a tool's arguments. */
  locals?(config: C): readonly string[];
  check?(config: C, ctx: LibraryContext): Finding[];
  /** Present if an agent can be given it as a tool, and a step can use it. */
  operation?: Operation<C>;
}

export function defineKind<F extends Form>(kind: Kind<F>): Kind<F> {
  return kind;
}

export function defineLibraryKind<F extends Form>(kind: LibraryKind<F>): LibraryKind<F> {
  return kind;
}
