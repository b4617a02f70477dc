import { PenLine } from "lucide";
import { cast, showValue, toText, type Value } from "../../expression-lang/index.ts";
import { finish } from "../../engine/call/move.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { extractionFieldForm, extractionFieldsFrom } from "../extract/fields.ts";

const SAMPLES = { text: "example", number: "1", boolean: "true" };

export const setVariable = defineKind({
  kind: "set-variable",
  label: "Set a workflow variable",
  description:
    "Lets the agent note values for the steps that follow. They arrive when the call leaves this step.",
  icon: PenLine,
  colour: "teal",
  group: "Data",
  form: {
    variables: field.list("Variables it may set", "variable", extractionFieldForm, {
      required: true,
      unique: "variable",
      help: "It can set no others.",
    }),
  },
  tool: {
    reserves: ["set_workflow_variable"],
    unavailable: (_config, { throughFlow }) =>
      throughFlow ? undefined : "The call was pointed straight at this agent",
    offer({ variables }) {
      const fields = extractionFieldsFrom(variables);
      const list = fields.map(({ name, type, description, choices }) =>
        [`${name} (${choices?.join(", ") ?? type})`, description].filter(Boolean).join(": "),
      );
      return [
        {
          name: "set_workflow_variable",
          description: `Note a value for the steps that follow this conversation.\n${list.join("\n")}`,
          parameters: {
            type: "object",
            properties: {
              name: { type: "string", enum: fields.map(({ name }) => name) },
              value: { type: "string" },
            },
            required: ["name", "value"],
          },
          lenient: ["value"],
          examples: fields.flatMap(({ name, type, choices }) =>
            (choices ?? (type === "boolean" ? ["true", "false"] : [SAMPLES[type]])).map((value) => ({
              name,
              value,
            })),
          ),
        },
      ];
    },
  },
  behaviour: {
    setting: {
      enter(call, { config, tool }) {
        const given = tool?.arguments.value;
        const variable = extractionFieldsFrom(config.variables).find(
          ({ name }) => name === tool?.arguments.name,
        );
        if (!variable)
          return finish("refused", "Nothing was set: that variable is not one that you may set.");
        if (given === undefined || typeof given === "object")
          return finish("refused", "Nothing was set: value must be text, a number, or true or false.");
        const typed = cast(given as Value, variable.type);
        if (!typed.ok) return finish("refused", `Nothing was set: ${typed.message}`);
        if (variable.choices && !variable.choices.includes(toText(typed.value)))
          return finish(
            "refused",
            `Nothing was set: ${variable.name} must be one of ${variable.choices.join(", ")}.`,
          );
        call.setOnLeaving(variable.name, typed.value);
        return finish("done", `${variable.name} will be ${showValue(typed.value)} in the steps that follow.`);
      },
    },
  },
});
