import * as z from "zod";
import type { JsonObject } from "../../utils/json.ts";
import { commentSchema, testCallSchema } from "./review-parts.ts";

// Zod would otherwise generate code, which the editor's content security policy forbids.
z.config({ jitless: true });

export const FORMAT_VERSION = 1;
export const MAIN_FLOW = "main";

// These check shape alone, so that a broken draft always saves and reopens. Limits belong to the checker.
const id = z
  .string()
  .min(1)
  .refine((text) => text !== "__proto__", "This id is reserved");
const text = z.string().default("");
const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const jsonObject = z.record(z.string(), z.unknown()) as unknown as z.ZodType<JsonObject>;
/** Source data that an importer stores for the round trip, keyed by vendor. Only `formats/` reads it. */
const origin = jsonObject.optional();

const test = {
  /** `words` are judged by the model; a `rule` is an expression. */
  type: z.enum(["words", "rule"]),
  text,
};

/** A condition is an exit of its step, with the same id. */
const conditionSchema = z.looseObject({ id, ...test, label: z.string().optional(), origin });

/** A tool that is switched on for an agent or for one step. */
const attachmentSchema = z.looseObject({
  id,
  kind: z.string(),
  config: jsonObject.default({}),
  /** Switching a tool off keeps its settings. */
  off: z.boolean().optional(),
  /** Replaces the default description. */
  description: z.string().optional(),
  /** Appended to the description. */
  whenToUse: z.string().optional(),
  sayWhileRunning: z.string().optional(),
  origin,
});

const anywhereSchema = z.looseObject({
  ...test,
  /** How many steps the call must enter before this one can interrupt again. */
  coolDown: z.number().optional(),
  /** Exits of this step that return to the interrupted one. */
  goBack: z.array(conditionSchema).optional(),
  /** Return to the interrupted step when the links from here run out. */
  goBackWhenDone: z.boolean().optional(),
});

const silenceSchema = z.looseObject({
  remindAfterSeconds: z.number().optional(),
  reminders: z.number().optional(),
  /** The wait after the last reminder. The same as `remindAfterSeconds` unless set. */
  giveUpAfterSeconds: z.number().optional(),
});

const stepSchema = z.looseObject({
  /** Permanent, and unique in the whole project. */
  id,
  kind: z.string(),
  name: text,
  /** The values of the kind's form. A missing one has the form's initial value. */
  config: jsonObject.default({}),
  conditions: z.array(conditionSchema).optional(),
  tools: z.array(attachmentSchema).optional(),
  anywhere: anywhereSchema.optional(),
  /** Overrides the project's silence rule. */
  silence: silenceSchema.optional(),
  /** Exit id to the id of a step in the same flow. */
  links: z.record(z.string(), z.string()).default({}),
  origin,
});

const flowSchema = z.looseObject({ id, name: text, steps: z.array(stepSchema).default([]), origin });

export const CALL_FACTS = [
  "caller_number",
  "agent_number",
  "direction",
  "channel",
  "call_id",
  "date_time",
  "hour",
  "next_two_weeks",
  "step_name",
  "previous_step_name",
  "duration_ms",
] as const;

const variableSchema = z.looseObject({
  name: z.string(),
  type: z.enum(["text", "number", "boolean", "any"]).default("text"),
  description: z.string().optional(),
  initial: value.optional(),
  /** Whoever starts the call may supply it. */
  input: z.boolean().optional(),
  /** Binds it to a call fact, which it reads whenever it has no value of its own. */
  fact: z.enum(CALL_FACTS).optional(),
  /** The zone of a time fact, if not the agent's. */
  timezone: z.string().optional(),
  origin,
});

export const CARRY_OVERS = ["nothing", "summary", "everything"] as const;

const destinationSchema = z.looseObject({
  id,
  name: text,
  whenToUse: text,
  /** `variable` and `model` come from imports alone, and dial only the project's allowed numbers. */
  type: z.enum(["phone", "sip", "agent", "variable", "model"]).default("phone"),
  /** An E.164 number, a SIP address, an Agent step's id, a template, or the model's instruction. */
  live: text,
  /** Used instead of `live` outside production, if filled. */
  test: text,
  extension: z.string().optional(),
  /** For an agent: overrides what the receiving agent asks for. */
  carryOver: z.enum(CARRY_OVERS).optional(),
  origin,
});

