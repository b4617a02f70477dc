import type { DateTime } from "luxon";
import { error, type Finding } from "../../engine/document/problem.ts";
import type { Project } from "../../engine/document/project.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";

const DAYS = [
  { value: "mon", label: "Mon" },
  { value: "tue", label: "Tue" },
  { value: "wed", label: "Wed" },
  { value: "thu", label: "Thu" },
  { value: "fri", label: "Fri" },
  { value: "sat", label: "Sat" },
  { value: "sun", label: "Sun" },
] as const;

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri"] as const;

/** The schedule fields that opening hours and callback calendars share. */
export const scheduleForm = {
  hours: field.list(
    "Weekly hours",
    "range",
    {
      days: field.multiSelect("Days", DAYS, { initial: WEEKDAYS, required: true }),
      opens: field.text("Opens", { format: "time", initial: "09:00", required: true }),
      closes: field.text("Closes", { format: "time", initial: "17:00", required: true }),
    },
    {
      required: true,
      initial: [{ days: WEEKDAYS, opens: "09:00", closes: "17:00" }],
      help: "Closing time itself is closed. A range that closes before it opens runs overnight. All day is 00:00 to 24:00.",
    },
  ),
  holidays: field.list(
    "Holidays",
    "holiday",
    {
      name: field.text("Name", { placeholder: "New Year's Day" }),
      date: field.text("Date", { format: "date", required: true }),
      everyYear: field.toggle("Every year"),
    },
    { help: "Closed from midnight to midnight." },
  ),
  timezone: field.text("Time zone", { format: "timezone", placeholder: "The project's" }),
};

export type Schedule = ConfigOf<typeof scheduleForm>;
export type OpeningStatus = "open" | "closed" | "holiday";

/** Includes `from` and leaves out `to`. */
export interface Period {
  from: DateTime;
  to: DateTime;
}

export function zoneOf({ timezone }: Schedule, project: Project): string {
  return timezone.trim() || project.settings.timezone;
}

function minutesOf(time: string): number {
  const [, hour, minute] = /^(\d?\d):(\d\d)$/.exec(time) ?? [];
  return Number(hour) * 60 + Number(minute);
}

/** A range in minutes from the midnight before it opens. An overnight range ends past 1440. */
function spanOf({ opens, closes }: Schedule["hours"][number]): [from: number, to: number] {
  const [from, to] = [minutesOf(opens), minutesOf(closes)];
  return [from, to < from ? to + 1440 : to];
}

/** In minutes. */
export function longestRange({ hours }: Schedule): number {
  return Math.max(0, ...hours.map(spanOf).map(([from, to]) => to - from));
}

/**
 * Sets the wall-clock time instead of adding minutes to midnight, because a daylight-saving day is not 24 hours long.
 */
function wallClockTime(day: DateTime, minutes: number): DateTime {
  return day
    .startOf("day")
    .plus({ days: Math.floor(minutes / 1440) })
    .set({ hour: Math.floor(minutes / 60) % 24, minute: minutes % 60 });
}

/** The open periods that begin on a day, in that day's zone. Holidays are not taken out. */
export function periodsOn({ hours }: Schedule, day: DateTime): Period[] {
  const weekday = DAYS[day.weekday - 1]?.value;
  return hours.flatMap((range) => {
    const [from, to] = spanOf(range);
    if (!range.days.some((name) => name === weekday) || Number.isNaN(from + to)) return [];
    return [{ from: wallClockTime(day, from), to: wallClockTime(day, to) }];
  });
}

export function holidayOn({ holidays }: Schedule, time: DateTime): Schedule["holidays"][number] | undefined {
  const today = time.toISODate() ?? "";
  return holidays.find(({ date, everyYear }) =>
    everyYear ? date.slice(4) === today.slice(4) : date === today,
  );
}

/** `time` must be in the schedule's zone. */
export function statusAt(schedule: Schedule, time: DateTime): OpeningStatus {
  if (holidayOn(schedule, time)) return "holiday";
  const periods = [...periodsOn(schedule, time.minus({ days: 1 })), ...periodsOn(schedule, time)];
  return periods.some(({ from, to }) => from <= time && time < to) ? "open" : "closed";
}

/** Every opening and closing in the week from `from`, and noon on each holiday. */
export function timesToTry(schedule: Schedule, from: DateTime): DateTime[] {
  const periods = DAYS.flatMap((_, days) => periodsOn(schedule, from.plus({ days })));
  const holidays = schedule.holidays.map(({ date }) => {
    const [year = 0, month = 0, day = 0] = date.split("-").map((part) => Number(part) || 0);
    return from.set({ year, month, day }).startOf("day").set({ hour: 12 });
  });
  const changes = periods.flatMap((period) => [period.from, period.to]);
  return [...changes.slice(0, 2), ...holidays, ...changes.slice(2)].filter(({ isValid }) => isValid);
}

/** "Mon–Fri 09:00–17:00", one for each range. */
export function describeHours({ hours }: Schedule): string[] {
  return hours.map(({ days, opens, closes }) => {
    const runs: string[][] = [[]];
    for (const { value, label } of DAYS) {
      if (days.includes(value)) runs.at(-1)?.push(label);
      else runs.push([]);
    }
    const names = runs.flatMap((run) => (run.length > 2 ? [`${run[0]}–${run.at(-1)}`] : run));
    return `${names.join(", ")} ${opens}–${closes}`;
  });
}

export function checkSchedule({ hours }: Schedule): Finding[] {
  return hours.flatMap(({ opens, closes }, index) =>
    minutesOf(opens) === minutesOf(closes)
      ? [
          error("empty-hours", `A range opens and closes at ${opens}. For all day, use 00:00 to 24:00.`, [
            "hours",
            index,
            "closes",
          ]),
        ]
      : [],
  );
}
