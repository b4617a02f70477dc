import type { Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { counted } from "../../utils/text.ts";
import type { Line } from "../../engine/kinds/field.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { summaryOf } from "../../engine/kinds/traits.ts";
import { agentForm } from "../../nodes/agent/form.ts";
import { conversation } from "../../nodes/conversation/kind.ts";
import { extract } from "../../nodes/extract/kind.ts";
import { lengthWords, keypadForm } from "../../nodes/keypad/form.ts";

import { say } from "../../nodes/say/kind.ts";
import { hoursInWords } from "../toolkit/hours.ts";
import { lacksStep } from "../toolkit/losses.ts";
import { spoken, type Place, type Way } from "../toolkit/places.ts";
import type { Report } from "../toolkit/report.ts";

// An assistant is one prompt, so the steps that an agent goes through are written into it.

export interface Folding {
  ctx: ProjectContext;
  report: Report;
  /** What to do instead of going to a step, where a way ends in a tool call. */
  actionFor(from: Place, way: Way): string | undefined;
  /** What to do at a step that calls a tool, if it is one. */
  taskFor(place: Place): string | undefined;
  /** Whether a way needs no words in the prompt, because its tool's description says when. */
  isDescribed(from: Place, way: Way): boolean;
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

function taskOf({ ctx, report }: Folding, { step, listens }: Place, greeted: boolean): string[] {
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
      lacksStep(ctx, report, step);
      return [];
  }
}

function lead(way: Way, alone: boolean): string {
  if (way.type === "always") return alone ? "Then" : "Otherwise,";
  return way.type === "outcome" ? `If the outcome is "${way.label}",` : `If this holds: ${way.text} -`;
}

/** `greeter` is the agent whose greeting is already the first message. Empty if the tools say everything. */
export function foldSteps(folding: Folding, roots: readonly Place[], greeter: Step | undefined): string {
  const { ctx, report } = folding;
  const numbers = new Map(roots.map((place, index) => [place, index + 1]));
  const sections: { place: Place; task: string[]; ways: string[]; needed: boolean }[] = [];
  for (const place of numbers.keys()) {
    const ways = place.ways.map((way) => {
      const action = folding.actionFor(place, way);
      if (!action && !numbers.has(way.to)) numbers.set(way.to, numbers.size + 1);
      const anywhere =
        way.fromAnywhere && (way.to.step.anywhere?.goBackWhenDone || way.to.step.anywhere?.goBack?.length);
      const then =
        action ?? `go to step ${numbers.get(way.to)}${anywhere ? ", and come back here afterwards" : ""}`;
      return `- ${lead(way, place.ways.length === 1)} ${then}.`;
    });
    const task = folding.taskFor(place) ?? taskOf(folding, place, place.step === greeter);
    const needed =
      !place.listens ||
      place.step.kind !== "agent" ||
      !place.ways.every((way) => folding.isDescribed(place, way));
    sections.push({ place, task: [task].flat().filter(Boolean), ways, needed });
  }
  if (!sections.some(({ needed }) => needed)) return "";

  for (const { place } of sections) {
    const { step, ways, listens } = place;
    if (ways.some(({ type }) => type === "rule"))
      report.approximated(step, "Its rules are judged by the model.");
    if (
      sections.length === 1 &&
      step.kind === "agent" &&
      listens &&
      ways.every(({ type }) => type !== "always" && type !== "rule")
    )
      report.rewritten(step, "Its conditions are written into its prompt.");
    else if (step.kind !== "start")
      report.approximated(
        step,
        "It is written into the assistant's prompt, which the model may not follow step by step.",
      );
  }
  const body = sections.map(({ place, task, ways }) =>
    [`## Step ${numbers.get(place)}: ${stepName(ctx.catalog, place.step)}`, ...task, ...ways].join("\n"),
  );
  return [
    "# Steps of the call\nBegin at step 1. Stay at a step until one of its lines applies, and never mention the steps.",
    ...body,
  ].join("\n\n");
}
