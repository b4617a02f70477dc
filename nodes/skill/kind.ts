import { Sparkles } from "lucide";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import { placeholderFor } from "../../engine/call/request.ts";
import { argumentsField, descriptionField, parametersFrom } from "../use-tool/arguments.ts";
import { responseFieldsField, sampleField, SERVICE_FAILURES } from "../use-tool/response.ts";
import { jsonOrText } from "../../utils/json-text.ts";
import { checkToolName, toolName } from "../use-tool/tool-name.ts";

const form = {
  description: { ...descriptionField, placeholder: "Sums up the call for the support desk." },
  instructions: field.template("Instructions", {
    required: true,
    multiline: true,
    help: "A separate model call gets these and the conversation, and nothing of the agent's prompt.",
  }),
  when: field.select("Runs", [
    { value: "during", label: "During the call" },
    { value: "after", label: "After the call" },
    { value: "both", label: "During and after the call" },
  ]),
  arguments: { ...argumentsField, showIf: { key: "when", is: ["during", "both"] } },
  responseFields: { ...responseFieldsField, help: "Name a field, and the model is asked to answer in JSON." },
  sample: sampleField,
};

export type SkillConfig = ConfigOf<typeof form>;

export const skill = defineLibraryKind({
  kind: "skill",
  label: "Skill",
  description: "A separate model call with its own instructions, during or after the call.",
  icon: Sparkles,
  colour: "pink",
  group: "Tools",
  form,
  summary: ({ when }) => form.when.options.find(({ value }) => value === when)?.label ?? "",
  locals: (config) => config.arguments.map(({ name }) => name),
  check: (_config, ctx) => checkToolName(ctx),
  operation: {
    service: { id: "skill", builtIn: { label: "Skills", sends: "Sends the conversation to the model" } },
    tools: (config, { name }) => [
      {
        name: toolName(name),
        description: config.description,
        sample: config.sample.trim() === "" ? placeholderFor(config.instructions) : jsonOrText(config.sample),
        ...parametersFrom(config.when === "after" ? [] : config.arguments),
      },
    ],
    failures: SERVICE_FAILURES,
    workbench: ["run", "conversation"],
    responseFields: ({ responseFields }) => responseFields,
    unavailable: ({ when }) => (when === "after" ? "It runs only after the call" : undefined),
    runsAfterCall: ({ when }) => when !== "during",
  },
});
