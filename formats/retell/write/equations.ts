import {
  type Expression,
  type ExpressionOf,
  parse,
  print,
  replacePlaceholders,
  toText,
  unchain,
} from "../../../expression-lang/index.ts";
import type { JsonObject } from "../../../utils/json.ts";
import { BARE_NAME } from "../dialect.ts";
import type { RetellVariableWriter } from "./variables.ts";

// Writes a rule as Retell's flat list of equations, but only if both agree for every value.

const MOST_EQUATIONS = 50;
const ORDERINGS: readonly string[] = ["<", "<=", ">", ">="];

/** `mayFail` marks a clause whose error would make our whole rule false, where Retell would try the next clause. */
interface Clause {
  left: string;
  operator: string;
  right?: string;
  mayFail?: boolean;
}

interface Side {
  written: string;
  /** It is a variable that may have no value. */
  mayBeUnset?: boolean;
}

function flatten(part: Expression, operator: string): Expression[] {
  const parts: Expression[] = [];
  for (const waiting = [part]; waiting.length > 0;) {
    const next = waiting.pop() as Expression;
    if (next.type === "binary" && next.operator === operator) waiting.push(next.right, next.left);
    else parts.push(next);
  }
  return parts;
}

function argumentOf(part: Expression, name: string): Expression | undefined {
  return part.type === "call" && part.name === name ? part.args[0] : undefined;
}

class EquationWriter {
  readonly #variables: RetellVariableWriter;

  constructor(variables: RetellVariableWriter) {
    this.#variables = variables;
  }

  #text(part: Expression): Side | undefined {
    const variables = this.#variables;
    if (part.type === "literal") {
      const { value } = part;
      if (typeof value !== "string" || /^".*"$/.test(value)) return undefined;
      // Retell would fill in braces, even ones that a joined piece closes.
      const plain = replacePlaceholders(value, ({ type }, written) => (type === "secret" ? "" : written));
      return plain.includes("{{") ? undefined : { written: value };
    }
    if (part.type === "variable") {
      const side = { written: variables.placeholder(part.name), mayBeUnset: !variables.hasValue(part.name) };
      return variables.typeOf(part.name) === "text" ? side : undefined;
    }
    const inner = argumentOf(part, "text");
    if (inner?.type === "variable") {
      const { name } = inner;
      // Retell does not say what an unset variable compares as. Its own files rely on it being empty.
      const isKnown =
        variables.isImported(name) || variables.hasValue(name) || variables.isBlankWhenUnset(name);
      return { written: variables.placeholder(name), mayBeUnset: !isKnown };
    }
    if (part.type !== "binary") return undefined;
    const { first, links } = unchain(part);
    if (links.some(({ operator }) => operator !== "+")) return undefined;
    const pieces = [first, ...links.map(({ right }) => right)].map((piece) => this.#text(piece));
    if (pieces.some((piece) => !piece || piece.mayBeUnset)) return undefined;
    return { written: pieces.map((piece) => piece?.written).join("") };
  }

