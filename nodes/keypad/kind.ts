import { Grid3x3 } from "lucide";
import { counted } from "../../utils/text.ts";
import { error, warning, type Finding } from "../../engine/document/problem.ts";
import { finish } from "../../engine/call/move.ts";
import { defineKind, type CheckContext } from "../../engine/kinds/kind.ts";
import { lineSummary } from "../say/line.ts";
import { keypadBehaviour, PREVIEW_DIGITS } from "./behaviour.ts";
import { keypadForm, lengthWords, stepLength, timeoutCeiling, type KeypadConfig } from "./form.ts";

function entrySummary(config: KeypadConfig): string {
  const into = config.variable && ` into ${config.variable}`;
  return `${lengthWords(config)}${into} · ${counted(config.tries, "try", "tries")}`;
}

function check(config: KeypadConfig, { project, attachment }: CheckContext): Finding[] {
  const { timeoutSeconds, gapSeconds } = config;
  const { shortest, longest } = attachment ? { shortest: 1, longest: config.maxDigits } : stepLength(config);
  const ceiling = timeoutCeiling(project.settings);
  // Two seconds to find the keypad, plus time per digit. A tool's maximum is seldom reached, so it gets less per
  // digit.
  const needed = Math.ceil(2 + longest * (attachment ? 0.5 : 0.75));
  const findings: Finding[] = [];
  if (shortest > longest) {
    const message = `It asks for at least ${counted(shortest, "digit")} but at most ${longest}. Change one of the two.`;
    findings.push(error("keypad-length", message, ["shortest"]));
  }
  if (timeoutSeconds > ceiling) {
    const message = `Overall timeout is ${counted(timeoutSeconds, "second")}, and must stay a second inside the project's tool timeout. Lower it to ${ceiling}, or raise the tool timeout.`;
    findings.push(error("keypad-timeout", message, ["timeoutSeconds"]));
  } else if (timeoutSeconds < needed) {
    const message = `${counted(timeoutSeconds, "second")} is tight for typing ${counted(longest, "digit")}. Raise the overall timeout to ${needed}${needed > ceiling ? `, and the project's tool timeout to ${needed + 1}` : ""}.`;
    findings.push(warning("keypad-tight", message, ["timeoutSeconds"]));
  }
  if (gapSeconds >= timeoutSeconds) {
    const message = `Gap between digits is ${counted(gapSeconds, "second")}, so the overall timeout always comes first. Make it shorter than ${timeoutSeconds}.`;
    findings.push(error("keypad-gap", message, ["gapSeconds"]));
  }
  return findings;
}

export const keypad = defineKind({
  kind: "keypad",
  label: "Keypad",
  description: "Asks the caller to type digits, such as an account number or a menu choice.",
  icon: Grid3x3,
  colour: "amber",
  group: "Phone",
  form: keypadForm,
  channel: () => "phone",
  step: {
    summary: (config) => [...lineSummary(config.prompt), entrySummary(config)],
    exits: (config) => [
      { id: "complete", label: "Complete", type: "outcome" },
      {
        id: "incomplete",
        label: "Incomplete",
        type: "outcome",
        never:
          stepLength(config).shortest === 1 && config.finishKey === "none"
            ? "One digit is already a complete entry"
            : undefined,
      },
      { id: "no_input", label: "No input", type: "outcome", unlinked: "Ends the call" },
    ],
    waits: () => true,
    speaks: () => true,
    storesDigits(config) {
      const { shortest, longest } = stepLength(config);
      const sample = PREVIEW_DIGITS.slice(0, longest);
      return config.symbols || shortest < 1 || shortest > longest
        ? undefined
        : { variable: config.variable, exit: "complete", shortest, longest, sample };
    },
  },
  tool: {
    reserves: ["capture_keypad"],
    label: "Keypad capture",
    keysInterrupt: ({ keysInterrupt }) => keysInterrupt,
    offer: ({ maxDigits, finishKey }) => [
      {
        name: "capture_keypad",
        description: `Ask the caller to type up to ${counted(maxDigits, "digit")} on their keypad, and get them back. The tool speaks your request, so do not say it yourself.${finishKey === "none" ? "" : ` They can press ${finishKey} to finish.`}`,
        parameters: {
          type: "object",
          properties: {
            prompt: { type: "string", description: "The request, in the words that the caller should hear." },
            expected_digits: {
              type: "integer",
              minimum: 1,
              maximum: maxDigits,
              description: "How many digits there should be, if you know.",
            },
          },
          required: ["prompt"],
        },
        examples: [
          { prompt: "Please type the number on your keypad." },
          {
            prompt: "Please type the last digits of your account number.",
            expected_digits: Math.min(4, maxDigits),
          },
        ],
      },
    ],
  },
  check,
  behaviour: keypadBehaviour,
  wrongChannel: () => finish("no_input"),
});
