import type { Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { openingHours } from "../../../nodes/opening-hours/kind.ts";

/** An Opening hours step's schedule, for a model to compare with the time. */
export function hoursInWords({ project }: ProjectContext, step: Step): string {
  const { hours, holidays, timezone } = readConfig(openingHours.form, step.config);
  const open = hours
    .map(({ days, opens, closes }) => `${days.join(", ")} from ${opens} until ${closes}`)
    .join("; ");
  const closed = holidays
    .map(({ date, everyYear }) => (everyYear ? `${date} and that day of every year` : date))
    .join("; ");
  return `In ${timezone || project.settings.timezone} we are open ${open || "at no time"}.${closed && ` These holidays are closed all day: ${closed}.`}`;
}
