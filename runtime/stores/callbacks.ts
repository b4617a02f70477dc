import { randomUUID } from "node:crypto";
import { spokenDateTime, timeIn } from "../../engine/kinds/behaviour/facts.ts";
import type { Answer } from "../../engine/call/request.ts";
import type { CallState } from "../../engine/call/state.ts";
import {
  bookCallback,
  listTimes,
  SLOT_MINUTES,
  type Booked,
  type Calendar,
  type Confirmation,
} from "../../nodes/callbacks/rules.ts";
import {
  BOOK_CALLBACK,
  CHECK_CALLBACKS,
  type BookCallbackPayload,
  type CheckCallbacksPayload,
} from "../../nodes/callbacks/service.ts";
import { answerWithin } from "../answer-request.ts";
import type { Connectors } from "../connector.ts";
import type { Messaging } from "../connectors/messaging.ts";
import type { BookingStore, StoredBooking } from "./contracts.ts";

interface Desk {
  bookings: BookingStore;
  messaging: Messaging;
  bookingUrl: string | undefined;
  onError(error: unknown, callId?: string): void;
}

export const BOOKING_PARAMETER = "booking";

/** The earliest start of a booking that could still overlap a future slot. */
export function earliestThatMatters(now: number): number {
  return now - SLOT_MINUTES.max * 60_000;
}

function linkTo({ bookingUrl }: Desk, { id }: StoredBooking): string | undefined {
  if (bookingUrl === undefined) return undefined;
  const url = new URL(bookingUrl);
  url.searchParams.set(BOOKING_PARAMETER, id);
  return url.href;
}

function bookedAs(desk: Desk, stored: StoredBooking): Booked {
  const { id: _id, calendar: _calendar, confirmations, ...booking } = stored;
  return { booking, confirmations, link: linkTo(desk, stored) };
}

/** Sends the confirmations, and returns those that succeeded. They are sent even if the caller has hung up, since the booking stands. */
async function confirm(
  desk: Desk,
  calendar: Calendar,
  booking: StoredBooking,
  ways: readonly Confirmation[],
  { context: { setup, request } }: CallState,
): Promise<Confirmation[]> {
  const { messaging } = desk;
  const link = linkTo(desk, booking);
  const time = spokenDateTime(timeIn(booking.start, calendar.timezone));
  const text = `We will call you back on ${time}.${link ? ` To change or cancel: ${link}` : ""}`;
  // Half of the remaining time, so that a slow gateway cannot time out a booking that was made.
  const milliseconds = (Date.parse(setup.startedAt) + (request?.deadline ?? 0) - Date.now()) / 2;
  const send = async (way: Confirmation): Promise<Confirmation[]> => {
    if (!(way === "text" ? messaging.sendText : messaging.sendEmail)) return [];
    const { error } = await answerWithin(milliseconds, {}, async (_vault, signal) => {
      if (way === "text")
        await messaging.sendText?.({ to: booking.phone, from: setup.agentNumber ?? null, text }, signal);
      else await messaging.sendEmail?.({ to: booking.email ?? "", subject: "Your callback", text }, signal);
      return {};
    });
    if (error === undefined) return [way];
    desk.onError(new Error(`The callback's confirmation by ${way} was not sent. ${error}`), setup.callId);
    return [];
  };
  return (await Promise.all(ways.map(send))).flat();
}

async function book(
  desk: Desk,
  payload: BookCallbackPayload,
  state: CallState,
  signal: AbortSignal,
): Promise<Answer> {
  const { calendarId, calendar, booking } = payload;
  const now = Math.max(payload.now, Date.now());
  const from = earliestThatMatters(now);
  const made: StoredBooking = { ...booking, id: randomUUID(), calendar: calendarId, confirmations: [] };
  let answer: Answer = {};
  let ways: readonly Confirmation[] | undefined;
  await desk.bookings.save(calendarId, from, (stored) => {
    signal.throwIfAborted();
    const decided = bookCallback(calendar, stored, booking, now);
    const earlier = decided.outcome === "already_booked" && (decided.data.booking as StoredBooking);
    answer = { outcome: decided.outcome, data: earlier ? bookedAs(desk, earlier) : undefined };
    ways = decided.outcome === "booked" ? decided.data.confirmations : undefined;
    return ways && made;
  });
  if (!ways) return answer;
  const confirmations = await confirm(desk, calendar, made, ways, state);
  if (confirmations.length > 0) {
    const noted = desk.bookings.save(calendarId, from, (stored) => {
      const current = stored.find(({ id }) => id === made.id);
      return current && { ...current, confirmations };
    });
    // The booking stands whether or not this is stored, so the agent is not kept waiting for it.
    noted.catch((error: unknown) => desk.onError(error, booking.conversation));
  }
  return { outcome: "booked", data: bookedAs(desk, { ...made, confirmations }) };
}

export function callbackConnectors(desk: Desk): Connectors {
  return {
    async [CHECK_CALLBACKS]({ payload }) {
      const { calendarId, calendar, query } = payload as unknown as CheckCallbacksPayload;
      return listTimes(calendar, await desk.bookings.list(calendarId, earliestThatMatters(query.now)), query);
    },
    [BOOK_CALLBACK]: ({ payload }, { state }, signal) =>
      book(desk, payload as unknown as BookCallbackPayload, state, signal),
  };
}
