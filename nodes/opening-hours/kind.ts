import { CalendarClock } from "lucide";
import { counted } from "../../utils/text.ts";
import { finish } from "../../engine/call/move.ts";
import { spokenDateTime, timeIn } from "../../engine/kinds/behaviour/facts.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import {
  checkSchedule,
  describeHours,
  holidayOn,
  scheduleForm,
  statusAt,
  timesToTry,
  zoneOf,
} from "./schedule.ts";

export const openingHours = defineKind({
  kind: "opening-hours",
  label: "Opening hours",
  description: "Goes one way while you are open, and another when you are closed or on holiday.",
  icon: CalendarClock,
  colour: "violet",
  group: "Flow",
  form: scheduleForm,
  step: {
    summary(config, { project }) {
      const count = config.holidays.length;
      const holidays = count === 0 ? "" : ` · ${counted(count, "holiday")}`;
      const ranges = describeHours(config);
      return [
        ...(ranges.length > 2 ? [ranges.join("; ")] : ranges),
        zoneOf(config, project).replaceAll("_", " ") + holidays,
      ];
    },
    exits: ({ holidays }) => [
      { id: "open", label: "Open", type: "outcome" },
      { id: "closed", label: "Closed", type: "outcome" },
      {
        id: "holiday",
        label: "Holiday",
        type: "outcome",
        collapsible: true,
        fallback: "closed",
        unlinked: "Counts as closed",
        never: holidays.length === 0 ? "It has no holidays" : undefined,
      },
    ],
  },
  check: checkSchedule,
  trySetups: (config, { project }, { startedAt }) =>
    timesToTry(config, timeIn(Date.parse(startedAt), zoneOf(config, project))).map((time) => ({
      startedAt: new Date(time.toMillis()).toISOString(),
    })),
  behaviour: {
    checking: {
      enter(call, { config }) {
        const time = timeIn(call.instant, zoneOf(config, call.project));
        const status = statusAt(config, time);
        const words =
          status === "holiday" ? `closed for ${holidayOn(config, time)?.name || "a holiday"}` : status;
        call.note("opening-hours", `It is ${spokenDateTime(time)}, so the business is ${words}.`, {
          forModel: true,
        });
        return finish(status);
      },
    },
  },
});
