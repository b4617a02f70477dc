import type { JsonObject } from "../../utils/json.ts";
import { mainFlow } from "../../engine/document/lookup.ts";
import type { Flow } from "../../engine/document/project.ts";
import { createStep } from "../../engine/edits/steps.ts";
import type { AnyKind } from "../../engine/kinds/catalog.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { boundaryOf, startOf } from "../../engine/kinds/traits.ts";

/** One entry in the list of steps: a kind, or a preset of one. */
export interface StepChoice {
  kind: AnyKind;
  label: string;
  description: string;
  config: JsonObject;
}

/** The steps that make sense in a flow: no second start, and no return from the main flow. */
export function choicesFor(ctx: ProjectContext, flow: Flow): StepChoice[] {
  return [...ctx.catalog.kinds.values()].flatMap((kind) => {
    if (!kind.step || kind.step.unlisted) return [];
    const boundary = boundaryOf(ctx, createStep(kind.kind, kind.kind));
    if (boundary === "start" && startOf(ctx, flow)) return [];
    if (boundary === "return" && flow === mainFlow(ctx.project)) return [];
    const plain = { label: kind.label, description: kind.description, config: {} };
    return [plain, ...(kind.step.presets ?? [])].map((choice) => ({ kind, ...choice }));
  });
}

/** The items that contain every word, best name match first. */
export function search<T extends { label: string; description: string }>(
  items: readonly T[],
  query: string,
): T[] {
  const wanted = query.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const holds = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const rank = ({ label }: T): number =>
    [label.toLowerCase() === wanted, label.toLowerCase().startsWith(wanted), holds(label), true].indexOf(
      true,
    );
  return items
    .filter(({ label, description }) => holds(`${label} ${description}`))
    .sort((a, b) => rank(a) - rank(b));
}