/** Something built once and referred to by id: an API tool, a knowledge base, a calendar. */
const libraryItemSchema = z.looseObject({
  id,
  kind: z.string(),
  name: text,
  config: jsonObject.default({}),
  origin,
});

/** The name behind a `{{vars.name}}`. Its value is never in the project. */
const secretSchema = z.looseObject({ name: z.string(), description: z.string().optional() });

const settingsSchema = z.looseObject({
  timezone: z.string().default("UTC"),
  /** ISO 3166 code that numbers typed without a country code belong to. */
  country: z.string().default("US"),
  toolTimeoutSeconds: z.number().default(15),
  longestCallSeconds: z.number().default(3600),
  silence: silenceSchema.default({}),
  allowedNumbers: z.array(z.string()).default([]),
  /** Where a chat may continue by phone. Empty means the project's own country. */
  allowedCountries: z.array(z.string()).default([]),
  /** The export target whose limits the editor shows. */
  target: z.string().optional(),
});

const point = { x: z.number(), y: z.number() };
const noteSchema = z.looseObject({
  id,
  flow: id,
  text,
  ...point,
  width: z.number(),
  height: z.number(),
  origin,
});

const layoutSchema = z.looseObject({
  /** Step id to the top left corner of its card. The editor places a step that has none. */
  positions: z.record(z.string(), z.looseObject(point)).default({}),
  notes: z.array(noteSchema).default([]),
});

export const projectSchema = z.looseObject({
  format: z.literal("callboard"),
  version: z.int().min(1),
  name: text,
  description: z.string().optional(),
  settings: settingsSchema.prefault({}),
  variables: z.array(variableSchema).default([]),
  destinations: z.array(destinationSchema).default([]),
  library: z.array(libraryItemSchema).default([]),
  secrets: z.array(secretSchema).default([]),
  /** The first is the main flow; the others are subflows. */
  flows: z.array(flowSchema).min(1),
  tests: z.array(testCallSchema).default([]),
  comments: z.array(commentSchema).default([]),
  layout: layoutSchema.prefault({}),
  origin,
});

/**
 * Strips the index signatures of loose objects: unknown fields survive at run time, but code can name only known
 * ones.
 */
type Known<T> = T extends readonly (infer Item)[]
  ? Known<Item>[]
  : T extends object
    ? string extends keyof T
      ? unknown extends T[string & keyof T]
        ? { [K in keyof T as string extends K ? never : K]: Known<T[K]> }
        : T extends JsonObject
          ? T
          : Record<string, Known<T[string & keyof T]>>
      : T
    : T;

export type Project = Known<z.output<typeof projectSchema>>;
/** A project with its defaults left out. */
export type ProjectDraft = z.input<typeof projectSchema>;
export type Flow = Project["flows"][number];
export type Step = Flow["steps"][number];
export type Condition = NonNullable<Step["conditions"]>[number];
export type Attachment = NonNullable<Step["tools"]>[number];
export type Anywhere = NonNullable<Step["anywhere"]>;
export type Settings = Project["settings"];
export type Variable = Project["variables"][number];
export type Destination = Project["destinations"][number];
export type LibraryItem = Project["library"][number];
export type TestCall = Project["tests"][number];
export type TestAnswer = TestCall["answers"][number];
export type NamedValue = { name: string; value: z.output<typeof value> };
export type Comment = Project["comments"][number];
export type Note = Project["layout"]["notes"][number];
export type Position = { x: number; y: number };
export type CallFact = (typeof CALL_FACTS)[number];
export type CarryOver = (typeof CARRY_OVERS)[number];
export type Channel = "phone" | "chat";
export type Direction = "inbound" | "outbound";

/** Fills in every default. The shape must be right: files go through `loadProject`. */
export function createProject(draft: Omit<ProjectDraft, "format" | "version">): Project {
  return projectSchema.parse({ format: "callboard", version: FORMAT_VERSION, ...draft });
}
