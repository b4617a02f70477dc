import { MessageCircle } from "lucide";
import { error } from "../../engine/document/problem.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import { descriptionField } from "../use-tool/arguments.ts";
import { SERVICE_FAILURES } from "../use-tool/response.ts";
import { checkToolName, toolName } from "../use-tool/tool-name.ts";

export const WHATSAPP_HOST = "graph.facebook.com";
export const GRAPH_VERSION = "v24.0";

const form = {
  description: { ...descriptionField, placeholder: "Sends the caller a confirmation of their booking." },
  phoneNumberId: field.text("Phone number ID", {
    required: true,
    help: "From WhatsApp Manager. It is not the phone number itself.",
  }),
  token: field.template("Access token", {
    required: true,
    secrets: true,
    credential: true,
    placeholder: "{{vars.whatsapp_token}}",
  }),
  template: field.text("Approved template", { required: true, placeholder: "order_confirmation" }),
  language: field.text("Template's language", { initial: "en_US", required: true }),
  parameters: field.list("Template's values", "value", {
    value: field.template("Value", { required: true }),
    name: field.text("Name", { advanced: true, help: "Only for a template with named values." }),
  }),
  to: field.template("Send to", { initial: "{{caller_number}}", required: true }),
  testNumber: field.text("Test number", {
    format: "phone",
    help: "Simulated calls and Run send here instead. With none, they send nothing.",
  }),
};

export type WhatsAppConfig = ConfigOf<typeof form>;

export const whatsapp = defineLibraryKind({
  kind: "whatsapp",
  label: "WhatsApp message",
  description: "Sends an approved template, filled from the call's variables.",
  icon: MessageCircle,
  colour: "green",
  group: "Connections",
  form,
  summary: ({ template }) => (template ? `Template ${template}` : "No template yet"),
  check: ({ phoneNumberId }, ctx) => [
    ...checkToolName(ctx),
    ...(/^\d*$/.test(phoneNumberId.trim())
      ? []
      : [
          error("bad-format", "The phone number ID may hold only digits. Copy it from WhatsApp Manager.", [
            "phoneNumberId",
          ]),
        ]),
  ],
  operation: {
    service: { id: "whatsapp", builtIn: { label: "WhatsApp", sends: "Messages the test number only" } },
    tools: ({ description, template }, { name }) => [
      {
        name: toolName(name),
        description: description || `Send the WhatsApp message "${template}".`,
        parameters: { type: "object", properties: {} },
        sample: { sent: true },
      },
    ],
    failures: SERVICE_FAILURES,
    workbench: ["run"],
    // With a test number, a simulated call reaches nobody but the designer.
    changesSomething: ({ testNumber }) => testNumber === "",
    hosts: () => [WHATSAPP_HOST],
  },
});
