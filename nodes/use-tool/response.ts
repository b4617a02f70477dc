import { jsonOrText } from "../../utils/json-text.ts";
import type { Json } from "../../utils/json.ts";
import { field } from "../../engine/kinds/field.ts";
import type { OutsideOutcome } from "../../engine/call/request.ts";
import { extractionFieldForm } from "../extract/fields.ts";

/** The model is told at most this many characters of a response. Variables are filled from all of it. */
export const LONGEST_RESULT = 16_000;

export const responseFieldsField = field.list(
  "Keep from the response",
  "field",
  {
    path: field.text("Field", {
      placeholder: "order.items[0].name",
      help: "Left empty, the whole response.",
    }),
    variable: extractionFieldForm.variable,
    type: extractionFieldForm.type,
  },
  { unique: "variable" },
);

export const sampleField = field.code("Sample response", "json", {
  help: "What a simulated call gets back when nothing is sent.",
});

export const FAILURES = {
  error: { id: "error", label: "It reports an error" },
  refused: { id: "refused", label: "It refuses the key" },
  rateLimited: { id: "rate-limited", label: "It has had too many requests" },
  unreadable: { id: "unreadable", label: "Its reply cannot be read" },
  timeout: { id: "timeout", label: "It takes too long" },
} as const satisfies Record<string, OutsideOutcome>;

export type FailureOutcome = (typeof FAILURES)[keyof typeof FAILURES]["id"];

export const SERVICE_FAILURES: readonly OutsideOutcome[] = Object.values(FAILURES);
export const LOCAL_FAILURES: readonly OutsideOutcome[] = [FAILURES.error, FAILURES.timeout];

export function sampleFrom(text: string): Json {
  return text.trim() === "" ? {} : jsonOrText(text);
}
