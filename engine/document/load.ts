import type * as z from "zod";
import { isJsonObject, valueAt, type JsonObject } from "../../utils/json.ts";
import { FILE_LIMITS } from "./limits.ts";
import { MIGRATIONS } from "./migrations.ts";
import { FORMAT_VERSION, projectSchema, type Project } from "./project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";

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

/** The value with its defaults filled in, or the end of a sentence that says what is wrong with it. */
export function readShape<T>(schema: z.ZodType<T>, value: unknown): Result<T> {
  try {
    const parsed = schema.safeParse(value);
    return parsed.success ? succeed(parsed.data) : fail(describeShapeFault(parsed.error, value));
  } catch (error) {
    // Zod spreads all of its findings into one call, which overflows the stack past about 100,000.
    if (error instanceof RangeError) return fail("too many of its values are missing or wrong to list them.");
    throw error;
  }
}

/** The first thing that is wrong with a value's shape, and where. */
export function describeShapeFault(error: z.ZodError, value: unknown): string {
  const issue = error.issues[0];
  if (!issue) return "it cannot be read.";
  const path = issue.path.filter((key) => typeof key !== "symbol");
  const place =
    path
      .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
      .join("")
      .replace(/^\./, "") || "the file";
  if (valueAt(value, path) === undefined) return `${place} is missing.`;
  if (issue.code === "invalid_type")
    return `${place} should be ${TYPE_WORDS[issue.expected] ?? issue.expected}.`;
  if (issue.code === "invalid_value") return `${place} should be one of ${issue.values.join(", ")}.`;
  if (issue.code === "invalid_union" && "options" in issue && issue.options?.length)
    return `${place} should be one of ${issue.options.join(", ")}.`;
  if (issue.code === "invalid_format" && issue.format === "datetime")
    return `${place} should be a time such as 2026-03-03T15:00:00Z.`;
  if (issue.code === "too_small") return `${place} is empty or too small.`;
  return `${place} has a value that cannot be used.`;
}

const TYPE_WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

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
