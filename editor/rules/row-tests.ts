import { typeOfValue, type ValueType } from "../../expression-lang/index.ts";
import { NO_VALUE, operandType, type Reading, type Row, type Test } from "../../engine/rules/rule-rows.ts";
import { TEST_WORDS } from "../../engine/rules/rule-words.ts";

/** One entry in a row's list of comparisons. */
export interface Comparison {
  value: string;
  label: string;
  test: Test;
  reading?: Reading;
}

const READING_WORDS: Readonly<Record<Reading, string>> = {
  number: "as a number ",
  amount: "",
  text: "",
  bool: "as yes or no ",
  length: "length ",
};

export function comparisonOf({ test, reading }: Pick<Row, "test" | "reading">): Comparison {
  if (!reading) return { value: test, label: TEST_WORDS[test], test };
  return {
    value: `${reading} ${test}`,
    label: `${READING_WORDS[reading]}${TEST_WORDS[test]}`,
    test,
    reading,
  };
}

function all(tests: readonly Test[], reading?: Reading): Comparison[] {
  return tests.map((test) => comparisonOf({ test, reading }));
}

const EQUALITY = all(["=", "!="]);
const ORDER: readonly Test[] = [">=", ">", "<=", "<"];
const SEARCH = all(["contains", "lacks", "starts_with", "ends_with"]);
const TRUTH = all(["true", "false"]);
const PRESENCE = all(["set", "unset"]);

const FITTING: Readonly<Record<ValueType | "any", readonly Comparison[]>> = {
  number: [...EQUALITY, ...all(ORDER), ...PRESENCE],
  // Keypad digits are text, and designers compare them as amounts too.
  text: [...EQUALITY, ...SEARCH, ...PRESENCE, ...all(["=", ">=", "<="], "length"), ...all(ORDER, "number")],
  boolean: [...TRUTH, ...PRESENCE],
  any: [...EQUALITY, ...all(ORDER), ...SEARCH, ...TRUTH, ...PRESENCE],
};

/** Imported rules cast their operands, so they never fail. These comparisons preserve that. */
const FOR_ANY_VALUE = [
  ...all(["=", "!="], "text"),
  ...all(ORDER, "amount"),
  ...all(["contains", "lacks", "starts_with", "ends_with"], "text"),
  ...PRESENCE,
];

function fitting({ reading }: Row, type: ValueType | "any"): readonly Comparison[] {
  return reading === "text" || reading === "amount" ? FOR_ANY_VALUE : FITTING[type];
}

/** The comparisons that fit a type, and the row's own even if it does not. */
export function comparisonsFor(row: Row, type: ValueType | "any"): readonly Comparison[] {
  const own = comparisonOf(row);
  const offered = fitting(row, type);
  return offered.some(({ value }) => value === own.value) ? offered : [...offered, own];
}

/** The row after a change of variable or comparison, keeping whatever still fits the variable's type. */
export function fitRow(row: Row, type: ValueType | "any"): Row {
  const own = comparisonOf(row);
  const offered = fitting(row, type);
  const { test, reading } = offered.find(({ value }) => value === own.value) ?? offered[0] ?? own;
  const fitted = { ...row, test, reading };
  const wanted = operandType(fitted, type);
  const given = "value" in row.operand ? typeOfValue(row.operand.value) : undefined;
  return given && wanted !== "any" && given !== wanted ? { ...fitted, operand: NO_VALUE } : fitted;
}
