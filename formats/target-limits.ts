import { warning, type Problem } from "../engine/document/problem.ts";
import { findStep } from "../engine/document/lookup.ts";
import { stepName } from "../engine/kinds/catalog.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import type { Exported } from "./export.ts";
import { EXPORT_TARGETS, type TargetId } from "./targets.ts";

async function draftHere(ctx: ProjectContext, target: TargetId): Promise<Exported> {
  return (await import("./export.ts")).exportProject(ctx, target, { draft: true });
}

/** What the project's chosen runtime would lose, as warnings to show while drawing. */
export async function targetProblems(
  ctx: ProjectContext,
  draft: typeof draftHere = draftHere,
): Promise<Problem[]> {
  const target = EXPORT_TARGETS.find(({ id }) => id === ctx.project.settings.target);
  if (!target) return [];
  const { report } = await draft(ctx, target.id);
  return report.flatMap(({ step: id, fidelity, note }) => {
    const step = findStep(ctx.project, id);
    if (!step || (fidelity !== "approximated" && fidelity !== "unsupported")) return [];
    const verdict = fidelity === "unsupported" ? "cannot run it" : "runs it differently";
    const message = `${stepName(ctx.catalog, step)}: ${target.label} ${verdict}. ${note}`;
    return [{ ...warning(`target-${fidelity}`, message), step: id }];
  });
}
