import { CornerUpLeft } from "lucide";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { hasWords, lineSummary } from "../say/line.ts";

export const returnStep = defineKind({
  kind: "return",
  label: "Return",
  description: "Leaves a subflow and goes back to the step that ran it.",
  icon: CornerUpLeft,
  colour: "violet",
  group: "Flow",
  form: { line: field.line("Say first") },
  step: {
    summary: ({ line }) => lineSummary(line),
    boundary: () => "return",
    speaks: ({ line }) => hasWords(line),
  },
  behaviour: {
    returning: {
      enter(call, { config }) {
        call.say(config.line);
        return { do: "return" };
      },
    },
  },
});
