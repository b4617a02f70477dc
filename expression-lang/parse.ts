import { readNumber } from "./decimals.ts";
import { BUILT_IN_NAMED } from "./functions.ts";
import { nameProblem } from "./names.ts";
import { type ExpressionProblem, type Fix, LIMITS, replaceWith, shorten } from "./problems.ts";
import {
  askTheModel,
  FOREIGN_OPERATORS,
  foreignOperator,
  isPlainSpeech,
  strayToken,
  syntaxProblem,
  unknownFunction,
  wrongArgumentCount,
} from "./syntax-advice.ts";
import { type Token, tokenize } from "./tokenize.ts";
import { type BinaryOperator, type Expression, LEVEL, levelOf, type Span } from "./tree.ts";
import type { Value } from "./values.ts";

export interface Parsed {
  tree: Expression;
  problems: ExpressionProblem[];
}

/** Later problems mostly cascade from the first few. */
const MOST_PROBLEMS = 10;

class TooDeep extends Error {}

function binaryOperatorOf({ type, value }: Token): BinaryOperator | undefined {
  if (type === "operator") return value as BinaryOperator;
  if (type === "keyword") return value === "and" ? "and" : value === "or" ? "or" : undefined;
  return type === "invalid" ? FOREIGN_OPERATORS[value] : undefined;
}

/** A Pratt parser. It recovers from an error by recording a problem and assuming the likely intent. */
class Parser {
  readonly problems: ExpressionProblem[] = [];
  private readonly source: string;
  private readonly tokens: Token[];
  private readonly end: Token;
  private token: Token;
  private index = 0;
  /** Where the last token taken ends. */
  private reached = 0;
  private depth = 0;
  private hasAsked = false;

  constructor(source: string) {
    this.source = source;
    this.tokens = tokenize(source);
    this.end = { type: "punctuation", value: "", from: source.length, to: source.length };
    this.token = this.tokens[0] ?? this.end;
  }

  whole(): Expression {
    const tree = this.expression(LEVEL.if);
    if (this.token !== this.end) this.reportStray();
    return tree;
  }

  private take(): Token {
    const taken = this.token;
    this.reached = taken.to;
    this.token = ++this.index < this.tokens.length ? (this.tokens[this.index] ?? this.end) : this.end;
    return taken;
  }

  private isAt(symbol: string): boolean {
    return this.token.value === symbol && this.token.type !== "text" && this.token.type !== "unclosed-text";
  }

  private accept(symbol: string): boolean {
    if (!this.isAt(symbol)) return false;
    this.take();
    return true;
  }

  private report(problem: ExpressionProblem): void {
    const repeats = this.problems.at(-1)?.from === problem.from;
    if (!repeats && this.problems.length < MOST_PROBLEMS) this.problems.push(problem);
  }

  private invalid(span: Span, message: string, fix?: Fix): Expression {
    this.report(syntaxProblem(span, message, fix));
    return { type: "invalid", from: span.from, to: span.to };
  }

  private reportStray(): void {
    this.report(strayToken(this.source, this.token, this.tokens[this.index - 1]));
  }

  private expression(loosest: number): Expression {
    if (++this.depth > LIMITS.depth + 1) throw new TooDeep();
    const from = this.token.from;
    let left = this.operand();
    let compared = false;
    for (let operator; (operator = binaryOperatorOf(this.token));) {
      const level = levelOf(operator);
      if (level < loosest) break;
      const sign = this.take();
      if (sign.type === "invalid") this.report(foreignOperator(this.source, sign, operator));
      if (compared && level === LEVEL.comparison) {
        left = this.invalid(
          sign,
          "Comparisons cannot be chained. Join them with “and”, as in 1 < tries and tries < 5.",
        );
      }
      compared = level === LEVEL.comparison;
      const right = this.expression(level + 1);
      left = { type: "binary", operator, left, right, from, to: this.reached };
    }
    this.depth--;
    return left;
  }

  private operand(): Expression {
    const { type, value, from, to } = this.token;
    switch (type) {
      case "variable":
        return this.variable();
      case "number":
        return this.number(from, 1);
      case "text":
      case "unclosed-text":
        return { type: "literal", value: this.text(), from, to };
      case "function":
        return this.call();
    }
    switch (value) {
      case "(":
        return this.group();
      case "true":
        return this.constant(true);
      case "false":
        return this.constant(false);
      case "null":
        return this.constant(null);
      case "if":
        return this.conditional();
      case "llm":
        return this.extraction();
      case "not":
      case "!":
      case "-":
        return this.unary();
      case "{{":
        return this.braces();
      default:
        return this.missingValue();
    }
  }

  private missingValue(): Expression {
    const { token } = this;
    if (token.type === "invalid" && !binaryOperatorOf(token)) {
      this.reportStray();
      this.take();
      const { type } = this.token;
      return type === "number" || type === "variable"
        ? this.operand()
        : { type: "invalid", from: token.from, to: token.to };
    }
    const previous = this.tokens[this.index - 1];
    const written = ({ from, to }: Span): string => this.source.slice(from, to);
    if (previous) this.report(syntaxProblem(previous, `A value is missing after “${written(previous)}”.`));
    else if (token === this.end)
      this.report(syntaxProblem(token, "The formula is empty. Write a value, or a rule such as tries < 3."));
    else this.report(syntaxProblem(token, `A value is missing before “${written(token)}”.`));
    return { type: "invalid", from: this.reached, to: this.reached };
  }

  private constant(value: Value): Expression {
    const { from, to } = this.take();
    return { type: "literal", value, from, to };
  }

