import { DateTime, IANAZone } from "luxon";
import { groupBy } from "../../utils/group-by.ts";
import { valueAt, type JsonObject } from "../../utils/json.ts";
import { finish, goTo, wait, type Move } from "../../engine/call/move.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { spokenDateTime, timeIn } from "../../engine/kinds/behaviour/facts.ts";
import type { Behaviour, Phase } from "../../engine/kinds/behaviour/phase.ts";
import { storeRequest, type StoreAnswer } from "../../engine/kinds/behaviour/sample-answer.ts";
import { readBooking, trimmedText } from "./booking-arguments.ts";
import { calendarIn, type ProjectCalendar } from "./calendar.ts";
import type { Booked, Booking } from "./rules.ts";
import { fixedStarts, sampleBooked, sampleBooking, sampleTimes } from "./sample.ts";
import {
  BOOK_CALLBACK,
  BOOK_CALLBACK_OUTCOMES,
  CHECK_CALLBACKS,
  CHECK_CALLBACKS_OUTCOMES,
  type BookCallbackPayload,
  type CheckCallbacksPayload,
} from "./service.ts";

export const CHECK_TOOL = "check_callback_availability";
export const BOOK_TOOL = "book_callback";
export const MOST_CHECKS = 10;
export const MOST_ATTEMPTS = 5;

const BOOKED = "callbacks.booked";
/** The zone that times were last listed in, which is the one that the caller has been hearing. */
const ZONE = "callbacks.zone";
const PAUSED = "No callbacks are being taken at the moment. Tell them so.";

type Asked = { booking: Booking; zone: string };

/**
 * A time in the form that the agent receives and sends back. The offset disambiguates the repeated hour when daylight
 * saving ends.
 */
export function listedTime(start: number, zone: string): string {
  return timeIn(start, zone).toFormat("yyyy-LL-dd'T'HH:mmZZ");
}

/** Counts a use and checks the limit, which is per agent on the phone and per message in a chat. */
function withinLimit(call: Call, tool: string, limit: number): boolean {
  const lifetime = call.setup.channel === "chat" ? "turn" : "agent";
  const used = ((call.recall(lifetime, `callbacks.${tool}`) ?? 0) as number) + 1;
  call.remember(lifetime, `callbacks.${tool}`, used);
  return used <= limit;
}

function check(call: Call, calendarId: string, found: ProjectCalendar, given: JsonObject): Move {
  const { calendar } = found;
  if (!withinLimit(call, CHECK_TOOL, MOST_CHECKS))
    return finish(
      "refused",
      `You have used all ${MOST_CHECKS} checks. Offer a time that was already listed.`,
    );
  const zone = IANAZone.isValidZone(trimmedText(given.timezone))
    ? trimmedText(given.timezone)
    : calendar.timezone;
  const from = trimmedText(given.start_date) || undefined;
  if (from && !(/^\d{4}-\d\d-\d\d$/.test(from) && DateTime.fromISO(from, { zone }).isValid))
    return finish("refused", "Nothing was checked: start_date must be a date such as 2026-12-25.");
  const query = { now: call.instant, zone, from };
  const payload: CheckCallbacksPayload = { calendarId, calendar, query };
  const outcomes = CHECK_CALLBACKS_OUTCOMES.map((outcome) =>
    outcome.id === "times" ? { ...outcome, data: { starts: fixedStarts(calendar, query.now) } } : outcome,
  );
  const request = { service: CHECK_CALLBACKS, question: "Which callback times are open?", payload, outcomes };
  return wait(
    storeRequest(call, request, () => sampleTimes(found, call.setup.mode, query)),
    { data: zone },
  );
}

function describeTimes(starts: readonly number[], zone: string): string {
  const days = groupBy(starts, (start) => timeIn(start, zone).toFormat("cccc, LLLL d"));
  const lines = [...days].map(
    ([day, times]) => `${day}: ${times.map((start) => listedTime(start, zone)).join(", ")}`,
  );
  return [`Open times in ${zone}. For later days, give a start_date.`, ...lines].join("\n");
}

