import type { ExtractionField } from "../../engine/call/request.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";

/** The form of one extraction field. */
export const extractionFieldForm = {
  variable: field.variable("Variable", { required: true, typeKey: "type", choicesKey: "choices" }),
  type: field.select("Type", [
    { value: "text", label: "Text" },
    { value: "number", label: "Number" },
    { value: "boolean", label: "Yes or no" },
  ]),
  description: field.template("What it is", { placeholder: "The caller's full name" }),
  choices: field.texts("Allowed values", {
    advanced: true,
    showIf: { key: "type", is: ["text"] },
    help: "Left empty, any text will do.",
  }),
};

export function extractionFieldsFrom(
  rows: readonly ConfigOf<typeof extractionFieldForm>[],
): ExtractionField[] {
  return rows
    .filter(({ variable }) => variable !== "")
    .map(({ variable, type, description, choices }) => ({
      name: variable,
      type,
      description,
      choices: type === "text" && choices.length > 0 ? choices : undefined,
    }));
}

export function extractionFieldNames(rows: readonly { variable: string }[]): string {
  return rows
    .map(({ variable }) => variable)
    .filter(Boolean)
    .join(", ");
}
