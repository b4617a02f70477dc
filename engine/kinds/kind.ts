import type { Json, JsonObject } from "../../utils/json.ts";
import type { Value, ValueType } from "../../expression-lang/index.ts";
import type { Finding } from "../document/problem.ts";
import type { Attachment, Channel, Direction, LibraryItem, Project, Step } from "../document/project.ts";
import type { Move } from "../call/move.ts";
import type { ExtractionField } from "../call/request.ts";
import type { CallSetup } from "../call/state.ts";
import type { Call } from "./behaviour/call.ts";
import type { Behaviour, Here } from "./behaviour/phase.ts";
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
  /** Hidden on a collapsed card, unless it is linked. */
  collapsible?: boolean;
  /** The exit that takes this outcome while this one is unlinked. */
  fallback?: string;
  /** It is not an outcome itself, and is taken only as the `fallback` of other exits. */
  onlyAsFallback?: boolean;
  /** A step that it leads to without a link, as a destination that is an agent does. */
  leadsTo?: string;
  /** Overrides `leadsTo` on calls that are not live. */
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

/** Steps that are created along with another. Their ids are local; `links` are added to that other step. */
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

/** A keypad entry of `shortest` to `longest` digits, stored in `variable` when the step leaves by `exit`. */
export interface StoredDigits {
  variable: string;
  exit: string;
  shortest: number;
  longest: number;
  /** What Quick preview enters, whatever the length. */
  sample: string;
}

/** What the proof knows about a call on the caller's own leg, before the agent has left. */
export interface Situation {
  channel: Channel;
  mayBeAtHandOffLimit: boolean;
}

/** A kind mounted as a step. Everything that the engine needs to know about a step is a trait here. */
export interface StepMount<C> {
  /** What the caller will experience, in a few short lines. Reads only the step, its references and the settings. */
  summary(config: C, ctx: StepContext): string[];
  /** Its own exits. Those of conditions, tools, silence and going back are added for it. */
  exits?(config: C, ctx: StepContext): Exit[];
  /** It has conditions and *otherwise*, which are evaluated when it finishes with an unlinked outcome. */
  routes?(config: C): boolean;
  /** The agent talks here: the step has conditions, *otherwise*, silence and tools. */
  converses?(config: C): Conversing;
  /** It waits for a person or the outside world, so a loop through it is not endless. */
  waits?(config: C, ctx: StepContext): boolean;
  speaks?(config: C): boolean;
  /** Its only effect is these assignments, in order and atomically. It leaves by its first exit if they all succeed. */
  assigns?(config: C): readonly { variable: string; value: string }[];
  /** It assigns only digits to a variable, and does so exactly when it leaves by that exit. */
  storesDigits?(config: C): StoredDigits | undefined;
  /** By exit id: why that outcome is impossible in this situation. Must be sound: the explorer takes it as proof. */
  ruledOut?(config: C, ctx: StepContext, situation: Situation): Readonly<Record<string, string>>;
  /** It can fail and return the call to the agent although it has no exit for that. */
  failsWithoutExit?: boolean;
  /** It sends the caller elsewhere, which a transfer agent may not do. */
  transfers?: boolean;
  /** It needs a model, so it cannot precede the first agent. Prompted lines and conditions in words imply this. */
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
  /** Only importers create it, so it is hidden from the list of steps. */
  unlisted?: boolean;
}

/** What decides which tools an agent is offered. */
export interface ToolContext extends ProjectContext {
  agent: AgentProfile;
  channel: Channel;
  direction: Direction;
  /** False if the call was pointed directly at the agent (`CallSetup.pointedAt`). */
  throughFlow: boolean;
  /** The step that holds the attachment; the Agent step for an `automatic` tool. */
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
  /** Arguments that skip schema validation, because the behaviour validates them. */
  lenient?: readonly string[];
  /** Arguments worth trying. The first prefills the simulator; the explorer tries all. */
  examples?: readonly JsonObject[];
}

/** A kind mounted as a tool that the model can call. */
export interface ToolMount<C> {
  /** Built-in names, which no custom tool may take. */
  reserves: readonly string[];
  /** Its position among the offered tools: the designer's own, the time, then (by default) other built-ins. */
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
  /** Why it cannot work on this call, in a few words. `Kind.channel` is checked separately. */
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
  /** Keypad keys interrupt the agent's speech while it is switched on. */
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
  /** Validation beyond what its form declares. Paths are relative to the config. */
  check?(config: C, ctx: CheckContext): Finding[];
  /** Variations of `usual` (start time, caller, direction) that may change its outcome. The explorer tries each. */
  trySetups?(config: C, ctx: ProjectContext, usual: CallSetup): Partial<CallSetup>[];
  /** Computes a fact once, as the call starts, such as the caller's contact. `CallSetup.facts` overrides it. */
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
