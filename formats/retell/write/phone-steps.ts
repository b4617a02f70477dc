import type { JsonObject } from "../../../utils/json.ts";
import { linkedStep } from "../../../engine/document/lookup.ts";
import type { Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { counted } from "../../../utils/text.ts";
import { keypadForm, lengthWords } from "../../../nodes/keypad/form.ts";
import { describeHours, scheduleForm } from "../../../nodes/opening-hours/schedule.ts";
import { sendText } from "../../../nodes/send-text/kind.ts";
import { sendTones } from "../../../nodes/send-tones/kind.ts";
import { routing } from "./routing.ts";
import { inWords, type Sheet } from "./sheet.ts";
import { noteRecipient } from "./tools.ts";
import { milliseconds } from "./writer.ts";

export function keypadNode(sheet: Sheet, step: Step): JsonObject {
  const { writer } = sheet;
  const config = readConfig(keypadForm, step.config);
  const length = lengthWords(config);
  const note =
    "Retell has no keypad step: its model judges the entry and counts the tries, and silence ends the call.";
  writer.note(step, "approximated", note);
  const description = `The ${length} that the caller has just typed, with any leading zeros`;
  const keep = sheet.add(step, "digits", {
    type: "extract_dynamic_variables",
    variables: [{ type: "string", name: writer.variables.nameOf(config.variable), description }],
    else_edge: sheet.elseEdge(step, sheet.target(step, "complete")),
  });
  const gaveUp = sheet.target(step, "incomplete");
  const tries = `The caller has tried ${counted(config.tries, "time")} without typing ${length}`;
  return {
    type: "conversation",
    instruction: writer.instruction(config.prompt),
    allow_dtmf_interruption: config.keysInterrupt,
    edges: [
      sheet.edge(step, "complete", inWords(`The caller has typed ${length} on the keypad`), keep),
      ...(gaveUp ? [sheet.edge(step, "incomplete", inWords(tries), gaveUp)] : []),
    ],
  };
}

export function openingHoursNode(sheet: Sheet, step: Step): JsonObject {
  const { writer } = sheet;
  const schedule = readConfig(scheduleForm, step.config);
  writer.note(step, "approximated", "Retell has no opening hours, so its model compares the time with them.");
  const now = `It is now {{current_time_${schedule.timezone.trim() || writer.project.settings.timezone}}}.`;
  const days = schedule.holidays
    .map(({ date, everyYear }) => (everyYear ? `${date.slice(5)} (month-day) of any year` : date))
    .join(", ");
  const open = `${now} That is within these hours, the closing time excluded: ${describeHours(schedule).join("; ")}.`;
  const holiday = days === "" ? undefined : sheet.target(step, "holiday");
  return {
    type: "branch",
    edges: [
      ...(holiday ? [sheet.edge(step, "holiday", inWords(`${now} Today is one of: ${days}.`), holiday)] : []),
      sheet.edge(
        step,
        "open",
        inWords(days === "" ? open : `${open} And today is none of: ${days}.`),
        sheet.target(step, "open"),
      ),
    ],
    else_edge: sheet.elseEdge(step, sheet.target(step, "closed")),
  };
}

/** The agent's own voicemail setting does the work. */
export function voicemailNode(sheet: Sheet, step: Step): JsonObject {
  const { writer } = sheet;
  writer.note(
    step,
    "rewritten",
    "It is the agent's voicemail setting, which Retell applies from the start of the call.",
  );
  if (linkedStep(writer.project, step, "voicemail"))
    writer.note(
      step,
      "approximated",
      "Retell hangs up after voicemail, so the steps that follow it never run.",
    );
  return { type: "branch", else_edge: sheet.elseEdge(step, sheet.target(step, "person")) };
}

export function smsNode(sheet: Sheet, step: Step): JsonObject {
  const { message, to } = readConfig(sendText.form, step.config);
  noteRecipient(sheet.writer, step, to);
  return {
    type: "sms",
    instruction: sheet.writer.instruction(message),
    success_edge: sheet.edge(step, "sent", inWords("Sent successfully"), sheet.target(step, "sent")),
    failed_edge: sheet.edge(step, "failed", inWords("Failed to send"), sheet.afterFailure(step)),
  };
}

export function pressDigitNode(sheet: Sheet, step: Step): JsonObject {
  const { writer } = sheet;
  const { source, digits, instruction, delaySeconds } = readConfig(sendTones.form, step.config);
  if (source === "fixed")
    writer.note(
      step,
      "approximated",
      "Retell's model presses the keys, and routes once the other side has spoken.",
    );
  if (linkedStep(writer.project, step, "failed"))
    writer.note(step, "approximated", "Retell has no exit for tones that fail.");
  return {
    type: "press_digit",
    instruction: writer.instruction({
      mode: "prompt",
      text: source === "fixed" ? `Press exactly these keys: ${digits}` : instruction,
    }),
    delay_ms: milliseconds(delaySeconds),
    ...routing(sheet, step),
  };
}
