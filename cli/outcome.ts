import { styleText } from "node:util";
import type { Result } from "../utils/result.ts";

/** A command's result. It is printed as `text`, or with `--json` as `json`. */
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

/** Colours text, if the terminal supports it. */
export function paint(colour: "red" | "yellow" | "green" | "dim" | "bold", text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}

/** Rewrites the progress line, on a TTY only. Empty text clears it. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${text}`);
}

/** Neutralises control characters in untrusted text, so that it cannot inject terminal escape sequences. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, " ");
}
