import { FILE_LIMITS, PROJECT_LIMITS } from "../document/limits.ts";
import { allSteps } from "../document/lookup.ts";
import { measure } from "../document/measure.ts";
import type { Step } from "../document/project.ts";
import { stepName } from "../kinds/catalog.ts";
import { briefedSteps } from "../kinds/graph.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { usagesOf } from "../kinds/usages.ts";

function past(count: number, limit: number, things: string, owner = "The project"): string | undefined {
  return count > limit
    ? `${owner} has ${count.toLocaleString("en")} ${things}, past the limit of ${limit.toLocaleString("en")}.`
    : undefined;
}

function longestList({ conditions, tools, anywhere, config }: Step): number {
  let most = Math.max(conditions?.length ?? 0, tools?.length ?? 0, anywhere?.goBack?.length ?? 0);
  for (const key in config) {
    const value = config[key];
    if (Array.isArray(value)) most = Math.max(most, value.length);
  }
  return most;
}

function exceededVariableLimit(
  { project, catalog }: ProjectContext,
  steps: readonly Step[],
): string | undefined {
  const names = new Set(project.variables.map(({ name }) => name));
  let setters = 0;
  for (const step of steps) {
    for (const { type, text } of usagesOf(catalog, step)) {
      if (type !== "variable") continue;
      names.add(text);
      setters++;
    }
  }
  const count = Math.max(names.size, project.variables.length);
  const mostSetters = Math.floor(PROJECT_LIMITS.settersTimesVariables / count);
  return (
    past(count, PROJECT_LIMITS.variables, "variables") ??
    past(
      setters,
      mostSetters,
      "places that set one",
      `With ${count.toLocaleString("en")} variables, the project`,
    )
  );
}

function exceededPartLimit(ctx: ProjectContext): string | undefined {
  const { project, catalog } = ctx;
  const steps = allSteps(project);
  const crowded = steps.find((step) => longestList(step) > PROJECT_LIMITS.entries);
  return (
    past(steps.length, FILE_LIMITS.steps, "steps") ??
    past(project.flows.length - 1, PROJECT_LIMITS.subflows, "subflows") ??
    past(project.library.length, PROJECT_LIMITS.libraryItems, "library items") ??
    past(project.destinations.length, PROJECT_LIMITS.destinations, "destinations") ??
    past(steps.filter((step) => step.anywhere).length, PROJECT_LIMITS.anywhere, "from-anywhere steps") ??
    (crowded &&
      past(
        longestList(crowded),
        PROJECT_LIMITS.entries,
        "entries in one list",
        stepName(catalog, crowded),
      )) ??
    exceededVariableLimit(ctx, steps)
  );
}

function exceededBriefingLimit(ctx: ProjectContext): string | undefined {
  return briefedSteps(ctx, PROJECT_LIMITS.briefedSteps) > PROJECT_LIMITS.briefedSteps
    ? `Counted once for each transfer that uses them, the steps of briefings are past the limit of ${PROJECT_LIMITS.briefedSteps.toLocaleString("en")}. Link to one Transfer instead of repeating it.`
    : undefined;
}

/**
 * The limit that a project exceeds, if any. Both opening a file and making an edit check this, so any project that
 * can be drawn can be reopened.
 */
export function exceededLimit(ctx: ProjectContext): string | undefined {
  const { bytes, values, nesting } = measure(ctx.project);
  if (bytes >= FILE_LIMITS.characters)
    return `Saved, the project is larger than the limit of ${FILE_LIMITS.characters / 1e6} MB.`;
  return (
    past(values, FILE_LIMITS.values, "values") ??
    past(nesting, FILE_LIMITS.nesting, "levels of nested values") ??
    exceededPartLimit(ctx) ??
    exceededBriefingLimit(ctx)
  );
}
