import { PhoneOff } from "lucide";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { endLeg } from "../../engine/call/move.ts";
import { hasWords, lineSummary } from "../say/line.ts";

export const end = defineKind({
  kind: "end",
  label: "End",
  description: "Says any last words, then hangs up.",
  icon: PhoneOff,
  colour: "red",
  group: "Flow",
  form: {
    line: field.line("Last words", { placeholder: "Thanks for calling. Goodbye." }),
    toolName: field.text("Tool name", {
      format: "tool-name",
      initial: "end_call",
      only: "tool",
      advanced: true,
      required: true,
      maxLength: 64,
    }),
  },
  step: {
    summary: ({ line }) => lineSummary(line),
    boundary: () => "hang-up",
    speaks: ({ line }) => hasWords(line),
  },
  tool: {
    reserves: ["end_call"],
    label: "End call",
    endsCall: true,
    offer: ({ toolName }) => [
      {
        name: toolName,
        description: "Hang up, once the conversation is finished and goodbyes have been said.",
        parameters: { type: "object", properties: {} },
      },
    ],
  },
  behaviour: {
    closing: {
      ends: ["agent_hangup"],
      enter(call, { config }) {
        call.say(config.line);
        return endLeg("agent_hangup");
      },
    },
  },
});
