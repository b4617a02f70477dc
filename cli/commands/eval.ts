import {
  check,
  compile,
  type ExpressionProblem,
  type Value,
  type Variables,
} from "../../expression-lang/index.ts";
import { isJsonObject } from "../../utils/json.ts";
import { printable, Unusable, type Outcome } from "../outcome.ts";

function isValue(value: unknown): value is Value {
  return value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

function parseOption(option: string, text: string, example: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Unusable(`${option} is not valid JSON. Write it like ${option} '${example}'.`);
  }
}

export function readVariables(text = "{}"): Variables {
  const example = '{"tries": 2, "name": "Ada"}';
  const variables = parseOption("--vars", text, example);
  if (!isJsonObject(variables))
    throw new Unusable(`--vars must name each variable. Write it like --vars '${example}'.`);
  const odd = Object.keys(variables).find((name) => !isValue(variables[name]));
  if (odd !== undefined) throw new Unusable(`--vars: ${odd} must be a number, text, true, false or null.`);
  return variables as Variables;
}

function readAnswer(text: string | undefined): Value | undefined {
  if (text === undefined) return undefined;
  const answer = parseOption("--llm", text, '"billing"');
  if (!isValue(answer)) throw new Unusable("--llm must be a number, quoted text, true, false or null.");
  return answer;
}

function failure(
  source: string,
  { message, from, to }: Pick<ExpressionProblem, "message" | "from" | "to">,
): Outcome {
  const pointer =
    source.length > 200
      ? []
      : [printable(source).replaceAll("\n", " "), " ".repeat(from) + "^".repeat(Math.max(1, to - from))];
  return {
    status: 1,
    json: { error: { message, from, to } },
    text: [...pointer, printable(message)].join("\n"),
  };
}

export function evalCommand(source: string, options: { vars?: string; llm?: string }): Outcome {
  const variables = readVariables(options.vars);
  const answer = readAnswer(options.llm);
  const { problems } = check(source, {
    typeOf: (name) => (Object.hasOwn(variables, name) ? "any" : undefined),
    names: () => Object.keys(variables),
  });
  // No static type check: types are checked at run time, only in the branch that is taken.
  const problem = problems.find(({ code }) => code !== "type");
  if (problem) return failure(source, problem);
  const result = compile(source)(variables, answer);
  if (result.status === "error") return failure(source, result);
  if (result.status === "value")
    return { status: 0, json: { value: result.value }, text: JSON.stringify(result.value) };
  const example = { boolean: "true", number: "3", text: `'"billing"'` }[result.type];
  throw new Unusable(
    `The expression asks the model "${result.question}". Give its answer, as in --llm ${example}.`,
  );
}
