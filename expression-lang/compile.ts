import { answerTypeIn } from "./check.ts";
import { BUILT_IN_NAMED, isCast } from "./functions.ts";
import { applyBinary, failType, withinLength, withinRange } from "./operators.ts";
import { parse } from "./parse.ts";
import { Failure } from "./problems.ts";
import { type Expression, type ExpressionOf, type Span, unchain } from "./tree.ts";
import {
  showValue,
  TYPE_WORDS,
  typeOfValue,
  type Value,
  valueOf,
  type ValueType,
  type Variables,
} from "./values.ts";

export type Evaluation =
  | { status: "value"; value: Value }
  | ({ status: "error"; message: string } & Span)
  /** Ask the model, then evaluate again with its answer. */
  | { status: "ask"; question: string; type: ValueType };

export type Evaluate = (variables: Variables, answer?: Value) => Evaluation;

export interface CompileOptions {
  /** Any other type of result is an error, but null is allowed. */
  expected?: ValueType | undefined;
  typeOf?: ((name: string) => ValueType | "any" | undefined) | undefined;
}

/** Unwinds an evaluation that needs the model's answer. */
class Question extends Error {
  readonly type: ValueType;

  constructor(question: string, type: ValueType) {
    super(question);
    this.type = type;
  }
}

/** Evaluates a tree that parsed without problems. */
function evaluateTree(
  source: string,
  tree: Expression,
  options: CompileOptions,
  variables: Variables,
  answer?: Value,
): Value {
  function evaluate(part: Expression): Value {
    switch (part.type) {
      case "literal":
        return part.value;
      case "variable":
        return variable(part);
      case "llm":
        return extraction(part, false);
      case "unary":
        return part.operator === "not"
          ? !typed(part.operand, "boolean", "“not”")
          : 0 - Number(typed(part.operand, "number", "“-”"));
      case "binary": {
        const { first, links } = unchain(part);
        return links.reduce(
          (left, link) => applyBinary(source, link, left, () => evaluate(link.right)),
          evaluate(first),
        );
      }
      case "if":
        return evaluate(typed(part.condition, "boolean", "“if”") ? part.whenTrue : part.whenFalse);
      case "call":
        return call(part);
      case "invalid":
        throw new Error("Only a formula that parsed cleanly is evaluated.");
    }
  }

  /** `user` names what needs the type, for the error message. */
  function typed(part: Expression, wanted: ValueType, user: string): Value {
    const value = evaluate(part);
    return typeOfValue(value) === wanted ? value : failType(source, part, value, wanted, user);
  }

  function variable(part: ExpressionOf<"variable">): Value {
    const value = valueOf(variables, part.name);
    if (value === null || typeOfValue(value)) return value;
    throw new Failure(
      `${part.name} holds a list or a record. A formula can use only numbers, text, true and false.`,
      part,
    );
  }

  function call(part: ExpressionOf<"call">): Value {
    const info = BUILT_IN_NAMED.get(part.name);
    if (!info) throw new Error("Only a formula that parsed cleanly is evaluated.");
    const [first = null, second = null] = part.args.map((argument, index) => {
      const wanted = info.parameters[index] ?? "any";
      if (wanted !== "any") return typed(argument, wanted, `${info.name}()`);
      return argument.type === "llm" ? extraction(argument, isCast(info)) : evaluate(argument);
    });
    const result = info.apply(first, second, part);
    if (typeof result === "string") return withinLength(result, part);
    return typeof result === "number" ? withinRange(result, part) : result;
  }

  /** Under a cast the answer may be of any type that the cast accepts. */
  function extraction(part: ExpressionOf<"llm">, underCast: boolean): Value {
    const typeNow = (name: string): ValueType | "any" => {
      const declared = options.typeOf?.(name) ?? "any";
      return declared === "any" ? (typeOfValue(valueOf(variables, name)) ?? "any") : declared;
    };
    const type = answerTypeIn(source, tree, typeNow, options.expected);
    if (answer === undefined) throw new Question(part.question, type ?? "text");
    if (answer === null) return null;
    const given = typeOfValue(answer);
    if (given && (underCast || given === (type ?? given))) return answer;
    const shown = given ? showValue(answer) : "with a list or a record";
    throw new Failure(
      `The model answered ${shown}, but the formula needs ${TYPE_WORDS[type ?? "text"]}.`,
      part,
    );
  }

  return evaluate(tree);
}

function interruption(thrown: unknown): Evaluation {
  if (thrown instanceof Question) return { status: "ask", question: thrown.message, type: thrown.type };
  if (!(thrown instanceof Failure)) throw thrown;
  return { status: "error", message: thrown.message, from: thrown.span.from, to: thrown.span.to };
}

/** Parses once, to evaluate many times. Never throws: a bad source gives a function that returns its error. */
export function compile(source: string, options: CompileOptions = {}): Evaluate {
  const { tree, problems } = parse(source);
  const [problem] = problems;
  if (problem)
    return () => ({ status: "error", message: problem.message, from: problem.from, to: problem.to });

  const { expected } = options;
  return (variables, answer) => {
    try {
      const value = evaluateTree(source, tree, options, variables, answer);
      if (expected !== undefined && value !== null && typeOfValue(value) !== expected)
        failType(source, tree, value, expected, "this field");
      return { status: "value", value };
    } catch (thrown) {
      return interruption(thrown);
    }
  };
}
