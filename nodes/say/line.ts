import type { Line } from "../../engine/kinds/field.ts";
import { excerpt } from "../../utils/text.ts";

export function hasWords(line: Line): boolean {
  return line.text.trim() !== "";
}

/** A line as a card shows it: fixed words in quotes, an instruction without. */
export function lineSummary(line: Line): string[] {
  if (!hasWords(line)) return [];
  return [line.mode === "fixed" ? `“${excerpt(line.text, 160)}”` : excerpt(line.text, 160)];
}
