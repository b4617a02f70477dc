import { ScanText } from "lucide";
import { finish } from "../../engine/call/move.ts";
import { askToFill } from "../../engine/kinds/behaviour/ask-model.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { extractionFieldForm, extractionFieldsFrom, extractionFieldNames } from "./fields.ts";

export const extract = defineKind({
  kind: "extract",
  label: "Extract",
  description: "The model fills variables from the conversation so far. What it cannot find stays as it was.",
  icon: ScanText,
  colour: "teal",
  group: "Data",
  form: {
    variables: field.list("Variables", "variable", extractionFieldForm, {
      required: true,
      unique: "variable",
    }),
    toolName: field.text("Tool name", {
      format: "tool-name",
      initial: "extract_variables",
      only: "tool",
      advanced: true,
      required: true,
      maxLength: 64,
    }),
  },
  step: {
    summary: ({ variables }) =>
      extractionFieldNames(variables) ? [`Fills ${extractionFieldNames(variables)}`] : [],
    routes: () => true,
    needsAgent: () => true,
  },
  tool: {
    reserves: [],
    rank: "own",
    label: "Extract variables",
    repeatable: true,
    offer({ toolName, variables }) {
      const properties = extractionFieldsFrom(variables).map(({ name, type, description, choices }) => [
        name,
        { type: type === "text" ? "string" : type, description, ...(choices && { enum: choices }) },
      ]);
      const parameters = {
        type: "object",
        properties: Object.fromEntries(properties) as Record<string, never>,
      };
      return [
        { name: toolName, description: "Record these details once the caller has given them.", parameters },
      ];
    },
  },
  behaviour: {
    extracting: {
      enter(call, { config, tool }) {
        const fields = extractionFieldsFrom(config.variables);
        if (tool) call.fill(fields, { values: tool.arguments as Record<string, never> });
        else if (!call.agent)
          call.note("no-agent", "Nothing was filled in, because no agent has the call yet.");
        else if (fields.length > 0) return askToFill(call, fields);
        return finish("done", "Recorded.");
      },
      answered(call, { config, answer }) {
        call.fill(extractionFieldsFrom(config.variables), answer);
        return finish("done");
      },
    },
  },
});
