import {
  answerTypeIn,
  parse,
  unchain,
  type BinaryOperator,
  type Expression,
  type ExpressionOf,
  type ValueType,
} from "../../../expression-lang/index.ts";
import type { JsonObject } from "../../../utils/json.ts";
import { withFunctions } from "./code-library.ts";
import type { RetellVariableWriter } from "./variables.ts";

// Compiles formulas to JavaScript. User text reaches the code only as JSON literals, so it cannot inject any.

export const JS_TYPES = { text: "string", number: "number", boolean: "boolean" } as const;
const READERS = { text: "readText", number: "readNumber", boolean: "readBoolean" } as const;
const CASTS: Readonly<Record<string, string>> = {
  text: "toText",
  number: "toNumber",
  bool: "toBoolean",
  is_number: "isNumber",
};
const ARITHMETIC: Partial<Record<BinaryOperator, string>> = {
  "+": "plus",
  "-": "minus",
  "*": "times",
  "/": "divide",
};
const TEXT_METHODS: Readonly<Record<string, string>> = {
  contains: "includes",
  starts_with: "startsWith",
  ends_with: "endsWith",
  lower: "toLowerCase",
  upper: "toUpperCase",
  trim: "trim",
};

export interface Generated {
  /** The fields of a code node or tool. */
  fields: { code: string; response_variables: JsonObject };
  /** Retell's variables for an extraction to fill before the code runs. */
  questions: JsonObject[];
  /** Ways in which the code may differ from the formulas. */
  doubts: string[];
  /** False if only a number too large to hold could make it fail. */
  mayFail: boolean;
}

const literal = (value: unknown): string => JSON.stringify(value);
const need = (code: string, type: ValueType): string => `need(${code}, "${JS_TYPES[type]}")`;

class Generator {
  readonly questions: JsonObject[] = [];
  readonly doubts = new Set<string>();
  /** The constant that holds each variable's new value, until all are returned together. */
  readonly staged = new Map<string, string>();
  readonly outputs: [variable: string, code: string][] = [];
  mayFail = false;
  readonly #variables: RetellVariableWriter;
  #answerType: ValueType = "text";

  constructor(variables: RetellVariableWriter) {
    this.#variables = variables;
  }

  formula(source: string, expected: ValueType | undefined): string {
    const { tree, problems } = parse(source);
    if (problems.length > 0) return this.#risky("fail()");
    this.#answerType = answerTypeIn(source, tree, (name) => this.#variables.typeOf(name), expected) ?? "text";
    return this.#code(tree);
  }

