import type { Problem } from "../../engine/document/problem.ts";
import { groupBy } from "../../utils/group-by.ts";

/** A list this short is quicker to read than to expand. */
const MOST_UNGROUPED = 6;
const LEAST_IN_GROUP = 3;

/** Problems with identical messages, as for steps of the same name. */
export type Repeats = [Problem, ...Problem[]];

export interface Group {
  key: string;
  severity: Problem["severity"];
  count: number;
  /** The text common to its messages. Without it, the rows are listed ungrouped. */
  heading: string | undefined;
  rows: Repeats[];
}

/** A message starts with the name of its subject and a colon. */
export function splitMessage(message: string): { name: string; words: string } {
  const colon = message.indexOf(": ");
  return { name: message.slice(0, colon + 1), words: colon < 0 ? message : message.slice(colon + 2) };
}

/** A quoted or bracketed phrase counts as one token. */
function wordsOf(text: string): string[] {
  return text.match(/"[^"]*"|\([^)]*\)|\s+|[^\s"(]+/g) ?? [];
}

/** The first sentence with "…" where the messages differ, and any later one that they all have. */
function wordsInCommon(rows: readonly Repeats[]): string {
  const texts = rows.map(([{ message }]) => splitMessage(message).words);
  const [opening = "", ...later] = (texts[0] ?? "").split(/(?<=\.) (?=\p{Lu})/u);
  const all = texts.map(wordsOf);
  const common = wordsOf(opening).map((word) => (all.every((words) => words.includes(word)) ? word : "…"));
  const shared = later.filter((sentence) => texts.every((text) => text.includes(sentence)));
  const first = common
    .join("")
    .replace(/…(\s*…)+/g, "…")
    // Drop a ", so …" clause that differs between messages.
    .replace(/, so .*….*$/, ".");
  return [first, ...shared].join(" ");
}

/** Errors first. In a long list, problems with the same code share a heading. */
export function groupProblems(problems: readonly Problem[]): Group[] {
  const sorts = groupBy(problems, ({ severity, code }) => `${severity} ${code}`);
  return [...sorts]
    .map(([key, all]): Group => {
      const rows = [...groupBy(all, ({ message }) => message).values()];
      const collapses = problems.length > MOST_UNGROUPED && rows.length >= LEAST_IN_GROUP;
      const heading = collapses ? wordsInCommon(rows) : undefined;
      return { key, severity: all[0].severity, count: all.length, heading, rows };
    })
    .toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
}
