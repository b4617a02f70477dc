import { MessageCircleMore } from "lucide";
import { defineKind } from "../../engine/kinds/kind.ts";
import { finish } from "../../engine/call/move.ts";
import { HINT_PARAMETER, showHint } from "./hint.ts";

export const thinkingHint = defineKind({
  kind: "thinking-hint",
  label: "Thinking hints",
  description: "Comes by itself in a chat, so that the agent can show what it is working on.",
  icon: MessageCircleMore,
  colour: "pink",
  group: "Web",
  form: {},
  channel: () => "chat",
  tool: {
    reserves: ["set_thinking_hint"],
    automatic: ({ channel }) => channel === "chat",
    offer: () => [
      {
        name: "set_thinking_hint",
        description: "Show the visitor a short hint while you work on something slow.",
        parameters: { type: "object", properties: { hint: HINT_PARAMETER }, required: ["hint"] },
        examples: [{ hint: "Looking into that…" }],
      },
    ],
  },
  behaviour: {
    showing: {
      enter: (call, { tool }) =>
        showHint(call, tool?.arguments.hint)
          ? finish("done", "The hint is showing.")
          : finish("refused", "No hint is showing: hint was empty."),
    },
  },
});
