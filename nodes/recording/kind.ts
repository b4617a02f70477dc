import { CircleDot, CirclePause } from "lucide";
import { failWith, finish, wait } from "../../engine/call/move.ts";
import type { Behaviour, Here } from "../../engine/kinds/behaviour/phase.ts";
import type { AnyKind } from "../../engine/kinds/catalog.ts";
import { RETURNS_TO_AGENT } from "../../engine/kinds/exits.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { SET_RECORDING, SET_RECORDING_OUTCOMES, type SetRecordingPayload } from "./service.ts";

function switching(wantsRecording: (here: Here<object>) => boolean): Behaviour<object> {
  return {
    switching: {
      enter(call, here) {
        const payload: SetRecordingPayload = { recording: wantsRecording(here) };
        if (payload.recording === call.context.recording)
          return finish("done", `Recording was already ${payload.recording ? "on" : "paused"}.`);
        const question = `Does the recording ${payload.recording ? "resume" : "pause"}?`;
        return wait({
          type: "outside",
          service: SET_RECORDING,
          question,
          payload,
          outcomes: SET_RECORDING_OUTCOMES,
        });
      },
      answered(call, here) {
        const on = wantsRecording(here);
        if (here.answer.outcome !== "done")
          return failWith(
            "failed",
            on
              ? "Recording could not be resumed."
              : "Recording could not be paused, so the call is still being recorded.",
          );
        call.setRecording(on);
        return finish("done", on ? "Recording resumed." : "Recording paused.");
      },
    },
  };
}

const onThePhone = {
  colour: "amber",
  group: "Phone",
  form: {},
  channel: () => "phone" as const,
  services: [{ id: SET_RECORDING, repeatable: true }],
} as const;
const DONE = { id: "done", label: "Done", type: "outcome" } as const;
const FAILED = { id: "failed", label: "Failed", type: "outcome", collapsible: true } as const;

const stopRecording = defineKind({
  ...onThePhone,
  kind: "stop-recording",
  label: "Stop recording",
  description: "Pauses the recording, such as before a card number.",
  icon: CirclePause,
  step: {
    summary: () => ["What follows is not recorded"],
    // What follows was meant to be off the record, so a failure must not lead on to it.
    exits: () => [DONE, { ...FAILED, ...RETURNS_TO_AGENT }],
  },
  behaviour: switching(() => false),
});

const resumeRecording = defineKind({
  ...onThePhone,
  kind: "resume-recording",
  label: "Resume recording",
  description: "Starts a paused recording again.",
  icon: CircleDot,
  step: {
    summary: () => ["What follows is recorded"],
    exits: () => [DONE, { ...FAILED, fallback: "done", unlinked: "Goes on unrecorded" }],
  },
  behaviour: switching(() => true),
});

const NO_ARGUMENTS = { type: "object", properties: {} };

/** One kind offers both tools, so that an agent that can pause the recording can also resume it. */
const recordingTools = defineKind({
  ...onThePhone,
  kind: "recording",
  label: "Pause and resume recording",
  description: "Lets the agent keep part of a call off the recording.",
  icon: CirclePause,
  tool: {
    reserves: ["pause_recording", "resume_recording"],
    offer: () => [
      {
        name: "pause_recording",
        description: "Pause the call's recording before the caller gives sensitive details.",
        parameters: NO_ARGUMENTS,
      },
      {
        name: "resume_recording",
        description: "Resume the call's recording once the sensitive part is over.",
        parameters: NO_ARGUMENTS,
      },
    ],
  },
  behaviour: switching(({ tool }) => tool?.name === "resume_recording"),
});

export const recordingKinds: readonly AnyKind[] = [stopRecording, resumeRecording, recordingTools];
