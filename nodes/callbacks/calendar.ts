import { CalendarDays } from "lucide";
import { DateTime } from "luxon";
import { warning } from "../../engine/document/problem.ts";
import { findLibraryItem } from "../../engine/document/lookup.ts";
import type { Project } from "../../engine/document/project.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import { timeIn } from "../../engine/kinds/behaviour/facts.ts";
import {
  checkSchedule,
  describeHours,
  longestRange,
  scheduleForm,
  zoneOf,
} from "../opening-hours/schedule.ts";
import { FLOOR_MINUTES, MOST_DAYS_AHEAD, SLOT_MINUTES, type Booking, type Calendar } from "./rules.ts";

export const CALENDAR = "calendar";

const form = {
  ...scheduleForm,
  slotMinutes: field.number("Slot length", { ...SLOT_MINUTES, initial: 30, integer: true, unit: "minutes" }),
  capacity: field.number("Callbacks per slot", { initial: 1, min: 1, integer: true }),
  leadMinutes: field.number("Lead time", {
    initial: 60,
    min: 0,
    integer: true,
    unit: "minutes",
    help: `Nothing sooner is offered, and never anything under ${FLOOR_MINUTES} minutes away.`,
  }),
  daysAhead: field.number("Book up to", {
    initial: 30,
    min: 1,
    max: MOST_DAYS_AHEAD,
    integer: true,
    unit: "days ahead",
    advanced: true,
  }),
  perPhone: field.number("Upcoming callbacks per phone", {
    initial: 1,
    min: 1,
    integer: true,
    advanced: true,
  }),
  emailRequired: field.toggle("Email is required"),
  reasons: field.texts("Reasons", { help: "The agent picks from these. Left empty, any reason will do." }),
  notifications: field.multiSelect(
    "Confirm by",
    [
      { value: "text", label: "Text" },
      { value: "email", label: "Email" },
    ],
    { initial: ["text"] },
  ),
  paused: field.toggle("Paused", { help: "The agent says that no callbacks are being taken." }),
  bookings: field.list(
    "Sample bookings",
    "booking",
    {
      date: field.text("Date", { format: "date", required: true }),
      time: field.text("Time", { format: "time", required: true }),
      name: field.text("Name"),
      phone: field.text("Phone number", { format: "phone" }),
    },
    { help: "They fill slots in simulated calls only." },
  ),
};

export interface ProjectCalendar {
  calendar: Calendar & { emailRequired: boolean; reasons: readonly string[] };
  samples: Booking[];
}

export function calendarIn(project: Project, id: string): ProjectCalendar | undefined {
  const item = findLibraryItem(project, id);
  if (item?.kind !== CALENDAR) return undefined;
  const { bookings, ...settings } = readConfig(form, item.config);
  const zone = timeIn(0, zoneOf(settings, project)).zone.name;
  const samples = bookings.flatMap(({ date, time, name, phone }) => {
    const start = DateTime.fromISO(`${date}T${time.padStart(5, "0")}`, { zone });
    return start.isValid ? [{ start: start.toMillis(), name, phone }] : [];
  });
  return { calendar: { ...settings, timezone: zone, reasons: settings.reasons.filter(Boolean) }, samples };
}

export const calendar = defineLibraryKind({
  kind: CALENDAR,
  label: "Calendar",
  description: "The times at which agents can book callbacks.",
  icon: CalendarDays,
  colour: "violet",
  group: "Sample data",
  form,
  summary: (config) =>
    `${describeHours(config).join("; ")} · ${config.slotMinutes}-minute slots${config.paused ? " (paused)" : ""}`,
  check(config) {
    const findings = checkSchedule(config);
    if (longestRange(config) < config.slotMinutes)
      findings.push(
        warning("no-slots", "No slot fits in its hours, so nothing can be booked. Shorten the slots.", [
          "slotMinutes",
        ]),
      );
    if (config.leadMinutes >= (config.daysAhead + 1) * 1440)
      findings.push(
        warning("no-slots", "Its lead time is past the last day that can be booked. Shorten it.", [
          "leadMinutes",
        ]),
      );
    return findings;
  },
});
