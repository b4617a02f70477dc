import type { ExportContext } from "../toolkit/export/context.ts";
import type { Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { counted } from "../../utils/text.ts";
import type { Line } from "../../engine/kinds/field.ts";
import { summaryOf } from "../../engine/kinds/traits.ts";
import { conversation } from "../../nodes/conversation/kind.ts";
import { extract } from "../../nodes/extract/kind.ts";
import { lengthWords, keypadForm } from "../../nodes/keypad/form.ts";
import { agentConfig, hoursInWords, lineOf, spoken } from "../toolkit/export/steps.ts";
import { lacksStep } from "../toolkit/export/losses.ts";
import type { FlatStep, FlatLink } from "../toolkit/export/flat-flow.ts";

// An assistant is one prompt, so the steps that an agent goes through are written into it.

export interface InlineOptions {
  out: ExportContext;
  /** What to do instead of going to a step, where a link ends in a tool call. */
  actionFor(link: FlatLink): string | undefined;
  /** What to do at a step that calls a tool, if it is one. */
  taskFor(flat: FlatStep): string | undefined;
  /** Whether a link needs no line in the prompt, because its tool's description covers it. */
  isDescribed(link: FlatLink): boolean;
}

export function sayLine(line: Line): string {
  if (!spoken(line)) return "";
  return line.mode === "fixed" ? `Say exactly: "${line.text}"` : `In your own words: ${line.text}`;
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
        greeted ? "" : sayLine(agentConfig(step).greeting),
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
      return [sayLine(lineOf(step))];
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
      return [`Work out whether we are open now. ${hoursInWords(out.project, step)}`];
    }
    default:
      lacksStep(out, step);
      return [];
  }
}

function lead(link: FlatLink, alone: boolean): string {
  if (link.type === "always") return alone ? "Then" : "Otherwise,";
  return link.type === "outcome" ? `If the outcome is "${link.label}",` : `If this holds: ${link.text} -`;
}

/** The steps from `first` on as prompt text, or none if the tools say it all. `greeter`'s greeting is the first message. */
export function inlineSteps(
  options: InlineOptions,
  first: FlatStep | undefined,
  greeter: Step | undefined,
): string {
  const { ctx, report } = options.out;
  const numbers = new Map<FlatStep, number>(first ? [[first, 1]] : []);
  const sections: { flat: FlatStep; task: string[]; links: string[]; needed: boolean }[] = [];
  for (const flat of numbers.keys()) {
    const links = flat.links.map((link) => {
      const action = options.actionFor(link);
      if (!action && !numbers.has(link.to)) numbers.set(link.to, numbers.size + 1);
      const anywhere = link.fromAnywhere ? link.to.step.anywhere : undefined;
      const back =
        anywhere?.goBackWhenDone || anywhere?.goBack?.length ? ", and come back here afterwards" : "";
      const then = action ?? `go to step ${numbers.get(link.to)}${back}`;
      return `- ${lead(link, flat.links.length === 1)} ${then}.`;
    });
    const task = options.taskFor(flat) ?? taskOf(options.out, flat, flat.step === greeter);
    const needed = !flat.listens || flat.step.kind !== "agent" || !flat.links.every(options.isDescribed);
    sections.push({ flat, task: [task].flat().filter(Boolean), links, needed });
  }
  if (!sections.some(({ needed }) => needed)) return "";

  for (const { flat } of sections) {
    const { step, links, listens } = flat;
    if (links.some(({ type }) => type === "rule"))
      report.approximated(step, "Its rules are judged by the model.");
    const onlyWords = links.every(({ type }) => type !== "always" && type !== "rule");
    if (sections.length === 1 && step.kind === "agent" && listens && onlyWords)
      report.rewritten(step, "Its conditions are written into its prompt.");
    else if (step.kind !== "start")
      report.approximated(
        step,
        "It is written into the assistant's prompt, which the model may not follow step by step.",
      );
  }
  const body = sections.map(({ flat, task, links }) =>
    [`## Step ${numbers.get(flat)}: ${stepName(ctx.catalog, flat.step)}`, ...task, ...links].join("\n"),
  );
  return [
    "# Steps of the call\nBegin at step 1. Stay at a step until one of its lines applies, and never mention the steps.",
    ...body,
  ].join("\n\n");
}
