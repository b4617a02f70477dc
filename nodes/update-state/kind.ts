import { Variable } from "lucide";
import { excerpt } from "../../utils/text.ts";
import { typeOfValue, type Value, type ValueType, type Variables } from "../../expression-lang/index.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { RETURNS_TO_AGENT } from "../../engine/kinds/exits.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { askModel, asksModel, modelAnswer } from "../../engine/kinds/behaviour/ask-model.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { failWith, finish, goTo, type Move } from "../../engine/call/move.ts";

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

/** The values worked out so far, and the model's answer for the next. */
type Evaluating = { known: readonly Value[]; answer?: Value };
type Asking = { known: readonly Value[]; question: string; type: ValueType };

function staged({ updates }: Config, values: readonly Value[]): Variables {
  return Object.fromEntries(values.map((value, index) => [updates[index]?.variable ?? "", value]));
}

function evaluate(call: Call, config: Config, { known, answer }: Evaluating): Move {
  const values = [...known];
  for (const { variable, value: source } of config.updates.slice(known.length)) {
    if (variable === "") return failed(variable, "it names no variable.");
    const expected = call.typeOf(variable);
    const result = call.evaluate(source, {
      expected,
      locals: staged(config, values),
      answer: values.length === known.length ? answer : undefined,
    });
    if (result.status === "error") return failed(variable, result.message);
    if (result.status === "ask") {
      return call.agent
        ? goTo("asking", { known: values, question: result.question, type: result.type } satisfies Asking)
        : failed(variable, "no agent has the call, so no model can be asked.");
    }
    const type = typeOfValue(result.value);
    if (expected && type && type !== expected)
      return failed(variable, `it holds ${expected}, but the new value is ${type}.`);
    values.push(result.value);
  }
  return goTo("applying", values);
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
      { id: "failed", label: "Failed", type: "outcome", ...RETURNS_TO_AGENT },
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
    evaluating: {
      next: ["asking", "applying"],
      enter: (call, { config, data = { known: [] } }) => evaluate(call, config, data as Evaluating),
    },
    asking: {
      next: ["evaluating"],
      enter(_call, { config, data }) {
        const { known, ...question } = data as Asking;
        return askModel(config.updates[known.length]?.value ?? "", question, known);
      },
      answered(_call, { config, data, answer }) {
        const known = data as Value[];
        const value = modelAnswer(answer);
        if (value !== undefined) return goTo("evaluating", { known, answer: value } satisfies Evaluating);
        return failed(
          config.updates[known.length]?.variable ?? "",
          answer.error ?? "the model gave no answer.",
        );
      },
      when: ({ updates }) => updates.some(({ value }) => asksModel(value)),
    },
    /** Nothing is set until every value is known. */
    applying: {
      enter(call, { config, data }) {
        const changes = Object.entries(staged(config, data as Value[]));
        for (const [name, value] of changes) call.setVariable(name, value);
        const listed = changes.map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
        return finish("done", `Updated: ${listed.join(", ")}.`);
      },
    },
  },
});
