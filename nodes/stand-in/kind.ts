import { SquareDashed } from "lucide";
import { warning } from "../../engine/document/problem.ts";
import { field } from "../../engine/kinds/field.ts";
import { RETURNS_TO_AGENT } from "../../engine/kinds/exits.ts";
import { defineKind, type Exit } from "../../engine/kinds/kind.ts";
import { endCallerLeg } from "../../engine/kinds/behaviour/legs.ts";
import { failWith, finish, wait } from "../../engine/call/move.ts";
import { extractionFieldForm, extractionFieldsFrom } from "../extract/fields.ts";

const outcomeForm = {
  id: field.text("Id", { hidden: true }),
  label: field.text("Outcome", { required: true }),
  leads: field.select("Afterwards", [
    { value: "exit", label: "Take its own exit" },
    { value: "failure", label: "Take its own exit, or return to the agent" },
    { value: "away", label: "The agent leaves the call" },
  ]),
};

export const standIn = defineKind({
  kind: "stand-in",
  label: "Stand-in",
  description:
    "Stands for something that an imported file refers to but does not hold. The reviewer picks its outcome.",
  icon: SquareDashed,
  colour: "slate",
  group: "Flow",
  form: {
    standsFor: field.text("Stands for", { placeholder: "The shared component “Verify caller”" }),
    line: field.line("Say first", { advanced: true }),
    outcomes: field.list("Outcomes", "outcome", outcomeForm, { hidden: true }),
    sets: field.list("Variables that it may set", "variable", extractionFieldForm, { unique: "variable" }),
  },
  step: {
    summary: ({ standsFor }) => (standsFor ? [standsFor] : []),
    exits: ({ outcomes }) =>
      outcomes.map(({ id, label, leads }): Exit => {
        const exit = { id, label, type: "outcome" } as const;
        if (leads === "away") return { ...exit, unlinked: "The agent leaves", afterLeaving: true };
        return leads === "failure" ? { ...exit, ...RETURNS_TO_AGENT } : exit;
      }),
    // With outcomes of its own it has no use for conditions.
    routes: ({ outcomes }) => outcomes.length === 0,
    waits: () => true,
    failsWithoutExit: true,
    unlisted: true,
  },
  check: ({ standsFor }) => [
    warning(
      "stand-in",
      `It stands for something that is not in this project (${standsFor || "unnamed"}), so the reviewer picks its outcome. Draw its steps here, or add its file if it is listed as missing.`,
    ),
  ],
  services: [{ id: "stand-in" }],
  behaviour: {
    asking: {
      enter(call, { config, step }) {
        call.say(config.line);
        const outcomes =
          config.outcomes.length > 0
            ? config.outcomes.map(({ id, label }) => ({ id, label }))
            : [{ id: "done", label: "Finishes" }];
        const question = `How does ${step.name || config.standsFor || "the stand-in"} end?`;
        return wait({
          type: "outside",
          service: "stand-in",
          question,
          payload: {},
          outcomes,
          wanted: extractionFieldsFrom(config.sets),
        });
      },
      answered(call, { config, answer, step }) {
        if (answer.outcome === undefined)
          return failWith("failed", `${step.name || "A stand-in"} could not run.`);
        call.fill(extractionFieldsFrom(config.sets), answer);
        const outcome = config.outcomes.find(({ id }) => id === answer.outcome);
        if (outcome?.leads === "away" && call.leg.party === "caller")
          endCallerLeg(call, "call_transfer", config.standsFor);
        return outcome?.leads === "failure"
          ? failWith(outcome.id, `${step.name}: ${outcome.label}.`)
          : finish(answer.outcome);
      },
    },
  },
});
