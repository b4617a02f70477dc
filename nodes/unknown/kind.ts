import { CircleHelp } from "lucide";
import { error } from "../../engine/document/problem.ts";
import { finish, wait } from "../../engine/call/move.ts";
import { defineKind } from "../../engine/kinds/kind.ts";

/** The fallback for a step from a newer release. It keeps the step's links, so that saving loses nothing. */
export const unknown = defineKind({
  kind: "unknown",
  label: "Unknown step",
  description:
    "This version of Callboard does not know this kind of step. Its settings are data as they are.",
  icon: CircleHelp,
  colour: "slate",
  group: "Flow",
  form: {},
  step: {
    summary: (_, { step }) => [step.kind],
    exits: (_, { step }) => Object.keys(step.links).map((id) => ({ id, label: id, type: "outcome" })),
    waits: () => true,
  },
  check: (_, { step }) => [
    error(
      "unknown-kind",
      `This version of Callboard has no "${step.kind}" step. Update Callboard, or replace the step.`,
    ),
  ],
  services: [{ id: "stand-in" }],
  behaviour: {
    asking: {
      enter(_, { step }) {
        const outcomes = Object.keys(step.links).map((id) => ({ id, label: id }));
        if (outcomes.length === 0) return finish("done");
        return wait({
          type: "outside",
          service: "stand-in",
          question: `How does ${step.name || step.kind} end?`,
          payload: {},
          outcomes,
        });
      },
      answered: (_, { answer }) => finish(answer.outcome ?? "failed"),
    },
  },
});
