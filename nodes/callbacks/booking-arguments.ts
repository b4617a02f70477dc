import { DateTime } from "luxon";
import type { Json, JsonObject } from "../../utils/json.ts";
import { textOf } from "../../utils/loose-json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { isE164 } from "../../engine/checks/address.ts";
import { checkFormat } from "../../engine/checks/check-fields.ts";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import type { ProjectCalendar } from "./calendar.ts";
import type { Booking } from "./rules.ts";

export const NOTES_LIMIT = 500;

export function trimmedText(value: Json | undefined): string {
  return textOf(value).trim();
}

function phoneFor(call: Call, given: string): Result<string> {
  const { callerNumber = "", channel } = call.setup;
  if (given === "") {
    return channel === "phone" && isE164(callerNumber)
      ? succeed(callerNumber)
      : fail("there is no caller's number to use. Ask which number to call.");
  }
  const phone = tidyPhoneNumber(given, call.project.settings.country);
  return phone ? succeed(phone.number) : fail("phone_number is not a full phone number. Ask for it again.");
}

/** The booking that the model asks for. A time with no offset is read in `zone`. */
export function readBooking(
  call: Call,
  { emailRequired, reasons }: ProjectCalendar["calendar"],
  given: JsonObject,
  zone: string,
): Result<Booking> {
  const time = trimmedText(given.time);
  const start = DateTime.fromISO(time, { zone });
  if (!/^\d{4}-\d\d-\d\dT/.test(time) || !start.isValid)
    return fail("time must be one of the times that check_callback_availability listed.");
  const name = trimmedText(given.name);
  if (name === "") return fail("it needs their name.");
  const phone = phoneFor(call, trimmedText(given.phone_number));
  if (!phone.ok) return phone;
  const email = trimmedText(given.email);
  if (emailRequired && email === "") return fail("this calendar needs an email address. Ask for one.");
  if (checkFormat("email", "email", email, []).length > 0)
    return fail("email is not an email address. Ask for it again.");
  const asked = trimmedText(given.reason);
  const reason =
    asked && reasons.length > 0
      ? reasons.find((listed) => listed.toLowerCase() === asked.toLowerCase())
      : asked;
  if (reason === undefined) return fail(`reason must be one of: ${reasons.join(", ")}.`);
  const notes = trimmedText(given.notes);
  if (Array.from(notes).length > NOTES_LIMIT)
    return fail(`notes can hold ${NOTES_LIMIT} characters. Shorten them.`);
  return succeed({
    start: start.toMillis(),
    name,
    phone: phone.value,
    email: email || undefined,
    reason: reason || undefined,
    notes: notes || undefined,
    conversation: call.setup.callId,
  });
}
