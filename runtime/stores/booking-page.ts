import type { Project } from "../../engine/document/project.ts";
import { markup, type Markup } from "../../engine/review/markup.ts";
import { spokenDateTime, timeIn } from "../../engine/kinds/behaviour/facts.ts";
import { calendarIn } from "../../nodes/callbacks/calendar.ts";
import { bookCallback, openStarts, type Calendar } from "../../nodes/callbacks/rules.ts";
import { BOOKING_PARAMETER, earliestThatMatters } from "./callbacks.ts";
import type { BookingStore, StoredBooking } from "./contracts.ts";

const MOST_TIMES = 2000;
const LARGEST_FORM = 200;

const HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "content-security-policy":
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
  // The URL is the only credential for the booking, so it must not leak.
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

function page(status: number, body: Markup): Response {
  const { text } = markup`<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="robots" content="noindex">
<title>Your callback</title>
<style>:root{color-scheme:light dark;font:18px/1.5 system-ui}main{max-width:30rem;margin:2rem auto;padding:0 1rem}
select,button{font:inherit;padding:.4rem .8rem;max-width:100%}form{margin:1.5rem 0}select{margin:.25rem 0 .5rem}label{display:block}</style>
<main><h1>Your callback</h1>${body}</main></html>`;
  // A copy, because some servers add Content-Length to the object that they are given.
  return new Response(text, { status, headers: { ...HEADERS } });
}

async function readForm({ body }: Request): Promise<URLSearchParams> {
  let text = "";
  for await (const piece of (body?.pipeThrough(new TextDecoderStream()) ?? []) as AsyncIterable<string>) {
    text += piece;
    if (text.length > LARGEST_FORM) return new URLSearchParams();
  }
  return new URLSearchParams(text);
}

/** Reschedules under the same rules as a new booking. If the new time is unavailable, the old one stays. */
async function move(
  bookings: BookingStore,
  calendar: Calendar,
  booking: StoredBooking,
  start: number,
): Promise<StoredBooking | undefined> {
  const now = Date.now();
  let moved: StoredBooking | undefined;
  await bookings.save(booking.calendar, earliestThatMatters(now), (stored) => {
    const current = stored.find(({ id }) => id === booking.id);
    const others = stored.filter((other) => other !== current);
    moved = current && { ...current, start };
    if (moved && bookCallback(calendar, others, moved, now).outcome !== "booked") moved = undefined;
    return moved;
  });
  return moved;
}

async function choices(bookings: BookingStore, calendar: Calendar, booking: StoredBooking): Promise<Markup> {
  const now = Date.now();
  const others = (await bookings.list(booking.calendar, earliestThatMatters(now))).filter(
    ({ id }) => id !== booking.id,
  );
  const options: Markup[] = [];
  for (const start of calendar.paused ? [] : openStarts(calendar, others, now)) {
    const label = timeIn(start, calendar.timezone).toFormat("ccc, LLL d, h:mm a");
    if (
      start !== booking.start &&
      options.push(markup`<option value="${start}">${label}</option>`) === MOST_TIMES
    )
      break;
  }
  return markup`<p>We will call you on <strong>${spokenDateTime(timeIn(booking.start, calendar.timezone))}</strong>.</p>
${options.length > 0 && markup`<form method="post"><label for="start">Another time</label><select id="start" name="start">${options}</select> <button>Change the time</button></form>`}
<form method="post"><button name="cancel" value="yes">Cancel the callback</button></form>`;
}

/** Only a POST changes anything, since chat apps fetch links to preview them. */
export async function bookingPage(
  project: Project,
  bookings: BookingStore,
  request: Request,
): Promise<Response> {
  const id = new URL(request.url).searchParams.get(BOOKING_PARAMETER);
  const booking = id ? await bookings.find(id) : undefined;
  const calendar = booking && calendarIn(project, booking.calendar)?.calendar;
  if (!booking || !calendar || booking.start < Date.now())
    return page(404, markup`<p>There is no upcoming callback for this link. It may have been cancelled.</p>`);
  if (request.method !== "POST") return page(200, await choices(bookings, calendar, booking));
  const form = await readForm(request);
  if (form.has("cancel")) {
    await bookings.remove(booking.id);
    return page(200, markup`<p role="status">The callback is cancelled.</p>`);
  }
  const start = Number(form.get("start"));
  const moved = Number.isSafeInteger(start) ? await move(bookings, calendar, booking, start) : undefined;
  const news = moved ? "The time is changed." : "That time is not open any more. Nothing was changed.";
  return page(
    moved ? 200 : 409,
    markup`<p role="status">${news}</p>${await choices(bookings, calendar, moved ?? booking)}`,
  );
}
