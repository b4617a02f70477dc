import type { CallSetup } from "../../engine/call/state.ts";
import { timeIn } from "../../engine/kinds/behaviour/facts.ts";
import type { ProjectCalendar } from "./calendar.ts";
import {
  bookCallback,
  confirmed,
  firstDays,
  listTimes,
  openStarts,
  queryStart,
  type Booked,
  type Booking,
  type BookingAnswer,
  type Calendar,
  type TimesAnswer,
  type TimesQuery,
} from "./rules.ts";

// How a calendar answers when the call is not live.

type Mode = CallSetup["mode"];

const TEST_HOURS = [10, 14];

/** What a test call sees, whatever is in the calendar: two times on each of the next two weekdays. */
export function fixedStarts({ timezone }: Calendar, now: number): number[] {
  const today = timeIn(now, timezone).startOf("day");
  return [1, 2, 3, 4]
    .map((days) => today.plus({ days }))
    .filter(({ weekday }) => weekday <= 5)
    .slice(0, 2)
    .flatMap((day) => TEST_HOURS.map((hour) => day.set({ hour }).toMillis()));
}

export function sampleTimes(
  { calendar, samples }: ProjectCalendar,
  mode: Mode,
  query: TimesQuery,
): TimesAnswer {
  if (mode !== "test" || calendar.paused) return listTimes(calendar, samples, query);
  return firstDays(
    fixedStarts(calendar, query.now).filter((start) => start >= queryStart(query)),
    query.zone,
  );
}

export function sampleBooked(calendar: Calendar, booking: Booking): Booked {
  return { ...confirmed(calendar, booking), link: "https://callbacks.example/sample-booking" };
}

export function sampleBooking(
  { calendar, samples }: ProjectCalendar,
  mode: Mode,
  booking: Booking,
  now: number,
): BookingAnswer {
  const booked = { outcome: "booked", data: sampleBooked(calendar, booking) } as const;
  if (mode === "test" && !calendar.paused)
    return fixedStarts(calendar, now).includes(booking.start) ? booked : { outcome: "not_open" };
  const answer = bookCallback(calendar, samples, booking, now);
  return answer.outcome === "booked" ? booked : answer;
}

/** A time to try booking, which will still be open after an hour on the call. */
export function startToTry(
  { calendar, samples }: ProjectCalendar,
  { mode, startedAt }: CallSetup,
): number | undefined {
  const now = Date.parse(startedAt);
  const [start] =
    mode === "test" ? fixedStarts(calendar, now) : openStarts(calendar, samples, now + 3_600_000);
  return start;
}
