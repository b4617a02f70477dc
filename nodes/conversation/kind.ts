import { MessagesSquare } from "lucide";
import { excerpt } from "../../utils/text.ts";
import { warning } from "../../engine/document/problem.ts";
import { goTo } from "../../engine/call/move.ts";
import { afterOpening } from "../../engine/kinds/behaviour/conversation.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { extractionFieldForm, extractionFieldsFrom, extractionFieldNames } from "../extract/fields.ts";
import { lineSummary } from "../say/line.ts";

export const conversation = defineKind({
  kind: "conversation",
  label: "Conversation",
  description: "The agent who has the call carries on under a further instruction.",
  icon: MessagesSquare,
  colour: "blue",
  group: "Talk",
  form: {
    instruction: field.template("Instruction", {
      multiline: true,
      placeholder: "Take a message: the caller's name and what it is about.",
    }),
    opening: field.template("Open with these exact words", {
      multiline: true,
      help: "Left empty, the agent opens in its own words.",
    }),
    collect: field.list("Collect", "variable", extractionFieldForm, {
      unique: "variable",
      help: "Filled in after each reply.",
    }),
    leaves: field.select(
      "Move on",
      [
        { value: "conditions", label: "When a condition is met" },
        { value: "reply", label: "After any reply" },
        { value: "immediately", label: "Without waiting" },
      ],
      { advanced: true },
    ),
  },
  step: {
    summary: ({ instruction, opening, collect }) =>
      [
        lineSummary({ mode: "fixed", text: opening })[0] ?? excerpt(instruction, 160),
        extractionFieldNames(collect) && `Collects ${extractionFieldNames(collect)}`,
      ].filter(Boolean),
    converses: ({ instruction, leaves, collect }) => ({
      instruction,
      leaves,
      collects: extractionFieldsFrom(collect),
    }),
    speaks: () => true,
    needsAgent: () => true,
  },
  check: ({ instruction, opening }) =>
    instruction.trim() || opening.trim()
      ? []
      : [
          warning("empty-field", "It has no instruction. Say what the agent should do here.", [
            "instruction",
          ]),
        ],
  behaviour: {
    introducing: {
      next: ["opening", "listening"],
      enter(call, { config, step }) {
        call.say(config.opening);
        return config.opening.trim() ? afterOpening(call, step) : goTo("opening");
      },
    },
  },
});
