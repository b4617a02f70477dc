import { counted } from "../../utils/text.ts";
import type { Settings } from "../../engine/document/project.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";

export const MOST_DIGITS = 32;

const digits = { min: 1, max: MOST_DIGITS, integer: true, unit: "digits" };
const ranged = { only: "step", showIf: { key: "length", is: ["range"] } } as const;

export const keypadForm = {
  prompt: field.line("Words", {
    only: "step",
    required: true,
    placeholder: "Please type your account number.",
  }),
  length: field.select(
    "Length",
    [
      { value: "exact", label: "Exact" },
      { value: "range", label: "A range" },
    ],
    { only: "step" },
  ),
  digits: field.number("Number of digits", {
    ...digits,
    initial: 4,
    only: "step",
    showIf: { key: "length", is: ["exact"] },
  }),
  shortest: field.number("At least", { ...digits, ...ranged, initial: 1 }),
  longest: field.number("At most", { ...digits, ...ranged, initial: 10 }),
  variable: field.variable("Keep the digits in", {
    only: "step",
    required: true,
    holds: "text",
    placeholder: "account_number",
    help: "They are kept as text, so 007123 keeps its zeros.",
  }),
  tries: field.number("Tries", { only: "step", initial: 3, min: 1, max: 10, integer: true }),
  maxDigits: field.number("Maximum digits", { ...digits, only: "tool", initial: 16 }),
  keepIn: field.variable("Also keep the digits in", {
    only: "tool",
    holds: "text",
    placeholder: "card_number",
    help: "While recording is paused the agent is not told the digits, so other tools must read them from here.",
  }),
  retry: field.line("Say before another try", {
    only: "step",
    advanced: true,
    initial: { mode: "fixed", text: "Sorry, I didn't get that." },
  }),
  finishKey: field.select(
    "Finish key",
    [
      { value: "#", label: "#" },
      { value: "*", label: "*" },
      { value: "none", label: "None" },
    ],
    { advanced: true, help: "Ends an entry early. The last digit of a full entry ends it too." },
  ),
  symbols: field.toggle("Count * and # as digits", {
    only: "step",
    advanced: true,
    help: "For menus. The finish key never counts.",
  }),
  timeoutSeconds: field.number("Overall timeout", {
    initial: 10,
    min: 1,
    unit: "seconds",
    advanced: true,
    help: "Counted from the end of the request. At most the project's tool timeout less 1 second.",
  }),
  gapSeconds: field.number("Gap between digits", {
    initial: 3,
    min: 0.5,
    unit: "seconds",
    advanced: true,
    help: "A pause this long ends the entry. Keep it below the overall timeout.",
  }),
  keysInterrupt: field.toggle("Keypresses interrupt the agent", {
    initial: true,
    advanced: true,
    help: "Even where the caller's speech may not.",
  }),
};

export type KeypadConfig = ConfigOf<typeof keypadForm>;

export interface Length {
  shortest: number;
  longest: number;
}

/** The valid length of a step's entry. */
export function stepLength({ length, digits: exact, shortest, longest }: KeypadConfig): Length {
  return length === "exact" ? { shortest: exact, longest: exact } : { shortest, longest };
}

/** Such as "1 digit" or "4 to 6 digits". */
export function lengthWords(config: KeypadConfig): string {
  const { shortest, longest } = stepLength(config);
  return `${shortest === longest ? "" : `${shortest} to `}${counted(longest, "digit")}`;
}

export function finishKeyOf({ finishKey }: KeypadConfig): string {
  return finishKey === "none" ? "" : finishKey;
}

/** The longest overall timeout. Past it the tool timeout would fire first, and the digits would be lost. */
export function timeoutCeiling({ toolTimeoutSeconds }: Settings): number {
  return Math.max(1, toolTimeoutSeconds - 1);
}
