import { cutText } from "../utils/text.ts";
import type { Span } from "./tree.ts";

export const LIMITS = {
  /** What variables may add to one template. The rest is cut, since a longer text could not be held. */
  filledText: 10_000_000,
  /** Characters in one expression. */
  sourceLength: 20_000,
  /** Brackets, functions and `if`s inside one another. */
  depth: 250,
  /** Characters in text that an expression makes. */
  textLength: 1_000_000,
} as const;

/** Replaces the span with `insert`. */
export interface Fix extends Span {
  label: string;
  insert: string;
}

export interface ExpressionProblem extends Span {
  code: "syntax" | "type" | "unknown-variable" | "limit";
  message: string;
  /** The unknown variable. */
  name?: string;
  fix?: Fix;
}

export function replaceWith({ from, to }: Span, insert: string): Fix {
  return { from, to, insert, label: `Change to ${shorten(insert)}` };
}

/** Replaces spans that are in order and do not overlap. */
export function replaceSpans<Found extends Span>(
  source: string,
  spans: readonly Found[],
  replacement: (span: Found) => string,
): string {
  let result = "";
  let copied = 0;
  for (const span of spans) {
    result += source.slice(copied, span.from) + replacement(span);
    copied = span.to;
  }
  return result + source.slice(copied);
}

export function applyFix(source: string, fix: Fix): string {
  return replaceSpans(source, [fix], () => fix.insert);
}

/** Keeps what a message quotes to a readable length. */
export function shorten(text: string): string {
  return text.length > 80 ? `${cutText(text, 79)}…` : text;
}

/** Thrown to end an evaluation. `compile` catches it, so callers get the error as a value. */
export class Failure extends Error {
  readonly span: Span;

  constructor(message: string, span: Span) {
    super(message);
    this.span = span;
  }
}
