import * as z from "zod";
import { isJsonObject, type Json, type JsonObject } from "../../utils/json.ts";
import { fail, type Result } from "../../utils/result.ts";
import type { Variables } from "../../expression-lang/index.ts";
import { FILE_LIMITS } from "../document/limits.ts";
import { readShape } from "../document/read-shape.ts";
import type { Input } from "../call/request.ts";
import type { CallSetup, CallState } from "../call/state.ts";
import type { Program } from "../machine/program.ts";
import { advance, startCall } from "./run.ts";

// Zod's own records drop a `__proto__` key, which is an ordinary variable name here.
export const variablesSchema = z.custom<Variables>(
  (value) =>
    isJsonObject(value) && Object.values(value).every((item) => item === null || typeof item !== "object"),
);
const json = z.custom<Json>();
const party = z.enum(["caller", "destination"]);
const optionalText = z.string().optional();

export const setupSchema = z.object({
  channel: z.enum(["phone", "chat"]),
  direction: z.enum(["inbound", "outbound"]),
  startedAt: z.iso.datetime({ offset: true }),
  mode: z.enum(["simulation", "preview", "test", "live"]),
  callId: optionalText,
  callerNumber: optionalText,
  agentNumber: optionalText,
  variables: variablesSchema.optional(),
  startAt: optionalText,
  pointedAt: optionalText,
  facts: z.custom<JsonObject>(isJsonObject).optional(),
});

const answerSchema = z.object({
  text: optionalText,
  language: optionalText,
  choice: optionalText,
  tool: optionalText,
  arguments: json.optional(),
  values: variablesSchema.optional(),
  outcome: optionalText,
  data: json.optional(),
  error: optionalText,
});

const stamp = {
  at: z.number().min(0),
  by: z.enum(["reviewer", "model", "default", "test", "explorer", "live"]).optional(),
};

export const RECORDING_VERSION = 1;

const recordingSchema = z.object({
  format: z.literal("callboard-recording"),
  version: z.literal(RECORDING_VERSION),
  setup: setupSchema,
  inputs: z.array(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal("answer"), request: z.int(), answer: answerSchema, ...stamp }),
      z.object({ type: z.literal("say"), party, text: z.string(), ...stamp }),
      z.object({ type: z.literal("keys"), party, digits: z.string(), ...stamp }),
      z.object({ type: z.literal("hangup"), party, ...stamp }),
      z.object({ type: z.literal("time"), ...stamp }),
    ]),
  ),
});

/** A run is its list of inputs: replaying them gives the same trace. */
export interface Recording {
  format: "callboard-recording";
  version: typeof RECORDING_VERSION;
  setup: CallSetup;
  inputs: readonly Input[];
}

export function createRecording(setup: CallSetup, inputs: readonly Input[]): Recording {
  return { format: "callboard-recording", version: RECORDING_VERSION, setup, inputs };
}

export function loadRecording(value: unknown): Result<Recording> {
  if (!isJsonObject(value) || value.format !== "callboard-recording") {
    return fail("This is not a recording of a call. Download one from the simulator.");
  }
  if (typeof value.version === "number" && value.version > RECORDING_VERSION)
    return fail("This recording was made by a newer Callboard. Update Callboard to replay it.");
  if (Array.isArray(value.inputs) && value.inputs.length > FILE_LIMITS.recordedInputs)
    return fail(
      `The recording is past the limit of ${FILE_LIMITS.recordedInputs.toLocaleString("en")} inputs.`,
    );
  const parsed = readShape(recordingSchema, value);
  return parsed.ok ? parsed : fail(`The recording is damaged: ${parsed.message}`);
}

export function replay(program: Program, { setup, inputs }: Pick<Recording, "setup" | "inputs">): CallState {
  return inputs.reduce((state, input) => advance(program, state, input), startCall(program, setup));
}
