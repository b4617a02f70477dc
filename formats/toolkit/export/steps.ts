import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { conversationOf, waits } from "../../../engine/kinds/traits.ts";
import { DESTINATION_LIMITS } from "../../../engine/document/limits.ts";
import { findDestination } from "../../../engine/document/lookup.ts";
import type { Attachment, Destination, Project, Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import { agentForm, type AgentConfig } from "../../../nodes/agent/form.ts";
import { openingHours } from "../../../nodes/opening-hours/kind.ts";
import { say } from "../../../nodes/say/kind.ts";
import { transferForm, type TransferConfig } from "../../../nodes/transfer/form.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";

// The settings that every exporter reads from steps, tools and destinations.

/** All defaults if there is no step. */
export function agentConfig(step: Step | undefined): AgentConfig {
  return readConfig(agentForm, step?.config ?? {});
}

/** What a Say, End, Return, Bridge, Cancel or Use a tool step says. */
export function lineOf({ config }: Pick<Step, "config">): Line {
  return readConfig(say.form, config).line;
}

export function transferOf(
  project: Project,
  step: Step,
): { config: TransferConfig; destination?: Destination } {
  const config = readConfig(transferForm, step.config);
  return { config, destination: findDestination(project, config.destination) };
}

/** Whether the step converses and then waits for the caller. */
export function listens(ctx: ProjectContext, step: Step): boolean {
  return conversationOf(ctx, step) !== undefined && waits(ctx, step);
}

export function spoken(line: Line): boolean {
  return line.text.trim() !== "";
}

export function hangsUpSilently(step: Step | undefined): boolean {
  return step?.kind === "end" && !spoken(lineOf(step));
}

/** A destination's “when to use”, restored in full if an import truncated it and it has not been edited since. */
export function whenToUse({ name, whenToUse: text, origin = {} }: Destination): string {
  const imported = Object.values(origin).map((info) => textOf(objectOf(info).whenToUse));
  const whole =
    imported.find((candidate) => candidate.slice(0, DESTINATION_LIMITS.whenToUse) === text) ?? text;
  return whole.trim() || `The caller should be put through to ${name}`;
}

/** A tool's description (its own, or else `usual`), followed by its “when to use” note. */
export function describeTool(tool: Attachment | undefined, usual = ""): string {
  return [tool?.description?.trim() || usual, tool?.whenToUse?.trim()].filter(Boolean).join(" ");
}

/** An Opening hours step's schedule, for a model to compare with the time. */
export function hoursInWords(project: Project, step: Step): string {
  const { hours, holidays, timezone } = readConfig(openingHours.form, step.config);
  const open = hours
    .map(({ days, opens, closes }) => `${days.join(", ")} from ${opens} until ${closes}`)
    .join("; ");
  const closed = holidays
    .map(({ date, everyYear }) => (everyYear ? `${date} and that day of every year` : date))
    .join("; ");
  return `In ${timezone || project.settings.timezone} we are open ${open || "at no time"}.${closed && ` These holidays are closed all day: ${closed}.`}`;
}
