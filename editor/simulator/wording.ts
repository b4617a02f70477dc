import { toText, type Value } from "../../expression-lang/index.ts";
import type { JsonObject } from "../../utils/json.ts";
import type { Source } from "../../engine/call/request.ts";

export const SOURCES: Record<Source, string> = {
  reviewer: "You chose",
  model: "Real model",
  default: "Sample",
  test: "Test call",
  explorer: "Explorer",
  live: "Live",
};

/** Text is quoted, so that "5" and 5 can be told apart. */
export function showValue(value: Value | undefined): string {
  if (value === undefined || value === null) return "not set";
  return typeof value === "string" ? `“${value}”` : toText(value);
}

export function seconds(milliseconds: number): string {
  return `${Math.max(0, Math.round(milliseconds / 1000))} s`;
}

const PARAMETER_TYPES = new Map<unknown, string>([
  ["string", "text"],
  ["number", "number"],
  ["integer", "whole number"],
  ["boolean", "true or false"],
  ["array", "list, as JSON"],
  ["object", "JSON"],
]);

export function parameterWords({ type }: JsonObject, required: boolean): string {
  return `${PARAMETER_TYPES.get(type) ?? "any value"}${required ? "" : ", optional"}`;
}
