import { isJsonObject, type Json } from "../../utils/json.ts";

/** A tool's name for display: `transfer_call` becomes "Transfer call". */
export function toolWords(name: string): string {
  return name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}

/** What follows a tool's name in a sentence: ` with destination “Billing”`, or nothing. */
export function withInputs(given: Json): string {
  if (!isJsonObject(given)) return ` with ${JSON.stringify(given)}`;
  const inputs = Object.entries(given).map(
    ([name, value]) =>
      `${name.replaceAll("_", " ")} ${typeof value === "string" ? `“${value}”` : JSON.stringify(value)}`,
  );
  return inputs.length === 0 ? "" : ` with ${inputs.join(", ")}`;
}
