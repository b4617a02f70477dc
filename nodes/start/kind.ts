import { Play } from "lucide";
import { NEXT } from "../../engine/kinds/exits.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { finish, wait } from "../../engine/call/move.ts";

export const start = defineKind({
  kind: "start",
  label: "Start",
  description: "Where the call begins, and who speaks first.",
  icon: Play,
  colour: "green",
  group: "Flow",
  form: {
    speaksFirst: field.select("Who speaks first", [
      { value: "agent", label: "The agent" },
      { value: "caller", label: "The caller" },
    ]),
    waitSeconds: field.number("Begin anyway after", {
      initial: 10,
      min: 1,
      max: 7200,
      unit: "seconds",
      showIf: { key: "speaksFirst", is: ["caller"] },
    }),
  },
  step: {
    summary: ({ speaksFirst }) => (speaksFirst === "caller" ? ["Waits for the caller to speak"] : []),
    exits: () => [NEXT],
    boundary: () => "start",
  },
  behaviour: {
    starting: {
      enter(call, { config }) {
        const opensTheCall = call.leg.previousStep === null;
        if (config.speaksFirst === "agent" || !opensTheCall) return finish("next");
        return wait({ type: "listen" }, { seconds: config.waitSeconds });
      },
      answered: () => finish("next"),
    },
  },
});