function describeBooking(call: Call, { booking, confirmations, link }: Booked, zone: string): string {
  const ways = confirmations.map((way) => (way === "text" ? "by text" : `by email to ${booking.email}`));
  return [
    `The callback is booked for ${spokenDateTime(timeIn(booking.start, zone))}, to ${booking.phone}. Tell them that number.`,
    ways.length > 0 ? `A confirmation is sent ${ways.join(" and ")}.` : "No confirmation is sent.",
    call.setup.channel === "chat" && link && `Give them this link to change or cancel it: ${link}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function repeated(call: Call, booked: Booked, { booking, zone }: Asked): Move {
  const first =
    booking.start !== booked.booking.start
      ? "Nothing new was booked: a conversation can book only one callback."
      : booking.phone === booked.booking.phone
        ? "This was already booked."
        : "This was already booked, and it keeps its first number.";
  return finish("already_booked", `${first} ${describeBooking(call, booked, zone)}`);
}

function book(call: Call, calendarId: string, found: ProjectCalendar, given: JsonObject): Move {
  const { calendar } = found;
  if (!withinLimit(call, BOOK_TOOL, MOST_ATTEMPTS))
    return finish("refused", `Nothing was booked: you have used all ${MOST_ATTEMPTS} attempts.`);
  const zone = (call.recall("call", ZONE) ?? calendar.timezone) as string;
  const read = readBooking(call, calendar, given, zone);
  if (!read.ok) return finish("refused", `Nothing was booked: ${read.message}`);
  const asked: Asked = { booking: read.value, zone };
  const earlier = call.recall("call", BOOKED) as Booked | undefined;
  if (earlier) return repeated(call, earlier, asked);
  const payload: BookCallbackPayload = { calendarId, calendar, booking: asked.booking, now: call.instant };
  const outcomes = BOOK_CALLBACK_OUTCOMES.map((outcome) =>
    outcome.id === "booked" || outcome.id === "already_booked"
      ? { ...outcome, data: sampleBooked(calendar, asked.booking) }
      : outcome,
  );
  const request = { service: BOOK_CALLBACK, question: "Is the callback booked?", payload, outcomes };
  const fromSample = (): StoreAnswer => sampleBooking(found, call.setup.mode, asked.booking, payload.now);
  return wait(storeRequest(call, request, fromSample), { data: asked });
}

/** A reviewer can edit an answer's data, so its shape is checked. */
function isBooked(data: unknown): data is Booked {
  return (
    typeof valueAt(data, ["booking", "start"]) === "number" && Array.isArray(valueAt(data, ["confirmations"]))
  );
}

function withCalendar(run: typeof check): Phase<{ calendar: string }>["enter"] {
  return (call, { config, tool }) => {
    const found = calendarIn(call.project, config.calendar);
    if (!found || !tool) return finish("failed", "There is no calendar to book callbacks on.");
    return run(call, config.calendar, found, tool.arguments);
  };
}

export const callbacksBehaviour: Behaviour<{ calendar: string }> = {
  called: {
    next: ["checking", "booking"],
    enter: (_call, { tool }) => goTo(tool?.name === BOOK_TOOL ? "booking" : "checking"),
  },

  checking: {
    enter: withCalendar(check),
    answered(call, { answer: { outcome, data }, data: zone }) {
      if (outcome === "paused") return finish(outcome, PAUSED);
      if (outcome === "none") return finish(outcome, "There are no open callback times from that date on.");
      const starts = valueAt(data, ["starts"]);
      if (outcome !== "times" || !Array.isArray(starts) || !starts.every(Number.isFinite))
        return finish("failed", "The calendar could not be read.");
      call.remember("call", ZONE, zone as string);
      return finish(outcome, describeTimes(starts as number[], zone as string));
    },
  },

  booking: {
    enter: withCalendar(book),
    answered(call, here) {
      const { outcome, data } = here.answer;
      const asked = here.data as Asked;
      if (outcome === "paused") return finish(outcome, PAUSED);
      if (outcome === "not_open")
        return finish(
          outcome,
          "Nothing was booked: that time is not open. Check again, and offer a listed time.",
        );
      if (outcome === "phone_limit")
        return finish(
          outcome,
          `Nothing was booked: ${asked.booking.phone} already has as many upcoming callbacks as it may.`,
        );
      if (outcome === "failed") return finish(outcome, "The callback could not be booked.");
      if (!isBooked(data)) return finish("failed", "The booking was not confirmed. Try the same time again.");
      call.remember("call", BOOKED, data);
      return outcome === "booked"
        ? finish(outcome, describeBooking(call, data, asked.zone))
        : repeated(call, data, asked);
    },
  },
};
