import type { Dialect } from "../toolkit/dialect.ts";

export const VAPI: Dialect = {
  id: "vapi",
  label: "Vapi",
  sendsRequests: true,
  facts: new Map([
    ["customer.number", "caller_number"],
    ["phoneNumber.number", "agent_number"],
    ["call.id", "call_id"],
    ["now", "date_time"],
  ]),
  // A placeholder with a Liquid filter is an expression that Vapi evaluates.
  supplies:
    /^(?:date|time|month|day|year|transcript)$|^(?:customer|call|phoneNumber|transport|assistant)\.|\|/,
};

/** The type of the message that a function tool posts, as it appears in a JSON body. */
export const TOOL_CALLS = '"tool-calls"';
export const LONGEST_NAME = 40;
export const AGENTIC_MODE = "warm-transfer-experimental";
/** The API adds these to what it returns, and does not take them. */
export const SERVER_FIELDS = ["id", "orgId", "createdAt", "updatedAt", "isServerUrlSecretSet"];

/** Our tool kinds, by the type of Vapi's tool that does the same. */
export const PLAIN_TOOLS: ReadonlyMap<string, string> = new Map([
  ["endCall", "end"],
  ["dtmf", "send-tones"],
  ["voicemail", "voicemail"],
]);

/** Settings that each step of a Workflow may override, but that an assistant has only once. */
export const STEP_SETTINGS = ["model", "voice", "transcriber"];
