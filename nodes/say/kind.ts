import { Volume2 } from "lucide";
import { NEXT } from "../../engine/kinds/exits.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { finish } from "../../engine/call/move.ts";
import { lineSummary } from "./line.ts";

export const say = defineKind({
  kind: "say",
  label: "Say",
  description: "Speaks a line and moves on without waiting for a reply.",
  icon: Volume2,
  colour: "blue",
  group: "Talk",
  form: {
    line: field.line("Words", { required: true, placeholder: "Thanks for calling." }),
    uninterrupted: field.toggle("Finish even if the caller speaks", {
      advanced: true,
      help: "For notices that must be heard in full.",
    }),
  },
  step: { summary: ({ line }) => lineSummary(line), exits: () => [NEXT], speaks: () => true },
  behaviour: {
    saying: {
      enter(call, { config }) {
        call.say(config.line, config.uninterrupted ? { voiceInterrupts: false } : {});
        return finish("next");
      },
    },
  },
});