  private variable(): Expression {
    const token = this.take();
    const { value: name, from, to } = token;
    if (!/^(?:bool|text|number)$/i.test(name)) return { type: "variable", name, from, to };
    return this.invalid(
      token,
      `${name} is a function, so it cannot name a variable. Write ${name.toLowerCase()}(value).`,
    );
  }

  private number(from: number, sign: number): Expression {
    const token = this.take();
    const value = sign * readNumber(token.value) + 0;
    if (Number.isFinite(value)) return { type: "literal", value, from, to: token.to };
    return this.invalid(token, "This number is too large to keep exactly. If it is an ID, put it in quotes.");
  }

  private text(): string {
    const token = this.take();
    if (token.type === "unclosed-text") {
      const closing = `'‘’‚`.includes(this.source.charAt(token.from)) ? "'" : '"';
      const fix = { from: token.to, to: token.to, insert: closing, label: "Close the quotes" };
      this.invalid(token, `This text has no closing quote. Add ${closing} where it ends.`, fix);
    }
    return token.value;
  }

  private unary(): Expression {
    const sign = this.take();
    if (sign.value === "-" && this.token.type === "number") return this.number(sign.from, -1);
    if (sign.value === "!") this.report(foreignOperator(this.source, sign, "not"));
    const operator = sign.value === "-" ? "-" : "not";
    const operand = this.expression(operator === "-" ? LEVEL.minus : LEVEL.not);
    return { type: "unary", operator, operand, from: sign.from, to: this.reached };
  }

  private group(): Expression {
    const opening = this.take();
    const inner = this.expression(LEVEL.if);
    this.close(opening);
    return inner;
  }

  private close(opening: Token): void {
    if (this.accept(")")) return;
    if (this.token === this.end) {
      const fix = { from: this.reached, to: this.reached, insert: ")", label: "Add the closing bracket" };
      this.invalid(opening, "This “(” is never closed. Add a “)”.", fix);
      return;
    }
    this.reportStray();
    for (let open = 1; open > 0 && this.token !== this.end; this.take()) {
      if (this.isAt("(")) open++;
      else if (this.isAt(")")) open--;
    }
  }

  private call(): Expression {
    const token = this.take();
    const opening = this.take();
    const problemsBefore = this.problems.length;
    const args: Expression[] = [];
    if (!this.isAt(")")) {
      do args.push(this.expression(LEVEL.if));
      while (this.accept(","));
    }
    this.close(opening);
    const name = token.value.toLowerCase();
    const call: Expression = { type: "call", name, args, from: token.from, to: this.reached };
    const info = BUILT_IN_NAMED.get(name);
    if (!info) this.report(unknownFunction(token));
    else if (
      this.problems.length === problemsBefore &&
      (args.length < info.required || args.length > info.parameters.length)
    ) {
      this.report(wrongArgumentCount(call, info));
    }
    return call;
  }

  private conditional(): Expression {
    const start = this.take();
    const condition = this.expression(LEVEL.if);
    const whenTrue = this.branch("then", start);
    const whenFalse = this.branch("else", start);
    return { type: "if", condition, whenTrue, whenFalse, from: start.from, to: this.reached };
  }

  private branch(keyword: string, start: Token): Expression {
    if (this.accept(keyword)) return this.expression(LEVEL.if);
    const span = this.token === this.end ? start : this.token;
    return this.invalid(span, `This “if” needs “${keyword}”. Write if … then … else ….`);
  }

  private extraction(): Expression {
    const { from } = this.take();
    const hasColon = this.accept(":");
    const bracketed = this.accept("(");
    const quoted = this.token.type === "text" || this.token.type === "unclosed-text";
    const question = quoted ? this.text() : this.unquotedQuestion();
    if (bracketed) this.accept(")");
    const span = { from, to: this.reached };
    if (!hasColon || bracketed || !quoted || question.trim() === "")
      this.report(askTheModel(span, question.trim()));
    else if (this.hasAsked)
      this.invalid(span, "A formula can ask the model only once. Use one update for each question.");
    this.hasAsked = true;
    return { type: "llm", question, from, to: span.to };
  }

  private unquotedQuestion(): string {
    const { from } = this.token;
    while (this.token !== this.end && !this.isAt(")")) if (this.take().value === "?") break;
    return this.source.slice(from, this.reached);
  }

  private braces(): Expression {
    const { from, to } = this.take();
    while (this.token !== this.end && !this.isAt("}}")) this.take();
    const name = this.source.slice(to, this.token.from).trim();
    this.accept("}}");
    const span = { from, to: this.reached };
    if (nameProblem(name)) return this.invalid(span, "In a formula, write a variable's name without braces.");
    this.invalid(span, `In a formula, write ${shorten(name)} without braces.`, replaceWith(span, name));
    return { type: "variable", name, ...span };
  }
}

function refuse(problem: ExpressionProblem): Parsed {
  return { tree: { type: "invalid", from: problem.from, to: problem.to }, problems: [problem] };
}

function overLimit(source: string, message: string): Parsed {
  return refuse({
    code: "limit",
    message: `${message} Split it into several updates.`,
    from: 0,
    to: source.length,
  });
}

/** Never throws. Where the source is wrong, the tree holds what could be read. */
export function parse(source: string): Parsed {
  if (source.length > LIMITS.sourceLength) {
    return overLimit(
      source,
      `This formula is longer than ${LIMITS.sourceLength.toLocaleString("en")} characters.`,
    );
  }
  const parser = new Parser(source);
  try {
    const tree = parser.whole();
    const { problems } = parser;
    if (problems.length === 0 || !isPlainSpeech(source)) return { tree, problems };
    return refuse(askTheModel({ from: 0, to: source.length }, source.trim()));
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return overLimit(source, `This formula is nested more than ${LIMITS.depth} levels deep.`);
  }
}
