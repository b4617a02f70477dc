import type * as z from "zod";
import { valueAt } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";

const TYPE_WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

/**
 * Parses with a zod schema. A failure's message is a lower-case clause, to follow a prefix such as "It is damaged:".
 */
export function readShape<T>(schema: z.ZodType<T>, value: unknown): Result<T> {
  try {
    const parsed = schema.safeParse(value);
    return parsed.success ? succeed(parsed.data) : fail(describeShapeFault(parsed.error, value));
  } catch (error) {
    // Zod spreads all its issues into one call, which overflows the stack past about 100,000.
    if (error instanceof RangeError) return fail("too many of its values are missing or wrong to list them.");
    throw error;
  }
}

/** Describes zod's first issue, with its path. */
export function describeShapeFault(error: z.ZodError, value: unknown): string {
  const issue = error.issues[0];
  if (!issue) return "it cannot be read.";
  const path = issue.path.filter((key) => typeof key !== "symbol");
  const location =
    path
      .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
      .join("")
      .replace(/^\./, "") || "the file";
  if (valueAt(value, path) === undefined) return `${location} is missing.`;
  if (issue.code === "invalid_type")
    return `${location} should be ${TYPE_WORDS[issue.expected] ?? issue.expected}.`;
  if (issue.code === "invalid_value") return `${location} should be one of ${issue.values.join(", ")}.`;
  if (issue.code === "invalid_union" && "options" in issue && issue.options?.length)
    return `${location} should be one of ${issue.options.join(", ")}.`;
  if (issue.code === "invalid_format" && issue.format === "datetime")
    return `${location} should be a time such as 2026-03-03T15:00:00Z.`;
  if (issue.code === "too_small") return `${location} is empty or too small.`;
  return `${location} has a value that cannot be used.`;
}
