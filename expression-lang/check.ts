import { BUILT_IN_NAMED, isCast } from "./functions.ts";
import { type Scope, unknownVariable } from "./names.ts";
import { parse } from "./parse.ts";
import type { ExpressionProblem } from "./problems.ts";
import { type Expression, type ExpressionOf, LEVEL, levelOf, unchain } from "./tree.ts";
import { mismatch, wrongType } from "./type-advice.ts";
import { typeOfValue, type ValueType } from "./values.ts";

export interface Checked {
  type: ValueType | "any";
  problems: ExpressionProblem[];
}

/** "open" is the type of the model's answer until its context fixes one. */
type Inferred = ValueType | "null" | "any" | "open";

function isDefinite(type: Inferred): type is ValueType {
  return type === "number" || type === "text" || type === "boolean";
}

class Checker {
  readonly problems: ExpressionProblem[] = [];
  answerType: ValueType | undefined;
  private readonly source: string;
  private readonly scope: Scope;
  private readonly unknownNames = new Map<string, ExpressionProblem>();

  constructor(source: string, scope: Scope) {
    this.source = source;
    this.scope = scope;
  }

  /** A whole formula may give null whatever is expected: that is how an update clears a variable. */
  result(part: Expression, expected: ValueType | undefined): Inferred {
    if (!expected) return this.infer(part);
    if (part.type === "if") {
      this.require(part.condition, "boolean", "“if”");
      this.result(part.whenTrue, expected);
      this.result(part.whenFalse, expected);
      return expected;
    }
    const type = this.infer(part);
    if (type !== "null") this.demand(part, type, expected, "this field");
    return type === "open" ? expected : type;
  }

  private require(part: Expression, wanted: ValueType, user: string): void {
    this.demand(part, this.infer(part), wanted, user);
  }

  private demand(part: Expression, type: Inferred, wanted: ValueType, user: string): void {
    if (type === "open") this.answerType ??= wanted;
    else if (type !== "any" && type !== wanted)
      this.problems.push(wrongType(this.source, { part, type }, wanted, user));
  }

  private infer(part: Expression): Inferred {
    switch (part.type) {
      case "literal":
        return typeOfValue(part.value) ?? "null";
      case "variable":
        return this.variable(part);
      case "llm":
        return "open";
      case "unary": {
        const type = part.operator === "not" ? "boolean" : "number";
        this.require(part.operand, type, `“${part.operator}”`);
        return type;
      }
      case "binary": {
        const { first, links } = unchain(part);
        return links.reduce((left, link) => this.binary(link, left), this.infer(first));
      }
      case "if":
        return this.conditional(part);
      case "call":
        return this.call(part);
      case "invalid":
        return "any";
    }
  }

  private variable(part: ExpressionOf<"variable">): Inferred {
    const { name, from, to } = part;
    const type = this.scope.typeOf(name);
    if (type) return type;
    const earlier = this.unknownNames.get(name);
    const problem = earlier
      ? { ...earlier, from, to, ...(earlier.fix && { fix: { ...earlier.fix, from, to } }) }
      : unknownVariable(name, part, this.scope);
    this.unknownNames.set(name, problem);
    this.problems.push(problem);
    return "any";
  }

  private binary(link: ExpressionOf<"binary">, left: Inferred): Inferred {
    const { operator } = link;
    const level = levelOf(operator);
    if (level !== LEVEL.comparison && operator !== "+") {
      const type = level < LEVEL.comparison ? "boolean" : "number";
      this.demand(link.left, left, type, `“${operator}”`);
      this.require(link.right, type, `“${operator}”`);
      return type;
    }
    const right = this.infer(link.right);
    const problem = mismatch(
      this.source,
      link,
      left === "open" ? "any" : left,
      right === "open" ? "any" : right,
    );
    if (problem) this.problems.push(problem);
    const shared = [left, right].find(isDefinite);
    const open = left === "open" || right === "open";
    if (open) this.answerType ??= shared ?? (/[<>]/.test(operator) ? "number" : undefined);
    if (operator !== "+") return "boolean";
    return problem ? "any" : (shared ?? (open ? "open" : "any"));
  }

  private conditional({ condition, whenTrue, whenFalse }: ExpressionOf<"if">): Inferred {
    this.require(condition, "boolean", "“if”");
    const [a, b] = [this.infer(whenTrue), this.infer(whenFalse)];
    if (a === "open" || b === "open") {
      const shared = [a, b].find(isDefinite);
      this.answerType ??= shared;
      return shared ?? "open";
    }
    if (a === "null" || a === b) return b;
    return b === "null" ? a : "any";
  }

  private call({ name, args }: ExpressionOf<"call">): Inferred {
    const info = BUILT_IN_NAMED.get(name);
    for (const [index, argument] of args.entries()) {
      const wanted = info?.parameters[index] ?? "any";
      if (wanted !== "any") this.require(argument, wanted, `${name}()`);
      else if (this.infer(argument) === "open" && info && isCast(info)) this.answerType ??= info.returns;
    }
    return info?.returns ?? "any";
  }
}

/** Finds mistakes of syntax, types and names without running the formula. */
export function check(source: string, scope: Scope, expected?: ValueType): Checked {
  const { tree, problems } = parse(source);
  const checker = new Checker(source, scope);
  const inferred = checker.result(tree, expected);
  // Types in a formula with syntax errors are guesses, so only its unknown names are reported.
  const found = checker.problems.filter(({ code }) => problems.length === 0 || code !== "type");
  const type = inferred === "open" ? "text" : inferred === "null" ? "any" : inferred;
  return { type, problems: [...problems, ...found] };
}

/** The type of answer that the context of `llm:` requires, if it requires one. */
export function answerTypeIn(
  source: string,
  tree: Expression,
  typeOf: (name: string) => ValueType | "any",
  expected?: ValueType,
): ValueType | undefined {
  const checker = new Checker(source, { typeOf, names: () => [] });
  checker.result(tree, expected);
  return checker.answerType;
}