  #number(part: Expression): string | undefined {
    const negated = part.type === "unary" && part.operator === "-" ? part.operand : undefined;
    const literal = negated ?? part;
    if (literal.type === "literal" && typeof literal.value === "number")
      return toText(negated ? 0 - literal.value : literal.value);
    const inner = argumentOf(part, "number");
    const variable = inner ?? part;
    if (variable.type !== "variable") return inner && this.#text(inner)?.written;
    const type = this.#variables.typeOf(variable.name);
    return type === "number" || (inner && (type !== "boolean" || this.#variables.isImported(variable.name)))
      ? this.#variables.placeholder(variable.name)
      : undefined;
  }

  #equality({ operator: ours, left, right }: ExpressionOf<"binary">): Clause | undefined {
    const operator = ours === "=" ? "==" : "!=";
    const [subject, other] = left.type === "literal" ? [right, left] : [left, right];
    if (subject.type === "variable" && other.type === "literal" && typeof other.value !== "string") {
      const written = this.#variables.placeholder(subject.name);
      if (other.value === null) {
        return this.#variables.isBlankWhenUnset(subject.name)
          ? { left: written, operator, right: "" }
          : { left: written, operator: ours === "=" ? "not_exist" : "exists" };
      }
      // A fraction can be written in several ways, and Retell compares the text.
      const hasOneForm = typeof other.value === "boolean" || Number.isInteger(other.value);
      const fits = this.#variables.typeOf(subject.name) === typeof other.value;
      return hasOneForm && fits ? { left: written, operator, right: toText(other.value) } : undefined;
    }
    const [a, b] = [this.#text(subject), this.#text(other)];
    const tellsUnsetApart = other.type === "literal" && other.value !== "";
    if (!a || !b || ((a.mayBeUnset || b.mayBeUnset) && !tellsUnsetApart)) return undefined;
    return { left: a.written, operator, right: b.written };
  }

  #clause(part: Expression): Clause | undefined {
    if (part.type === "literal" && typeof part.value === "boolean")
      return { left: "1", operator: "==", right: part.value ? "1" : "0" };
    const negated = part.type === "unary" && part.operator === "not" ? part.operand : undefined;
    const inner = negated ?? part;
    if (inner.type === "variable" && this.#variables.typeOf(inner.name) === "boolean") {
      const mayFail = !this.#variables.hasValue(inner.name);
      return {
        left: this.#variables.placeholder(inner.name),
        operator: "==",
        right: String(!negated),
        mayFail,
      };
    }
    if (inner.type === "call" && inner.name === "contains") {
      const [a, b] = inner.args.map((argument) => this.#text(argument));
      if (!a || !b || a.mayBeUnset || b.mayBeUnset) return undefined;
      return { left: a.written, operator: negated ? "not_contains" : "contains", right: b.written };
    }
    if (part.type !== "binary") return undefined;
    if (part.operator === "=" || part.operator === "!=") return this.#equality(part);
    const [left, right] = [this.#number(part.left), this.#number(part.right)];
    if (!ORDERINGS.includes(part.operator) || left === undefined || right === undefined) return undefined;
    return { left, operator: part.operator, right, mayFail: true };
  }

  /** The clauses of an `and`. Retell's orderings test for a number themselves, so `is_number` guards are dropped. */
  all(part: Expression): Clause[] | undefined {
    const clauses: Clause[] = [];
    const guarded = new Set<string>();
    const subject = (side: Expression): string => print(argumentOf(side, "text") ?? side);
    for (const term of flatten(part, "and")) {
      const tested = argumentOf(term, "is_number");
      if (tested) {
        guarded.add(subject(tested));
        continue;
      }
      const clause = this.#clause(term);
      if (!clause || BARE_NAME.test(clause.left)) return undefined;
      if (term.type === "binary" && ORDERINGS.includes(term.operator)) {
        const cast = [term.left, term.right].map((side) => argumentOf(side, "number") ?? side);
        const open = new Set(cast.filter(({ type }) => type !== "literal" && type !== "unary").map(subject));
        clause.mayFail = [...open].filter((side) => !guarded.delete(side)).length > 0;
      }
      clauses.push(clause);
    }
    return guarded.size > 0 ? undefined : clauses;
  }
}

export function equationCondition(source: string, variables: RetellVariableWriter): JsonObject | undefined {
  const { tree, problems } = parse(source);
  if (problems.length > 0) return undefined;
  const writer = new EquationWriter(variables);
  const options = flatten(tree, "or").map((option) => writer.all(option));
  const isFlat = options.every(
    (clauses, index) =>
      clauses &&
      (options.length === 1 ||
        (clauses.length === 1 && (!clauses[0]?.mayFail || index === options.length - 1))),
  );
  const equations = options
    .flatMap((clauses) => clauses ?? [])
    .map(({ mayFail: _, ...equation }) => equation);
  if (!isFlat || equations.length > MOST_EQUATIONS) return undefined;
  return { type: "equation", operator: options.length > 1 ? "||" : "&&", equations };
}

export function isTrue(variable: string): JsonObject {
  return {
    type: "equation",
    operator: "&&",
    equations: [{ left: `{{${variable}}}`, operator: "==", right: "true" }],
  };
}
