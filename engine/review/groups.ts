import { groupBy } from "../../utils/group-by.ts";
import type { ExitVerdict, ExploreFinding } from "./explore.ts";
import { FINDING_TITLES } from "./finding-titles.ts";

// A large flow repeats one fault many times. Grouping keeps the repeats from hiding the rest.

/** A group with more items starts collapsed, so that the next is in view. */
export const MOST_EXPANDED = 5;

export interface Group<T> {
  title: string;
  items: T[];
}

function titledGroups<T>(all: readonly T[], titleOf: (item: T) => string): Group<T>[] {
  return Array.from(groupBy(all, titleOf), ([title, items]) => ({ title, items }));
}

/** One group for each kind, in the order of the findings. */
export function groupFindings(findings: readonly ExploreFinding[]): Group<ExploreFinding>[] {
  return titledGroups(findings, ({ code }) => FINDING_TITLES[code]);
}

/** One group for each reason. Those about rules come first, then the rarest. */
export function groupImpossible(exits: readonly ExitVerdict[]): Group<ExitVerdict>[] {
  const impossible = exits.filter(({ status }) => status === "impossible");
  const ofRule = ({ items }: Group<ExitVerdict>): number => Number(items.some(({ isRule }) => isRule));
  return titledGroups(impossible, ({ reason = "" }) => reason).sort(
    (a, b) => ofRule(b) - ofRule(a) || a.items.length - b.items.length,
  );
}
