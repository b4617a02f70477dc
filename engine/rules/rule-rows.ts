import {
  build,
  type ComparisonOperator,
  type Expression,
  print,
  type Value,
  type ValueType,
} from "../../expression-lang/index.ts";
import { nameIn, parseWithBlanks, variableOrBlank } from "./blanks.ts";

/** A value of `undefined`, or an empty name, has not been filled in yet. */
export type Operand = { value: Value | undefined } | { variable: string };

const SEARCHES = ["contains", "starts_with", "ends_with"] as const;
const COMPARISONS: readonly string[] = ["=", "!=", "<", "<=", ">", ">="];
/** Functions that a row may apply to its variable before testing it. */
const READINGS = { number: "number", text: "text", bool: "boolean", length: "number" } as const;

/** `amount` is `number` guarded by `is_number`, so that it never fails. Imported rules use it. */
export type Reading = keyof typeof READINGS | "amount";
export type Test =
  | ComparisonOperator
  | (typeof SEARCHES)[number]
  | "lacks"
  | "set"
  | "unset"
  | "true"
  | "false";

export interface Row {
  variable: string;
  reading?: Reading;
  test: Test;
  operand: Operand;
}

export interface Rule {
  join: "and" | "or";
  rows: Row[];
}

export const NO_VALUE: Operand = { value: undefined };
export const EMPTY_ROW: Row = { variable: "", test: "=", operand: NO_VALUE };

export function takesOperand(test: Test): boolean {
  return !["set", "unset", "true", "false"].includes(test);
}

/** The type of what the row's variable is compared with. */
export function operandType(row: Row, variableType: ValueType | "any"): ValueType | "any" {
  if (row.reading) return row.reading === "amount" ? "number" : READINGS[row.reading];
  if (!COMPARISONS.includes(row.test)) return "text";
  return variableType === "any" && /[<>]/.test(row.test) ? "number" : variableType;
}

function readSubject(part: Expression | undefined): Pick<Row, "variable" | "reading"> | undefined {
  const read = part?.type === "call" && part.args.length === 1 && Object.hasOwn(READINGS, part.name);
  const variable = nameIn(read ? part.args[0] : part);
  if (variable === undefined) return undefined;
  return read ? { variable, reading: part.name as Reading } : { variable };
}

export function readOperand(part: Expression | undefined): Operand | undefined {
  if (part?.type === "literal") return { value: part.value };
  const variable = nameIn(part);
  return variable === undefined ? undefined : variable === "" ? NO_VALUE : { variable };
}

/** A literal, or a variable with the same cast as the row's own. */
function readCastOperand(part: Expression | undefined, reading: Reading): Operand | undefined {
  const other = readSubject(part);
  if (!other?.variable) return readOperand(part);
  return other.reading === reading ? { variable: other.variable } : undefined;
}

function rowOf(left: Expression | undefined, test: Test, right?: Expression): Row | undefined {
  const subject = readSubject(left);
  if (!subject || !takesOperand(test)) return subject && { ...subject, test, operand: NO_VALUE };
  const operand = subject.reading === "text" ? readCastOperand(right, "text") : readOperand(right);
  return operand && { ...subject, test, operand };
}

function readRow(part: Expression): Row | undefined {
  if (part.type === "unary" && part.operator === "not") {
    const inner = readRow(part.operand);
    if (inner?.test === "true") return { ...inner, test: "false" };
    return inner?.test === "contains" ? { ...inner, test: "lacks" } : undefined;
  }
  if (part.type === "binary") {
    if (!COMPARISONS.includes(part.operator)) return undefined;
    if (part.right.type === "literal" && part.right.value === null) {
      if (/[<>]/.test(part.operator)) return undefined;
      return rowOf(part.left, part.operator === "=" ? "unset" : "set");
    }
    // `vip = true` is simply false while vip is not set, so it is the form that rows write.
    if (part.operator === "=" && part.right.type === "literal" && typeof part.right.value === "boolean")
      return rowOf(part.left, part.right.value ? "true" : "false");
    return rowOf(part.left, part.operator as ComparisonOperator, part.right);
  }
  const search = SEARCHES.find((name) => part.type === "call" && part.name === name);
  if (search && part.type === "call" && part.args.length === 2)
    return rowOf(part.args[0], search, part.args[1]);
  return rowOf(part, "true");
}