  #risky(code: string): string {
    this.mayFail = true;
    return code;
  }

  /** `use` is "text" where only its string form matters, and "lenient" where any type will do. */
  #variable(name: string, use?: "text" | "lenient"): string {
    const variables = this.#variables;
    const staged = this.staged.get(name);
    if (staged) return staged;
    if (!use && !variables.hasValue(name)) this.mayFail = true;
    if (use !== "text" && variables.isAmbiguous(name))
      this.doubts.add(`Retell cannot tell empty text in ${name} from no value, so both count as no value.`);
    const type = variables.typeOf(name);
    const argument = literal(variables.nameOf(name));
    const asText = `${variables.isBlankWhenUnset(name) ? "readFilled" : "readText"}(${argument})`;
    if (type !== "any") return type === "text" ? asText : `${READERS[type]}(${argument})`;
    if (use === "text") return asText;
    if (!use)
      this.doubts.add(`Retell keeps ${name} as text, so its type is guessed. Give the variable a type.`);
    return `guess(${asText})`;
  }

  #question(question: string): string {
    const name = this.#variables.invent("model_answer");
    const type = this.#answerType;
    this.questions.push({ type: JS_TYPES[type], name, description: this.#variables.text(question) });
    // Emptied after use, so that an old answer never stands in for a missing one.
    this.outputs.push([name, '""']);
    return this.#risky(need(`${type === "text" ? "readFilled" : READERS[type]}(${literal(name)})`, type));
  }

  #call({ name, args }: ExpressionOf<"call">): string {
    const cast = Object.hasOwn(CASTS, name) ? CASTS[name] : undefined;
    const codes = args.map((argument) =>
      cast && argument.type === "variable"
        ? this.#variable(argument.name, name === "text" ? "text" : "lenient")
        : this.#code(argument),
    );
    if (cast)
      return name === "number" || name === "bool"
        ? this.#risky(`${cast}(${codes[0]})`)
        : `${cast}(${codes[0]})`;
    if (name === "round") return `round(${codes.join(", ")})`;
    const [text, ...rest] = codes.map((code) => need(code, "text"));
    if (name === "length") return `Array.from(${text}).length`;
    if (Object.hasOwn(TEXT_METHODS, name)) return `${text}.${TEXT_METHODS[name]}(${rest.join(", ")})`;
    this.doubts.add(`The function ${name} is not written for Retell, so the formula fails there.`);
    return this.#risky("fail()");
  }

  #chain(last: ExpressionOf<"binary">): string {
    const { first, links } = unchain(last);
    const [{ operator: opening, right: other }] = links as [ExpressionOf<"binary">];
    const testsNull =
      (opening === "=" || opening === "!=") && other.type === "literal" && other.value === null;
    const start =
      testsNull && first.type === "variable" ? this.#variable(first.name, "lenient") : this.#code(first);
    return links.reduce((a, { operator, right }) => {
      const b = this.#code(right);
      if (operator === "and" || operator === "or")
        return `(${need(a, "boolean")} ${operator === "and" ? "&&" : "||"} ${need(b, "boolean")})`;
      if (operator === "=" || operator === "!=") return `${operator === "=" ? "" : "!"}same(${a}, ${b})`;
      if (operator === "/") this.mayFail = true;
      const arithmetic = ARITHMETIC[operator];
      return arithmetic ? `${arithmetic}(${a}, ${b})` : `(order(${a}, ${b}) ${operator} 0)`;
    }, start);
  }

  #code(part: Expression): string {
    switch (part.type) {
      case "literal":
        return literal(part.value);
      case "variable":
        return this.#variable(part.name);
      case "llm":
        return this.#question(part.question);
      case "unary":
        return part.operator === "not"
          ? `!${need(this.#code(part.operand), "boolean")}`
          : `(0 - ${need(this.#code(part.operand), "number")})`;
      case "binary":
        return this.#chain(part);
      case "if":
        return `(${need(this.#code(part.condition), "boolean")} ? ${this.#code(part.whenTrue)} : ${this.#code(part.whenFalse)})`;
      case "call":
        return this.#call(part);
      case "invalid":
        return this.#risky("fail()");
    }
  }

  /** `write` builds the code. Its `entries(from, to)` gives a slice of the returned object's entries. */
  finish(write: (entries: (from: number, to?: number) => string[]) => string): Generated {
    // A variable's name need not be a legal path, so the returned fields are numbered.
    const entries = (from: number, to?: number): string[] =>
      this.outputs.map(([, code], index) => `out${index + 1}: ${code}`).slice(from, to);
    const response_variables = Object.fromEntries(
      this.outputs.map(([name], index) => [name, `out${index + 1}`]),
    );
    const { questions, mayFail } = this;
    return {
      fields: { code: withFunctions(write(entries)), response_variables },
      questions,
      doubts: [...this.doubts],
      mayFail,
    };
  }
}

/** Sets every variable or none, and records which in the variable `failed`. */
export function updateCode(
  updates: readonly { variable: string; value: string }[],
  failed: string,
  variables: RetellVariableWriter,
): Generated {
  const generator = new Generator(variables);
  const lines = updates.map(({ variable, value }, index) => {
    const declared = variables.typeOf(variable);
    const type = declared === "any" ? undefined : declared;
    const code = generator.formula(value, type);
    generator.staged.set(variable, `value${index + 1}`);
    const isText = type === undefined || type === "text";
    if (/(?:^|\bthen|\belse)\s*null\b/i.test(value) && (isText || !variables.isBlankWhenUnset(variable)))
      generator.doubts.add(`Retell cannot unset a variable, so ${variable} becomes empty text instead.`);
    return `  const value${index + 1} = ${type ? `orUnset(${code}, "${JS_TYPES[type]}")` : code};`;
  });
  const answers = generator.outputs.length;
  for (const [variable, constant] of generator.staged)
    generator.outputs.push([variables.nameOf(variable), `toText(${constant})`]);
  generator.outputs.push([failed, '"false"']);
  const whenFailed = `out${generator.outputs.length}: "true"`;
  return generator.finish((entries) =>
    [
      "try {",
      ...lines,
      `  return { ${entries(0).join(", ")} };`,
      "} catch (error) {",
      `  return { ${[...entries(0, answers), whenFailed].join(", ")} };`,
      "}",
    ].join("\n"),
  );
}

/** Sets each rule's variable to "true" or "false". A rule that throws is false. */
export function rulesCode(
  rules: readonly { variable: string; source: string }[],
  variables: RetellVariableWriter,
): Generated {
  const generator = new Generator(variables);
  for (const { variable, source } of rules) {
    const code = generator.formula(source, "boolean");
    generator.outputs.push([variable, `holds(() => ${code})`]);
  }
  return generator.finish((entries) => `return {\n  ${entries(0).join(",\n  ")},\n};`);
}
