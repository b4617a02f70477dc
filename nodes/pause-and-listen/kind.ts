import { Ear } from "lucide";
import { defineKind } from "../../engine/kinds/kind.ts";
import { finish } from "../../engine/call/move.ts";

export const pauseAndListen = defineKind({
  kind: "pause-and-listen",
  label: "Pause and listen",
  description:
    "Lets the agent stay silent when the caller asks for a moment. Long silence still ends the call.",
  icon: Ear,
  colour: "blue",
  group: "Talk",
  form: {},
  tool: {
    reserves: ["pause_and_listen"],
    offer: () => [
      {
        name: "pause_and_listen",
        description: "Say nothing until they speak again. Use it when they ask for a moment.",
        parameters: { type: "object", properties: {} },
      },
    ],
  },
  behaviour: {
    pausing: {
      enter: () => ({ ...finish("done", "Waiting for them to speak."), quiet: true }),
    },
  },
});
