import { SquareFunction } from "lucide";
import { error } from "../../engine/document/problem.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import { argumentsField, descriptionField } from "../use-tool/arguments.ts";
import { responseFieldsField, sampleField } from "../use-tool/response.ts";
import { checkToolName } from "../use-tool/tool-name.ts";
import { codeOperation } from "./code-operation.ts";

/** Seconds of the tool timeout that are reserved for the sandbox's start-up and messaging. */
const ROUND_TRIP = 2;

export const pythonFunction = defineLibraryKind({
  kind: "python-function",
  label: "Python function",
  description: "A small calculation, run in a sandbox with no files or network.",
  icon: SquareFunction,
  colour: "green",
  group: "Tools",
  form: {
    description: { ...descriptionField, placeholder: "Works out the refund for a late order." },
    arguments: argumentsField,
    code: field.code("Code", "python", {
      required: true,
      maxLength: 20_000,
      initial: 'def main(input):\n    return {"ok": True}\n',
      help: "main gets the inputs as a dict, and returns anything that JSON can hold.",
    }),
    timeoutSeconds: field.number("Timeout", { initial: 5, min: 1, max: 8, unit: "seconds" }),
    responseFields: responseFieldsField,
    sample: sampleField,
  },
  summary: ({ description }) => description || "Python",
  check({ code, timeoutSeconds }, ctx) {
    const findings = checkToolName(ctx);
    const { toolTimeoutSeconds } = ctx.project.settings;
    if (code.trim() !== "" && !/^def\s+main\s*\(/m.test(code))
      findings.push(error("bad-format", "The code has no main. Add def main(input):", ["code"]));
    if (timeoutSeconds > toolTimeoutSeconds - ROUND_TRIP)
      findings.push(
        error(
          "out-of-range",
          `Its timeout must be at least ${ROUND_TRIP} seconds less than the tool timeout of ${toolTimeoutSeconds}. Lower it, or raise that in Settings.`,
          ["timeoutSeconds"],
        ),
      );
    return findings;
  },
  operation: codeOperation("python", "Python functions"),
});
