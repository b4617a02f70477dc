import { isJsonObject, valueAt, type JsonObject } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { FILE_LIMITS } from "./limits.ts";
import { MIGRATIONS } from "./migrations.ts";
import { FORMAT_VERSION, projectSchema, type Project } from "./project.ts";
import { readShape } from "./read-shape.ts";

export function isProjectFile(value: unknown): value is JsonObject {
  return isJsonObject(value) && value.format === "callboard";
}

/** A project from a later release can be looked at, but saving it here could damage it. */
export function isFromNewerRelease(project: Project): boolean {
  return project.version > FORMAT_VERSION;
}

/** The one way from stored data to a project: migrates it, checks its shape and fills in defaults. */
export function loadProject(value: unknown): Result<Project> {
  if (!isProjectFile(value)) return fail('This is not a Callboard project: it has no "format": "callboard".');
  let stored = value;
  for (const migration of MIGRATIONS) {
    if (stored.version === migration.from)
      stored = { ...migration.migrate(stored), version: migration.from + 1 };
  }
  const stepCount = countSteps(stored);
  if (stepCount > FILE_LIMITS.steps) {
    return fail(`The project has ${stepCount} steps, past the limit of ${FILE_LIMITS.steps}.`);
  }
  const parsed = readShape(projectSchema, stored);
  if (!parsed.ok) {
    const newer = typeof stored.version === "number" && stored.version > FORMAT_VERSION;
    return fail(
      newer
        ? "This project was saved by a newer Callboard. Update Callboard to open it."
        : `The project is damaged: ${parsed.message}`,
    );
  }
  const repeated = repeatedId(parsed.value);
  return repeated ? fail(`The project is damaged: ${repeated}`) : succeed(parsed.value);
}

function countSteps(stored: JsonObject): number {
  const flows: unknown[] = Array.isArray(stored.flows) ? stored.flows : [];
  return flows.reduce<number>((sum, flow) => sum + Number(valueAt(flow, ["steps", "length"]) ?? 0), 0);
}

function repeatedId(project: Project): string | undefined {
  const groups = {
    steps: project.flows.flatMap((flow) => flow.steps),
    flows: project.flows,
    destinations: project.destinations,
    "library items": project.library,
  };
  for (const [name, items] of Object.entries(groups)) {
    const seen = new Set<string>();
    for (const { id } of items) {
      if (seen.has(id)) return `two ${name} have the id "${id}". Give one of them another id.`;
      seen.add(id);
    }
  }
  return undefined;
}
