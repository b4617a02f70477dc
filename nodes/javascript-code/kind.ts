import { Braces } from "lucide";
import { toText } from "../../expression-lang/index.ts";
import { warning } from "../../engine/document/problem.ts";
import type { JsonObject } from "../../utils/json.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { codeOperation } from "../python-function/code-operation.ts";
import { argumentsField, descriptionField } from "../use-tool/arguments.ts";
import { responseFieldsField, sampleField } from "../use-tool/response.ts";
import { checkToolName } from "../use-tool/tool-name.ts";

/** Code may read any variable, so it is handed all that have a value, as text. */
function variablesAsText(call: Call): JsonObject {
  const names = new Set([...call.plan.variables.keys(), ...Object.keys(call.leg.variables)]);
  const values = [...names].map((name) => [name, call.variable(name)] as const);
  return Object.fromEntries(
    values.flatMap(([name, value]) => (value === null ? [] : [[name, toText(value)]])),
  );
}

export const javascriptCode = defineLibraryKind({
  kind: "javascript-code",
  label: "JavaScript code",
  description: "A script that reads the call's variables, run in a sandbox with no files or network.",
  icon: Braces,
  colour: "orange",
  group: "Tools",
  form: {
    description: { ...descriptionField, placeholder: "Counts the digits of the account number." },
    arguments: { ...argumentsField, advanced: true },
    code: field.code("Code", "javascript", {
      required: true,
      maxLength: 20_000,
      initial: "return { ok: true };\n",
      help: "dv holds the variables as text, and input holds the inputs. Return anything that JSON can hold.",
    }),
    timeoutSeconds: field.number("Timeout", {
      initial: 5,
      min: 1,
      max: 60,
      unit: "seconds",
      help: "A call never waits longer than the project's tool timeout.",
    }),
    responseFields: responseFieldsField,
    sample: sampleField,
  },
  summary: ({ description }) => description || "JavaScript",
  check: ({ code }, ctx) => [
    ...checkToolName(ctx),
    ...(/\bfetch\s*\(/.test(code)
      ? [
          warning(
            "no-network",
            "It calls fetch, but Callboard's sandbox has no network. Use an API tool for the request.",
            ["code"],
          ),
        ]
      : []),
  ],
  operation: {
    ...codeOperation("javascript", "JavaScript code"),
    reads: ({ code }) => Array.from(code.matchAll(/\bdv(?:\??\.|\[["'])(\w+)/g), ([, name = ""]) => name),
    payload: (_config, call) => ({ variables: variablesAsText(call) }),
  },
});
