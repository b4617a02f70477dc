import { styleText } from "node:util";
import type { Result } from "../utils/result.ts";

/** What a command did. It is printed as `text`, or with `--json` as `json`. */
export interface Outcome {
  /** 0: fine. 1: the flow has errors or a test failed. 2: the input or the call is unusable. */
  status: 0 | 1 | 2;
  json: unknown;
  text: string;
}

/** Stops a command with a message for its user and exit status 2. */
export class Unusable extends Error {}

export function usable<T>(result: Result<T>, subject: string): T {
  if (!result.ok) throw new Unusable(`${subject}: ${result.message}`);
  return result.value;
}

/** Colour, only on a terminal that wants it. */
export function paint(colour: "red" | "yellow" | "green" | "dim" | "bold", text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}

/** Replaces the line that says how far long work has come, only on a terminal. Empty text clears it. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${text}`);
}

/** Text from a file, made safe to print: it cannot move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, " ");
}
