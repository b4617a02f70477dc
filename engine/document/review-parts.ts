import * as z from "zod";

// What reviewers add to a project: test calls and comments.

// This module is evaluated before project.ts, so it too must turn off zod's code generation.
z.config({ jitless: true });

const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
/** A list, because a record would drop a variable named `__proto__`. */
const namedValues = z.array(z.looseObject({ name: z.string(), value }));
const optionalText = z.string().optional();

const testSetupSchema = z.looseObject({
  channel: z.enum(["phone", "chat"]).default("phone"),
  direction: z.enum(["inbound", "outbound"]).default("inbound"),
  startedAt: z.string().default("2026-03-03T15:00:00Z"),
  callId: optionalText,
  callerNumber: optionalText,
  agentNumber: optionalText,
  knownCaller: z.boolean().optional(),
  variables: namedValues.optional(),
  startAt: optionalText,
  pointedAt: optionalText,
  facts: z.record(z.string(), z.unknown()).optional(),
});

/** A scripted answer to one request. With only the fields that identify the request, it is an empty answer. */
const testAnswerSchema = z.looseObject({
  step: z.string(),
  /** Which visit to the step it is for. Defaults to 1. */
  visit: z.number().optional(),
  asks: z.enum(["speech", "listen", "choice", "extract", "write", "outside"]),
  /** The outside service, or the question of an `llm:`. */
  about: optionalText,
  /** How many of the step's lines are said between the answer before and this one. */
  afterLines: z.number().optional(),
  /** `wait` lets the time run out; `stop` leaves the call open there. */
  action: z.enum(["hangup", "wait", "stop"]).optional(),
  /** Who speaks, presses or hangs up, if not the person that the step is talking to. */
  party: z.enum(["caller", "destination"]).optional(),
  say: optionalText,
  keys: optionalText,
  choice: optionalText,
  tool: optionalText,
  arguments: z.unknown().optional(),
  /** The variables that the arguments name, so that renaming one updates the arguments. */
  sets: z.array(z.string()).optional(),
  values: namedValues.optional(),
  outcome: optionalText,
  data: z.unknown().optional(),
  text: optionalText,
  language: optionalText,
  error: optionalText,
});

const expectationsSchema = z.looseObject({
  /** Visited in this order; others may come between. Deleting a step marked `passes` does not fail the test. */
  steps: z
    .array(z.looseObject({ step: z.string(), name: optionalText, passes: z.boolean().optional() }))
    .default([]),
  /** Steps that the call must not visit. */
  avoids: z.array(z.string()).optional(),
  /** An end reason, or `open` for a call that is still going. */
  ending: optionalText,
  variables: namedValues.default([]),
  /** Phrases that must each occur in one of the agent's lines. */
  spoken: z.array(z.string()).default([]),
  tools: z.array(z.string()).default([]),
});

export const testCallSchema = z.looseObject({
  id: z.string().min(1),
  name: z.string().default(""),
  /** The explorer made it, and replaces it when it next saves. */
  explored: z.boolean().optional(),
  setup: testSetupSchema.prefault({}),
  answers: z.array(testAnswerSchema).default([]),
  expect: expectationsSchema.prefault({}),
});

export const commentSchema = z.looseObject({
  id: z.string().min(1),
  step: z.string(),
  text: z.string().default(""),
  author: optionalText,
  /** An ISO 8601 instant. */
  writtenAt: optionalText,
  resolved: z.boolean().optional(),
});
