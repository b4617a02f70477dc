import { Split } from "lucide";
import { defineKind } from "../../engine/kinds/kind.ts";
import { finish } from "../../engine/call/move.ts";

export const branch = defineKind({
  kind: "branch",
  label: "Branch",
  description: "Routes the call at once, by the first condition that holds.",
  icon: Split,
  colour: "amber",
  group: "Flow",
  form: {},
  step: { summary: () => [], routes: () => true },
  behaviour: {
    routing: {
      enter: () => finish("done"),
    },
  },
});
