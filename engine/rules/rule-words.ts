import { toText } from "../../expression-lang/index.ts";
import { type Operand, readRule, type Row, takesOperand, type Test, writeRule } from "./rule-rows.ts";

export const TEST_WORDS: Readonly<Record<Test, string>> = {
  "=": "is",
  "!=": "is not",
  ">=": "is at least",
  ">": "is more than",
  "<=": "is at most",
  "<": "is less than",
  contains: "contains",
  lacks: "does not contain",
  starts_with: "starts with",
  ends_with: "ends with",
  set: "is set",
  unset: "is not set",
  true: "is yes",
  false: "is no",
};

/** Symbols, as a card's row has little room. */
const SHORT_WORDS = { ...TEST_WORDS, ">=": "≥", ">": ">", "<=": "≤", "<": "<" };

function operandWords(operand: Operand): string {
  if ("variable" in operand) return operand.variable;
  if (operand.value === undefined) return "…";
  return typeof operand.value === "string" ? `“${operand.value}”` : toText(operand.value);
}

function rowWords({ variable, reading, test, operand }: Row): string {
  const words = `${reading === "length" ? "length of " : ""}${variable || "…"} ${SHORT_WORDS[test]}`;
  return takesOperand(test) ? `${words} ${operandWords(operand)}` : words;
}

/** The rule without the casts that an import adds. For display only: it may not evaluate. */
export function withoutCasts(source: string): string {
  const rule = source.includes("text(") ? readRule(source) : undefined;
  if (!rule) return source;
  const bare = (row: Row): Row =>
    row.reading === "text" || row.reading === "amount" ? { ...row, reading: undefined } : row;
  return writeRule({ ...rule, rows: rule.rows.map(bare) });
}

/** A rule in the designer's words. One that rows cannot express stays a formula. */
export function ruleWords(source: string): string {
  const rule = source.trim() === "" ? undefined : readRule(source);
  return rule ? rule.rows.map(rowWords).join(` ${rule.join} `) : source.trim();
}