function termsOf(tree: Expression, join: Rule["join"]): Expression[] {
  const terms: Expression[] = [];
  const pending = [tree];
  for (let part = pending.pop(); part; part = pending.pop()) {
    if (part.type === "binary" && part.operator === join) pending.push(part.right, part.left);
    else terms.push(part);
  }
  return terms;
}

/** The row that writes exactly these terms: tests for a number, then their comparison. */
function readAmountRow(terms: readonly Expression[]): Row | undefined {
  const last = terms.at(-1);
  if (last?.type !== "binary" || !COMPARISONS.includes(last.operator)) return undefined;
  const subject = readSubject(last.left);
  const operand = readCastOperand(last.right, "number");
  if (!subject || !operand) return undefined;
  const row: Row = { ...subject, reading: "amount", test: last.operator as Test, operand };
  const written = parseWithBlanks(print(writeRow(row)));
  return written && print(written) === terms.map(print).join(" and ") ? row : undefined;
}

/** The formula as rows, or undefined if rows cannot express it. */
export function readRule(source: string): Rule | undefined {
  if (source.trim() === "") return { join: "and", rows: [EMPTY_ROW] };
  const tree = parseWithBlanks(source);
  if (!tree) return undefined;
  const join = tree.type === "binary" && tree.operator === "or" ? "or" : "and";
  const rows: Row[] = [];
  const held: Expression[] = [];
  for (const part of termsOf(tree, join)) {
    held.push(...termsOf(part, "and"));
    if (join === "and" && part.type === "call" && part.name === "is_number") continue;
    const row = held.length > 1 ? readAmountRow(held) : readRow(part);
    if (!row) return undefined;
    rows.push(row);
    held.length = 0;
  }
  return held.length > 0 ? undefined : { join, rows };
}

export function writeOperand(operand: Operand): Expression {
  if ("variable" in operand) return variableOrBlank(operand.variable);
  return operand.value === undefined ? variableOrBlank("") : build.literal(operand.value);
}

function writeAmountRow({ variable, test, operand }: Row): Expression {
  const left = variableOrBlank(variable);
  const right = writeOperand(operand);
  const hasTwo = "variable" in operand && operand.variable !== "";
  const comparison = build.binary(
    test as ComparisonOperator,
    build.call("number", left),
    hasTwo ? build.call("number", right) : right,
  );
  const tests = (hasTwo ? [left, right] : [left]).map((side) =>
    build.call("is_number", build.call("text", side)),
  );
  return [...tests, comparison].reduce((all, part) => build.binary("and", all, part));
}

function writeRow(row: Row): Expression {
  const { variable, reading, test, operand } = row;
  if (reading === "amount") return writeAmountRow(row);
  const left = reading ? build.call(reading, variableOrBlank(variable)) : variableOrBlank(variable);
  const asText = reading === "text" && "variable" in operand && operand.variable !== "";
  const right = asText ? build.call("text", writeOperand(operand)) : writeOperand(operand);
  switch (test) {
    case "set":
    case "unset":
      return build.binary(test === "set" ? "!=" : "=", left, build.literal(null));
    case "true":
    case "false":
      return build.binary("=", left, build.literal(test === "true"));
    case "lacks":
      return build.unary("not", build.call("contains", left, right));
    case "contains":
    case "starts_with":
    case "ends_with":
      return build.call(test, left, right);
    default:
      return build.binary(test, left, right);
  }
}

export function writeRule({ join, rows }: Rule): string {
  // No row holds an `or`, so joining them needs no brackets.
  const source = rows.map((row) => print(writeRow(row))).join(` ${join} `);
  return source === print(writeRow(EMPTY_ROW)) ? "" : source;
}
