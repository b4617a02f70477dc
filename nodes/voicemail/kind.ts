import { Voicemail } from "lucide";
import { linkedStep } from "../../engine/document/lookup.ts";
import { endLeg, finish, wait, type Move } from "../../engine/call/move.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import type { Here } from "../../engine/kinds/behaviour/phase.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { lineSummary } from "../say/line.ts";
import { DETECT_VOICEMAIL, DETECT_VOICEMAIL_OUTCOMES, type DetectVoicemailPayload } from "./service.ts";

const form = {
  action: field.select("If voicemail answers", [
    { value: "hang-up", label: "Hang up" },
    { value: "message", label: "Leave a message" },
  ]),
  message: field.line("Message", {
    required: true,
    showIf: { key: "action", is: ["message"] },
    placeholder: "Sorry we missed you. Please call us back.",
    help: "Anyone may hear it, so leave out private details.",
  }),
  listenSeconds: field.number("Listen for up to", {
    only: "step",
    initial: 30,
    min: 5,
    max: 180,
    unit: "seconds",
    advanced: true,
    help: "If it is still unclear, the call goes on as if a person had answered.",
  }),
};

function reached(call: Call, { config, step, tool }: Here<ConfigOf<typeof form>>): Move {
  // A recorded greeting must not cut the message short.
  if (config.action === "message") call.say(config.message, { voiceInterrupts: false, keysInterrupt: false });
  if (!tool) call.notify({ type: "outcome", exit: "voicemail" });
  return !tool && linkedStep(call.project, step, "voicemail")
    ? finish("voicemail")
    : endLeg("voicemail_reached");
}

export const voicemail = defineKind({
  kind: "voicemail",
  label: "Voicemail detection",
  description: "On an outbound call, hangs up or leaves a message when voicemail answers.",
  icon: Voicemail,
  colour: "amber",
  group: "Phone",
  form,
  channel: () => "phone",
  step: {
    summary: ({ action, message }) =>
      action === "message"
        ? ["Outbound calls: leaves a message", ...lineSummary(message)]
        : ["Outbound calls: leaves no message"],
    exits: () => [
      { id: "person", label: "A person", type: "outcome" },
      { id: "voicemail", label: "Voicemail", type: "outcome", unlinked: "Hangs up" },
    ],
    speaks: ({ action }) => action === "message",
  },
  trySetups: () => [{ direction: "outbound" }],
  tool: {
    reserves: ["voicemail_detected"],
    unavailable: (_config, { direction }) => (direction === "outbound" ? undefined : "Outbound calls only"),
    offer: ({ action }) => [
      {
        name: "voicemail_detected",
        description: `Call this once you have heard a voicemail greeting instead of a person. It ${action === "message" ? "leaves a message and " : ""}hangs up.`,
        parameters: { type: "object", properties: {} },
      },
    ],
  },
  services: [{ id: DETECT_VOICEMAIL, repeatable: true }],
  behaviour: {
    detecting: {
      ends: ["voicemail_reached"],
      enter(call, here) {
        if (here.tool) return reached(call, here);
        if (call.setup.direction !== "outbound") {
          call.note("voicemail", "Voicemail detection was skipped, because this is an inbound call.");
          return finish("person");
        }
        const { listenSeconds } = here.config;
        const payload: DetectVoicemailPayload = { listenSeconds };
        const question = "Who answers the call?";
        return wait(
          {
            type: "outside",
            service: DETECT_VOICEMAIL,
            question,
            payload,
            outcomes: DETECT_VOICEMAIL_OUTCOMES,
          },
          { seconds: listenSeconds },
        );
      },
      answered: (call, here) =>
        here.answer.outcome === "voicemail" ? reached(call, here) : finish("person"),
    },
  },
});
