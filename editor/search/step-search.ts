import type { Flow, Step } from "../../engine/document/project.ts";
import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { summaryOf } from "../../engine/kinds/traits.ts";
import { usagesOf } from "../../engine/kinds/usages.ts";

export interface StepMatch {
  step: Step;
  flow: Flow;
  /** The step's words from just before what was found. */
  excerpt: string;
}

interface Searchable {
  name: string;
  texts: string[];
  everything: string;
}

const LEAD_IN = 24;

/** Case, accents and curly quotes make no difference to a search. */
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

/** A summary can name a destination, an agent or a subflow, so the index lasts for one project context. */
const indexes = new WeakMap<ProjectContext, Map<Step, Searchable>>();

function searchable(ctx: ProjectContext, step: Step): Searchable {
  const index = indexes.get(ctx) ?? new Map<Step, Searchable>();
  indexes.set(ctx, index);
  let entry = index.get(step);
  if (!entry) {
    const name = stepName(ctx.catalog, step);
    const written = usagesOf(ctx.catalog, step).flatMap(({ type, text }) =>
      type === "reference" ? [] : text,
    );
    const labels = (step.conditions ?? []).flatMap(({ label }) => label ?? []);
    const texts = [...summaryOf(ctx, step), ...written, ...labels];
    entry = {
      name: normalize(name),
      texts,
      everything: normalize([name, kindOf(ctx.catalog, step).label, ...texts].join("\n")),
    };
    index.set(step, entry);
  }
  return entry;
}

/** Builds the index in slices that each stay well under a frame's worth of blocking. */
export async function prepareSearch(ctx: ProjectContext): Promise<void> {
  let sliceEnd = 0;
  for (const step of ctx.project.flows.flatMap((flow) => flow.steps)) {
    if (performance.now() > sliceEnd) {
      await new Promise((resume) => setTimeout(resume));
      sliceEnd = performance.now() + 10;
    }
    searchable(ctx, step);
  }
}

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

/** Steps of every flow that hold all the words: first by name, then by the phrase, then anywhere. */
export function searchSteps(
  ctx: ProjectContext,
  query: string,
  limit: number,
): { matches: StepMatch[]; total: number } {
  const words = searchWords(query);
  const phrase = words.join(" ");
  const found = ctx.project.flows.flatMap((flow) =>
    flow.steps.flatMap((step) => {
      const entry = searchable(ctx, step);
      const { name, everything } = entry;
      if (!words.every((word) => everything.includes(word))) return [];
      const tests = [
        name === phrase,
        name.startsWith(phrase),
        words.every((word) => name.includes(word)),
        everything.includes(phrase),
        true,
      ];
      return { step, flow, entry, rank: tests.indexOf(true) };
    }),
  );
  const best = found.sort((a, b) => a.rank - b.rank).slice(0, limit);
  return {
    matches: best.map(({ step, flow, entry }) => ({ step, flow, excerpt: excerptOf(entry, words) })),
    total: found.length,
  };
}
