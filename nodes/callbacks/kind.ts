import { CalendarCheck } from "lucide";
import { valueAt } from "../../utils/json.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind, type ToolContext, type ToolSpec } from "../../engine/kinds/kind.ts";
import { sampleNumber } from "../continue-on-phone/allowed-number.ts";
import {
  BOOK_TOOL,
  callbacksBehaviour,
  CHECK_TOOL,
  listedTime,
  MOST_ATTEMPTS,
  MOST_CHECKS,
} from "./behaviour.ts";
import { NOTES_LIMIT } from "./booking-arguments.ts";
import { CALENDAR, calendarIn, type ProjectCalendar } from "./calendar.ts";
import { DAYS_PER_CHECK } from "./rules.ts";
import { startToTry } from "./sample.ts";
import { BOOK_CALLBACK, CHECK_CALLBACKS } from "./service.ts";

export { calendar } from "./calendar.ts";

const KIND = "callbacks";

// Both tools validate their own arguments, because an invalid call counts against their limits too.

const CHECK: ToolSpec = {
  name: CHECK_TOOL,
  description: `List the next open callback times, up to ${DAYS_PER_CHECK} days at a time.`,
  parameters: {
    type: "object",
    properties: {
      timezone: { type: "string", description: "Their IANA time zone, if you know it." },
      start_date: { type: "string", description: "The first day to look at, as YYYY-MM-DD." },
    },
  },
  lenient: ["timezone", "start_date"],
  examples: [{}],
};

function bookSpec(
  id: string,
  { calendar }: ProjectCalendar,
  { channel, facts, project }: ToolContext,
): ToolSpec {
  const { emailRequired, reasons } = calendar;
  const number =
    channel === "chat"
      ? "The number to call back. Ask for it."
      : "Ask whether to call back on the number they are calling from. If so, leave this out.";
  const properties = {
    time: { type: "string", description: "One of the listed times, exactly as it was listed." },
    name: { type: "string", description: "Their name." },
    phone_number: { type: "string", description: number },
    email: { type: "string" },
    reason: { type: "string", ...(reasons.length > 0 && { enum: reasons }) },
    notes: { type: "string", maxLength: NOTES_LIMIT },
  };
  const example = {
    time: (valueAt(facts, [KIND, id]) ?? "") as string,
    name: "Sam Rivera",
    phone_number: sampleNumber(project.settings),
    ...(emailRequired && { email: "sam@example.com" }),
  };
  return {
    name: BOOK_TOOL,
    description: `Book a callback at a time that ${CHECK_TOOL} listed. A conversation can book one.`,
    parameters: {
      type: "object",
      properties,
      required: [
        "time",
        "name",
        ...(channel === "chat" ? ["phone_number"] : []),
        ...(emailRequired ? ["email"] : []),
      ],
    },
    lenient: Object.keys(properties),
    examples: [example],
  };
}

export const callbacks = defineKind({
  kind: KIND,
  label: "Schedule callbacks",
  description: "Lets the agent offer open times from a calendar, and book one callback.",
  icon: CalendarCheck,
  colour: "violet",
  group: "Contacts",
  form: {
    calendar: field.reference("Calendar", "library", {
      kinds: [CALENDAR],
      required: true,
      help: `An agent gets ${MOST_CHECKS} checks and ${MOST_ATTEMPTS} booking attempts on a call, or for each message of a chat.`,
    }),
  },
  /** Finds an open time on each calendar, so that the example arguments make a valid booking. */
  atCallStart(project, setup) {
    if (setup.mode === "live") return undefined;
    const times = project.library.flatMap(({ id }) => {
      const found = calendarIn(project, id);
      const start = found && startToTry(found, setup);
      return found && start !== undefined ? [[id, listedTime(start, found.calendar.timezone)] as const] : [];
    });
    return times.length > 0 ? Object.fromEntries(times) : undefined;
  },
  tool: {
    reserves: [CHECK_TOOL, BOOK_TOOL],
    unavailable: ({ calendar }, { project }) =>
      calendarIn(project, calendar) ? undefined : "It has no calendar",
    offer({ calendar }, ctx) {
      const found = calendarIn(ctx.project, calendar);
      return found ? [CHECK, bookSpec(calendar, found, ctx)] : [];
    },
  },
  services: [
    { id: CHECK_CALLBACKS, repeatable: true },
    // A conversation's second booking returns its first.
    { id: BOOK_CALLBACK, repeatable: true },
  ],
  behaviour: callbacksBehaviour,
});
