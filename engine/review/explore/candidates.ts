import {
  build,
  cast,
  toText,
  typeOfValue,
  type Expression,
  type Value,
  type Variables,
} from "../../../expression-lang/index.ts";
import { constantsIn, partsOf, type Formulas } from "../formulas.ts";
import type { SymbolicValue } from "./symbolic-paths.ts";

const MOST_CANDIDATES = 120;
/** Overflows in nearly any arithmetic, which may be the only way to reach a Failed exit. */
export const TOO_LARGE = 1.7e308;
const ARITHMETIC = new Set(["+", "-", "*"]);
const LONGEST_TEXT = 2000;
const COMPARISONS = new Set(["=", "!=", "<", "<=", ">", ">="]);

/** For each comparison, the value of `symbol` at which its sides are equal, assuming that they are linear in it. */
function boundaryValues(
  symbol: SymbolicValue,
  atom: Expression,
  others: Variables,
  formulas: Formulas,
): number[] {
  return partsOf(atom).flatMap((part) => {
    if (part.type !== "binary" || !COMPARISONS.has(part.operator)) return [];
    const gap = formulas.evaluator(build.binary("-", part.left, part.right));
    const [atOne = NaN, atTwo = NaN] = [1, 2].map((number) => {
      const result = gap({ ...others, [symbol.id]: symbol.type === "text" ? toText(number) : number });
      return result.status === "value" ? Number(result.value) : NaN;
    });
    const crossing = Number((1 - atOne / (atTwo - atOne)).toPrecision(12));
    return Number.isFinite(crossing) ? [crossing] : [];
  });
}

/** Each number, the integers on either side of it, and the midpoints between neighbours. */
function around(numbers: readonly number[]): number[] {
  const points = [...new Set(numbers)];
  const sorted = points.toSorted((a, b) => a - b);
  const middles = sorted
    .slice(1)
    .map((point, index) => Number(((point + (sorted[index] as number)) / 2).toPrecision(12)));
  return [
    ...points.flatMap((point) => [point, Math.floor(point) + 1, Math.ceil(point) - 1]),
    ...middles,
    0,
    1,
  ];
}

/** Texts that have the given ones as a prefix or suffix, or that have the given lengths. */
function shapedTexts(texts: readonly string[], lengths: readonly number[], filler: string): string[] {
  const joined = texts.length > 1 ? [texts.join(""), texts.toReversed().join("")] : [];
  const pairs = texts.slice(0, 4).flatMap((first) => texts.slice(0, 4).map((second) => first + second));
  const extended = texts.flatMap((text) => [
    text + filler,
    filler + text,
    text.toUpperCase(),
    text.toLowerCase(),
  ]);
  const sized = lengths
    .filter((length) => Number.isInteger(length) && length >= 0 && length <= LONGEST_TEXT)
    .flatMap((length) =>
      ["", ...texts].flatMap((text) => [text.padEnd(length, filler), text.padStart(length, filler)]),
    );
  // For a text that is joined to another before it is compared.
  const remainders = texts.flatMap((whole) =>
    texts.filter((part) => part !== whole).map((part) => whole.replace(part, "")),
  );
  return [...sized, ...joined, ...extended, ...pairs, ...remainders];
}

function keypadEntries(
  texts: readonly string[],
  { minDigits, maxDigits }: { minDigits: number; maxDigits: number },
): string[] {
  return texts
    .filter((text) => /^[\d*#]+$/.test(text) && text.length <= maxDigits)
    .flatMap((text) => [text.padStart(minDigits, "0"), text.padEnd(minDigits, "0")]);
}

/** Candidate values for a symbol, by boundary-value analysis of the atoms that mention it. The likeliest come first. */
export function candidatesFor(
  symbol: SymbolicValue,
  atoms: readonly Expression[],
  comparedWith: readonly string[],
  others: Variables,
  formulas: Formulas,
): Value[] {
  const unset = symbol.mayBeUnset ? [null] : [];
  if (symbol.choices) return [...symbol.choices, ...unset];
  if (symbol.type === "boolean") return [true, false, ...unset];

  const relatedValues = comparedWith.map((name) => others[name] ?? null);
  const constants = [...new Set([...atoms.flatMap(constantsIn), ...relatedValues])];
  const numerals = constants.flatMap((constant) => {
    const number = typeof constant === "boolean" ? undefined : cast(constant, "number");
    return number?.ok ? [number.value as number] : [];
  });
  const isNumeric = constants.some((constant) => typeof constant === "number");
  const numbers = around([
    ...(isNumeric ? atoms.flatMap((atom) => boundaryValues(symbol, atom, others, formulas)) : []),
    ...numerals,
  ]);
  const isHour = symbol.from.type === "fact" && symbol.from.fact === "hour";
  if (symbol.type === "number") {
    const usual = numbers.filter((number) => !isHour || (number >= 0 && number < 24));
    const overflows =
      !isHour &&
      atoms.flatMap(partsOf).some((part) => part.type === "binary" && ARITHMETIC.has(part.operator));
    return [...[...new Set(usual)].slice(0, MOST_CANDIDATES), ...unset, ...(overflows ? [TOO_LARGE] : [])];
  }

  const exact = constants.filter((constant) => typeof constant === "string");
  const calls = new Set(
    atoms
      .flatMap(partsOf)
      .flatMap((part) =>
        part.type === "call" ? [part.name] : part.type === "binary" ? [part.operator] : [],
      ),
  );
  const shapeless = [...calls].every((name) => ["=", "!=", "text", "number", "is_number"].includes(name));
  const filler = symbol.from.type === "keys" || symbol.from.type === "fact" ? "1" : "x";
  const shaped = shapeless
    ? []
    : shapedTexts(exact.filter(Boolean), calls.has("length") ? numbers : [], filler);
  const numeric =
    isNumeric || calls.has("is_number") || symbol.from.type === "keys" ? numbers.map(toText) : [];
  const texts = [...exact, ...(calls.has("bool") ? ["yes", "no"] : []), ...numeric, "other", ...shaped, ""];
  if (symbol.from.type === "keys")
    return [...new Set(keypadEntries([...texts, ..."9876543210*#".split("")], symbol.from.keypad))].slice(
      0,
      MOST_CANDIDATES,
    );
  const typed =
    symbol.type === "any"
      ? [
          ...constants.filter((value) => typeOfValue(value) === "boolean"),
          ...(isNumeric ? numbers : []),
          true,
          false,
        ]
      : [];
  // An empty answer and no answer usually mean the same, and no answer is the likelier.
  const ordered = [...exact.filter(Boolean), ...typed, ...texts.filter(Boolean)].slice(0, MOST_CANDIDATES);
  return [...new Set([...ordered, ...unset, ""])];
}
