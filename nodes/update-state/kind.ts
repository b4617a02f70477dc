import { Variable } from "lucide";
import { excerpt } from "../../utils/text.ts";
import { typeOfValue, type Value, type Variables } from "../../expression-lang/index.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { askModel, modelAnswer } from "../../engine/kinds/behaviour/ask-model.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { failWith, finish, type Move } from "../../engine/kinds/behaviour/move.ts";

const form = {
  updates: field.list(
    "Updates",
    "update",
    {
      variable: field.variable("Variable", { required: true }),
      value: field.expression("New value", { required: true, assignsTo: "variable" }),
    },
    {
      required: true,
      max: 10,
      unique: "variable",
      help: "They run from top to bottom. If one fails, none is applied.",
    },
  ),
};

type Config = ConfigOf<typeof form>;

function failed(variable: string, cause: string): Move {
  return failWith(
    "failed",
    `The update failed, so nothing was changed. ${variable || "An update"}: ${cause}`,
  );
}

/** Works out the remaining values, and sets them all only once every one is known. */
function update(call: Call, { updates }: Config, known: readonly Value[], answer?: Value): Move {
  const values = [...known];
  const staged = (): Variables =>
    Object.fromEntries(values.map((value, index) => [updates[index]?.variable ?? "", value]));
  for (const { variable, value: source } of updates.slice(known.length)) {
    if (variable === "") return failed(variable, "it names no variable.");
    const expected = call.typeOf(variable);
    const result = call.evaluate(source, {
      expected,
      locals: staged(),
      answer: values.length === known.length ? answer : undefined,
    });
    if (result.status === "error") return failed(variable, result.message);
    if (result.status === "ask") {
      return call.agent
        ? askModel(source, result, "answered", values)
        : failed(variable, "no agent has the call, so no model can be asked.");
    }
    const type = typeOfValue(result.value);
    if (expected && type && type !== expected)
      return failed(variable, `it holds ${expected}, but the new value is ${type}.`);
    values.push(result.value);
  }
  const changes = Object.entries(staged());
  for (const [name, value] of changes) call.setVariable(name, value);
  return finish(
    "done",
    `Updated: ${changes.map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join(", ")}.`,
  );
}

export const updateState = defineKind({
  kind: "update-state",
  label: "Update state",
  description: "Gives up to 10 variables new values, all or nothing.",
  icon: Variable,
  colour: "teal",
  group: "Data",
  form,
  step: {
    summary: ({ updates }) =>
      updates
        .filter(({ variable }) => variable)
        .map(({ variable, value }) =>
          value.trim() === "null" ? `Clears ${variable}` : `${variable} = ${excerpt(value, 80)}`,
        ),
    assigns: ({ updates }) => updates,
    exits: () => [
      { id: "done", label: "Done", type: "outcome" },
      { id: "failed", label: "Failed", type: "outcome", unlinked: "Returns to the agent" },
    ],
  },
  tool: {
    reserves: ["update_state"],
    offer: ({ updates }) => [
      {
        name: "update_state",
        description: `Update what is known about this conversation: ${updates.map(({ variable }) => variable).join(", ")}.`,
        parameters: { type: "object", properties: {} },
      },
    ],
  },
  behaviour: {
    start: (call, { config }) => update(call, config, []),
    answered(call, { config, kept, answer }) {
      const known = kept as Value[];
      const value = modelAnswer(answer);
      if (value !== undefined) return update(call, config, known, value);
      return failed(
        config.updates[known.length]?.variable ?? "",
        answer.error ?? "the model gave no answer.",
      );
    },
  },
});
