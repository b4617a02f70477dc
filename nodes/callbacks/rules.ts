import { DateTime } from "luxon";
import { timeIn } from "../../engine/kinds/behaviour/facts.ts";
import { holidayOn, periodsOn, type Schedule } from "../opening-hours/schedule.ts";

// The rules of a callback calendar, over plain records. Sample data and a live store both go through them.
// Every instant is in milliseconds since 1970.

export const DAYS_PER_CHECK = 3;
/** No time is offered sooner than this, whatever the lead time. */
export const FLOOR_MINUTES = 15;
export const SLOT_MINUTES = { min: 5, max: 480 } as const;
export const MOST_DAYS_AHEAD = 365;

const MINUTE = 60_000;

export type Confirmation = "text" | "email";

/** Its `timezone` is never empty. */
export type Calendar = Schedule & {
  slotMinutes: number;
  capacity: number;
  leadMinutes: number;
  daysAhead: number;
  perPhone: number;
  paused: boolean;
  notifications: readonly Confirmation[];
};

export type Booking = {
  start: number;
  name: string;
  /** E.164. */
  phone: string;
  email?: string;
  reason?: string;
  notes?: string;
  /** The id of the call or chat in which an agent booked it. */
  conversation?: string;
};

/** `from` is a date in `zone`, which is also the zone whose days are counted. */
export type TimesQuery = { now: number; zone: string; from?: string };

export type TimesAnswer = { outcome: "times"; data: { starts: number[] } } | { outcome: "none" | "paused" };

/** `link` is where to change or cancel it. The store adds that. */
export type Booked = { booking: Booking; confirmations: readonly Confirmation[]; link?: string };

export type BookingAnswer =
  | { outcome: "booked" | "already_booked"; data: Booked }
  | { outcome: "not_open" | "phone_limit" | "paused" };

/** The times that are open from `from` on, in order. */
export function* openStarts(
  calendar: Calendar,
  bookings: readonly Booking[],
  now: number,
  from = now,
): Generator<number> {
  const slot = Math.max(SLOT_MINUTES.min, calendar.slotMinutes) * MINUTE;
  const earliest = Math.max(from, now + Math.max(FLOOR_MINUTES, calendar.leadMinutes) * MINUTE);
  const local = (instant: number): DateTime => timeIn(instant, calendar.timezone);
  const last = local(now)
    .plus({ days: Math.min(MOST_DAYS_AHEAD, calendar.daysAhead) })
    .endOf("day")
    .toMillis();
  const hasRoom = (start: number): boolean =>
    bookings.filter((booking) => Math.abs(booking.start - start) < slot).length < calendar.capacity;
  if (earliest > last) return;
  for (
    let day = local(earliest).startOf("day");
    day.toMillis() <= last;
    day = day.plus({ days: 1 }).startOf("day")
  ) {
    if (holidayOn(calendar, day)) continue;
    const [dayStart, dayEnd] = [Math.max(earliest, day.toMillis()), day.endOf("day").toMillis()];
    const starts = new Set<number>();
    for (const period of [...periodsOn(calendar, day.minus({ days: 1 })), ...periodsOn(calendar, day)]) {
      for (let start = period.from.toMillis(); start + slot <= period.to.toMillis(); start += slot)
        if (start >= dayStart && start <= dayEnd) starts.add(start);
    }
    yield* [...starts].sort((a, b) => a - b).filter(hasRoom);
  }
}

/** The `starts` that fall on the first `DAYS_PER_CHECK` days that have any. */
export function firstDays(starts: Iterable<number>, zone: string): TimesAnswer {
  const listed: number[] = [];
  let days = 0;
  let dayEnds = -Infinity;
  for (const start of starts) {
    if (start > dayEnds) {
      if (++days > DAYS_PER_CHECK) break;
      dayEnds = timeIn(start, zone).endOf("day").toMillis();
    }
    listed.push(start);
  }
  return listed.length > 0 ? { outcome: "times", data: { starts: listed } } : { outcome: "none" };
}

export function queryStart({ now, zone, from }: TimesQuery): number {
  return from === undefined ? now : DateTime.fromISO(from, { zone }).toMillis();
}

export function listTimes(calendar: Calendar, bookings: readonly Booking[], query: TimesQuery): TimesAnswer {
  if (calendar.paused) return { outcome: "paused" };
  return firstDays(openStarts(calendar, bookings, query.now, queryStart(query)), query.zone);
}

export function confirmed({ notifications }: Calendar, booking: Booking): Booked {
  return { booking, confirmations: notifications.filter((way) => way === "text" || booking.email) };
}

/** Store the booking only when the outcome is `booked`. `bookings` must hold every upcoming one. */
export function bookCallback(
  calendar: Calendar,
  bookings: readonly Booking[],
  booking: Booking,
  now: number,
): BookingAnswer {
  const earlier = bookings.find(({ conversation }) => conversation && conversation === booking.conversation);
  if (earlier) return { outcome: "already_booked", data: confirmed(calendar, earlier) };
  if (calendar.paused) return { outcome: "paused" };
  const [next] = openStarts(calendar, bookings, now, booking.start);
  if (next !== booking.start) return { outcome: "not_open" };
  const upcoming = bookings.filter(({ phone, start }) => phone === booking.phone && start > now);
  if (upcoming.length >= calendar.perPhone) return { outcome: "phone_limit" };
  return { outcome: "booked", data: confirmed(calendar, booking) };
}
