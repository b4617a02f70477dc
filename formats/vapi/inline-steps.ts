import { type ExportContext } from "../toolkit/export/context.ts";
import type { Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { counted } from "../../utils/text.ts";
import type { Line } from "../../engine/kinds/field.ts";
import { summaryOf } from "../../engine/kinds/traits.ts";
import { agentForm } from "../../nodes/agent/form.ts";
import { conversation } from "../../nodes/conversation/kind.ts";
import { extract } from "../../nodes/extract/kind.ts";
import { lengthWords, keypadForm } from "../../nodes/keypad/form.ts";

import { say } from "../../nodes/say/kind.ts";
import { hoursInWords } from "../toolkit/export/hours.ts";
import { lacksStep } from "../toolkit/export/losses.ts";
import { spoken, type FlatStep, type Transition } from "../toolkit/export/flat-flow.ts";

// An assistant is one prompt, so the steps that an agent goes through are written into it.

export interface InlineOptions {
  out: ExportContext;
  /** What to do instead of going to a step, where a way ends in a tool call. */
  actionFor(from: FlatStep, transition: Transition): string | undefined;
  /** What to do at a step that calls a tool, if it is one. */
  taskFor(flat: FlatStep): string | undefined;
  /** Whether a way needs no words in the prompt, because its tool's description says when. */
  isDescribed(from: FlatStep, transition: Transition): boolean;
}

export function sayLine(line: Line): string {
  return !spoken(line)
    ? ""
    : line.mode === "fixed"
      ? `Say exactly: "${line.text}"`
      : `In your own words: ${line.text}`;
}

function findOut(rows: readonly { variable: string; description: string }[]): string {
  return rows.length === 0
    ? ""
    : `Note from the conversation: ${rows.map(({ variable, description }) => (description ? `${variable} (${description})` : variable)).join(", ")}.`;
}

function taskOf(out: ExportContext, { step, listens }: FlatStep, greeted: boolean): string[] {
  const { ctx, report } = out;
  switch (step.kind) {
    case "start":
    case "branch":
      return [];
    case "agent":
      return [
        greeted ? "" : sayLine(readConfig(agentForm, step.config).greeting),
        listens ? "Carry on the conversation." : "",
      ];
    case "conversation": {
      const { opening, instruction, collect } = readConfig(conversation.form, step.config);
      return [
        sayLine({ mode: "fixed", text: opening }),
        instruction,
        findOut(collect),
        listens ? "Wait for the reply." : "",
      ];
    }
    case "say":
      return [sayLine(readConfig(say.form, step.config).line)];
    case "extract":
      return [findOut(readConfig(extract.form, step.config).variables)];
    case "update-state":
      report.approximated(step, "No variable is set: the model keeps track by itself.");
      return [`Keep track, without saying so: ${summaryOf(ctx, step).join("; ")}.`];
    case "keypad": {
      const config = readConfig(keypadForm, step.config);
      const { prompt, variable, tries } = config;
      report.approximated(
        step,
        "Digits arrive as a message, and the model checks their length and counts the tries.",
      );
      return [
        sayLine(prompt),
        `Wait for ${lengthWords(config)} from the keypad, and note them as ${variable}. Allow ${counted(tries, "try", "tries")}.`,
      ];
    }
    case "opening-hours": {
      report.approximated(step, "The model compares the time with the hours.");
      return [`Work out whether we are open now. ${hoursInWords(ctx, step)}`];
    }
    default:
      lacksStep(out, step);
      return [];
  }
}

function lead(transition: Transition, alone: boolean): string {
  if (transition.type === "always") return alone ? "Then" : "Otherwise,";
  return transition.type === "outcome"
    ? `If the outcome is "${transition.label}",`
    : `If this holds: ${transition.text} -`;
}

/** `greeter` is the agent whose greeting is already the first message. Empty if the tools say everything. */
export function inlineSteps(
  options: InlineOptions,
  roots: readonly FlatStep[],
  greeter: Step | undefined,
): string {
  const { ctx, report } = options.out;
  const numbers = new Map(roots.map((flat, index) => [flat, index + 1]));
  const sections: { flat: FlatStep; task: string[]; transitions: string[]; needed: boolean }[] = [];
  for (const flat of numbers.keys()) {
    const transitions = flat.transitions.map((transition) => {
      const action = options.actionFor(flat, transition);
      if (!action && !numbers.has(transition.to)) numbers.set(transition.to, numbers.size + 1);
      const anywhere =
        transition.fromAnywhere &&
        (transition.to.step.anywhere?.goBackWhenDone || transition.to.step.anywhere?.goBack?.length);
      const then =
        action ??
        `go to step ${numbers.get(transition.to)}${anywhere ? ", and come back here afterwards" : ""}`;
      return `- ${lead(transition, flat.transitions.length === 1)} ${then}.`;
    });
    const task = options.taskFor(flat) ?? taskOf(options.out, flat, flat.step === greeter);
    const needed =
      !flat.listens ||
      flat.step.kind !== "agent" ||
      !flat.transitions.every((transition) => options.isDescribed(flat, transition));
    sections.push({ flat, task: [task].flat().filter(Boolean), transitions, needed });
  }
  if (!sections.some(({ needed }) => needed)) return "";

  for (const { flat } of sections) {
    const { step, transitions, listens } = flat;
    if (transitions.some(({ type }) => type === "rule"))
      report.approximated(step, "Its rules are judged by the model.");
    if (
      sections.length === 1 &&
      step.kind === "agent" &&
      listens &&
      transitions.every(({ type }) => type !== "always" && type !== "rule")
    )
      report.rewritten(step, "Its conditions are written into its prompt.");
    else if (step.kind !== "start")
      report.approximated(
        step,
        "It is written into the assistant's prompt, which the model may not follow step by step.",
      );
  }
  const body = sections.map(({ flat, task, transitions }) =>
    [`## Step ${numbers.get(flat)}: ${stepName(ctx.catalog, flat.step)}`, ...task, ...transitions].join("\n"),
  );
  return [
    "# Steps of the call\nBegin at step 1. Stay at a step until one of its lines applies, and never mention the steps.",
    ...body,
  ].join("\n\n");
}
