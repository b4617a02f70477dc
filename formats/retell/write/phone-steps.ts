import type { JsonObject } from "../../../utils/json.ts";
import type { Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { counted } from "../../../utils/text.ts";
import { keypadForm, lengthWords } from "../../../nodes/keypad/form.ts";
import { describeHours, scheduleForm } from "../../../nodes/opening-hours/schedule.ts";
import { sendText } from "../../../nodes/send-text/kind.ts";
import { sendTones } from "../../../nodes/send-tones/kind.ts";
import { routing } from "./routing.ts";
import type { FlowWriter } from "./flow-writer.ts";
import { reportRecipient } from "./tools.ts";
import { milliseconds } from "./writer.ts";

export function keypadNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  const config = readConfig(keypadForm, step.config);
  const length = lengthWords(config);
  const note =
    "Retell has no keypad step: its model judges the entry and counts the tries, and silence ends the call.";
  writer.report.approximated(step, note);
  const description = `The ${length} that the caller has just typed, with any leading zeros`;
  const variable = { type: "string", name: writer.variables.nameOf(config.variable), description };
  const store = flow.add(step, "digits", flow.extraction(step, [variable], flow.target(step, "complete")));
  const gaveUp = flow.target(step, "incomplete");
  const tries = `The caller has tried ${counted(config.tries, "time")} without typing ${length}`;
  return {
    type: "conversation",
    instruction: writer.instruction(config.prompt),
    allow_dtmf_interruption: config.keysInterrupt,
    edges: [
      flow.edge(step, "complete", `The caller has typed ${length} on the keypad`, store),
      ...(gaveUp ? [flow.edge(step, "incomplete", tries, gaveUp)] : []),
    ],
  };
}

export function openingHoursNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  const schedule = readConfig(scheduleForm, step.config);
  writer.report.approximated(step, "Retell has no opening hours, so its model compares the time with them.");
  const now = `It is now {{current_time_${schedule.timezone.trim() || writer.project.settings.timezone}}}.`;
  const days = schedule.holidays
    .map(({ date, everyYear }) => (everyYear ? `${date.slice(5)} (month-day) of any year` : date))
    .join(", ");
  const open = `${now} That is within these hours, the closing time excluded: ${describeHours(schedule).join("; ")}.`;
  const holiday = days === "" ? undefined : flow.target(step, "holiday");
  return {
    type: "branch",
    edges: [
      ...(holiday ? [flow.edge(step, "holiday", `${now} Today is one of: ${days}.`, holiday)] : []),
      flow.edge(
        step,
        "open",
        days === "" ? open : `${open} And today is none of: ${days}.`,
        flow.target(step, "open"),
      ),
    ],
    else_edge: flow.elseVia(step, "closed"),
  };
}

/** The agent's own voicemail setting does the work. */
export function voicemailNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  writer.report.rewritten(
    step,
    "It is the agent's voicemail setting, which Retell applies from the start of the call.",
  );
  if (writer.linked(step, "voicemail"))
    writer.report.approximated(
      step,
      "Retell hangs up after voicemail, so the steps that follow it never run.",
    );
  return { type: "branch", else_edge: flow.elseVia(step, "person") };
}

export function smsNode(flow: FlowWriter, step: Step): JsonObject {
  const { message, to } = readConfig(sendText.form, step.config);
  reportRecipient(flow.writer, step, to);
  return {
    type: "sms",
    instruction: flow.writer.instruction(message),
    success_edge: flow.edge(step, "sent", "Sent successfully", flow.target(step, "sent")),
    failed_edge: flow.edge(step, "failed", "Failed to send", flow.afterFailure(step)),
  };
}

export function pressDigitNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  const { source, digits, instruction, delaySeconds } = readConfig(sendTones.form, step.config);
  if (source === "fixed")
    writer.report.approximated(
      step,
      "Retell's model presses the keys, and routes once the other side has spoken.",
    );
  if (writer.linked(step, "failed"))
    writer.report.approximated(step, "Retell has no exit for tones that fail.");
  return {
    type: "press_digit",
    instruction: writer.instruction({
      mode: "prompt",
      text: source === "fixed" ? `Press exactly these keys: ${digits}` : instruction,
    }),
    delay_ms: milliseconds(delaySeconds),
    ...routing(flow, step),
  };
}
