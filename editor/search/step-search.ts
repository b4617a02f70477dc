import type { Flow, Step } from "../../engine/document/project.ts";
import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { summaryOf } from "../../engine/kinds/traits.ts";
import { usagesOf } from "../../engine/kinds/usages.ts";
import { memoizeLast } from "../../utils/weak-cache.ts";

export interface StepMatch {
  step: Step;
  flow: Flow;
  /** The step's text, from just before the match. */
  excerpt: string;
}

interface Searchable {
  step: Step;
  flow: Flow;
  name: string;
  texts: string[];
  everything: string;
}

const LEAD_IN = 24;

/** Search ignores case, accents and smart quotes. */
function normalize(text: string): string {
  return text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .toLowerCase();
}

export function searchWords(query: string): string[] {
  return normalize(query).split(/\s+/).filter(Boolean);
}

export function holdsAll(text: string, words: readonly string[]): boolean {
  const normalized = normalize(text);
  return words.every((word) => normalized.includes(word));
}

function searchable(ctx: ProjectContext, flow: Flow, step: Step): Searchable {
  const name = stepName(ctx.catalog, step);
  const written = usagesOf(ctx.catalog, step).flatMap(({ type, text }) => (type === "reference" ? [] : text));
  const labels = (step.conditions ?? []).flatMap(({ label }) => label ?? []);
  const texts = [...summaryOf(ctx, step), ...written, ...labels];
  const everything = normalize([name, kindOf(ctx.catalog, step).label, ...texts].join("\n"));
  return { flow, step, name: normalize(name), texts, everything };
}

const indexOf = memoizeLast((ctx: ProjectContext): Searchable[] =>
  ctx.project.flows.flatMap((flow) => flow.steps.map((step) => searchable(ctx, flow, step))),
);

function excerptOf({ texts }: Searchable, words: readonly string[]): string {
  const [first = ""] = words;
  const text =
    texts.find((each) => holdsAll(each, words)) ??
    texts.find((each) => holdsAll(each, [first])) ??
    texts[0] ??
    "";
  const found = normalize(text).indexOf(first);
  const earliest = Math.max(0, found - LEAD_IN);
  const wordStart = text.indexOf(" ", earliest) + 1;
  const start = earliest > 0 && wordStart > 0 && wordStart <= found ? wordStart : earliest;
  return `${start > 0 ? "…" : ""}${text.slice(start, start + 160)}`;
}

/** The steps of all flows that contain every word, ranked by name match, then phrase match. */
export function searchSteps(
  ctx: ProjectContext,
  query: string,
  limit: number,
): { matches: StepMatch[]; total: number } {
  const words = searchWords(query);
  const phrase = words.join(" ");
  const found = indexOf(ctx).flatMap((entry) => {
    const { name, everything } = entry;
    if (words.length === 0 || !words.every((word) => everything.includes(word))) return [];
    const tests = [
      name === phrase,
      name.startsWith(phrase),
      words.every((word) => name.includes(word)),
      everything.includes(phrase),
      true,
    ];
    return { entry, rank: tests.indexOf(true) };
  });
  const best = found.sort((a, b) => a.rank - b.rank).slice(0, limit);
  return {
    matches: best.map(({ entry }) => ({
      step: entry.step,
      flow: entry.flow,
      excerpt: excerptOf(entry, words),
    })),
    total: found.length,
  };
}
