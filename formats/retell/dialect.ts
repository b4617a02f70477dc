import type { Dialect } from "../toolkit/dialect.ts";

export const DEFAULT_ZONE = "America/Los_Angeles";

export const RETELL: Dialect = {
  id: "retell",
  label: "Retell",
  sendsRequests: true,
  nested: true,
  keepsSpacing: true,
  supplies: /^(?:first_name|last_name|do_not_call|session_duration)$/,
  facts: new Map([
    ["user_number", "caller_number"],
    ["agent_number", "agent_number"],
    ["direction", "direction"],
    ["call_id", "call_id"],
    ["chat_id", "call_id"],
    ["current_time", "date_time"],
    ["current_hour", "hour"],
    ["current_calendar", "next_two_weeks"],
    ["current_node", "step_name"],
    ["previous_node", "previous_step_name"],
    ["current_agent_state", "step_name"],
    ["previous_agent_state", "previous_step_name"],
    ["session_duration_ms", "duration_ms"],
  ]),
};

/** These also come with a zone appended, as in `current_time_Europe/Paris`. */
export const ZONED_NAME = /^(current_(?:time|hour|calendar))_(.+)$/;

export const CAL_TOOLS: ReadonlyMap<string, string> = new Map([
  ["check_availability_cal", "https://api.cal.com/v2/slots"],
  ["book_appointment_cal", "https://api.cal.com/v2/bookings"],
]);

/** Retell's defaults. */
export const DEFAULT_SECONDS = {
  reminder: 10,
  silence: 600,
  call: 3600,
  ring: 30,
  briefing: 30,
  request: 120,
  code: 30,
  digitDelay: 1,
} as const;

/** On the left of an equation, real files name a variable without braces. */
export const BARE_NAME = /^[\p{L}_][\p{L}\p{N}_ ]*$/u;

/** An equation as one text: its left side, operator and right side. */
export const WRITTEN_OUT =
  /^(.*?)\s*(==|!=|>=|<=|>|<|\bnot[ _]contains\b|\bcontains\b|\bnot[ _]exist|\bexist)s?\s*(.*)$/i;

/** A placeholder for the id that an agent gets only once it has been imported into Retell. */
export function pendingAgentId(name: string): string {
  return `AGENT_ID_OF_${name.replace(/[^\p{L}\p{N}]+/gu, "_").toUpperCase()}`;
}
