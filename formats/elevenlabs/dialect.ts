import { isJsonObject, type Json } from "../../utils/json.ts";
import type { Dialect } from "../toolkit/dialect.ts";

export const ELEVENLABS: Dialect = {
  id: "elevenlabs",
  label: "ElevenLabs",
  sendsRequests: true,
  facts: new Map([
    ["system__caller_id", "caller_number"],
    ["system__called_number", "agent_number"],
    ["system__conversation_id", "call_id"],
    ["system__time", "date_time"],
  ]),
  supplies: /^system__/,
};

export const AGENT = "conversation_config.agent";
export const PROMPT = "conversation_config.agent.prompt";
export const START_ID = "start_node";
/** A workflow has no step that only routes, so an update of this variable serves as one. */
export const ROUTING_VARIABLE = "callboard_step";
export const MOST_UPDATES = 50;

/** Our tool kinds, by ElevenLabs' name for the same system tool. */
export const SYSTEM_TOOLS: ReadonlyMap<string, string> = new Map([
  ["end_call", "end"],
  ["skip_turn", "pause-and-listen"],
  ["play_keypad_touch_tone", "send-tones"],
  ["voicemail_detection", "voicemail"],
]);

export const OPERATORS = [
  ["=", "eq_operator"],
  ["!=", "neq_operator"],
  [">", "gt_operator"],
  [">=", "gte_operator"],
  ["<", "lt_operator"],
  ["<=", "lte_operator"],
  ["+", "add_operator"],
  ["-", "sub_operator"],
  ["*", "mul_operator"],
  ["/", "div_operator"],
  ["and", "and_operator"],
  ["or", "or_operator"],
] as const;

/** The keys of these maps are the user's own names. */
const NAMED_BY_USER =
  /^(?:nodes|edges|subgraphs|properties|data_collection|language_presets|text_translations|dynamic_variable_placeholders|request_headers|path_params_schema|schema_overrides)$/;
const CAMEL_ON_THE_WIRE = /^(?:true|false)Expression$/;
const USERS_VALUES = /^(?:constant_value|extra_body|metadata)$/;

/** The SDK spells keys in camelCase, and the API in snake_case. */
export function inWireCase(value: Json, under = ""): Json {
  if (Array.isArray(value)) return value.map((item: Json) => inWireCase(item));
  if (!isJsonObject(value) || USERS_VALUES.test(under)) return value;
  const entries = Object.entries(value).map(([key, inner = null]) => {
    if (NAMED_BY_USER.test(under) || CAMEL_ON_THE_WIRE.test(key)) return [key, inWireCase(inner)];
    const name = key.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    return [name, inWireCase(inner, name)];
  });
  return Object.fromEntries(entries) as Json;
}
