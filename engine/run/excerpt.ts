import { cutText } from "../../expression-lang/index.ts";

/** The first words of a text, on one line. */
export function excerpt(text: string, length = 120): string {
  const line = cutText(text.trim(), length * 2).replace(/\s+/g, " ");
  return line.length > length ? `${cutText(line, length - 1).trimEnd()}…` : line;
}

export function placeholderFor(instruction: string): string {
  return `[${excerpt(instruction)}]`;
}
