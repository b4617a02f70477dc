import {
  cast,
  toText,
  typeOfValue,
  type Expression,
  type Value,
  type ValueType,
  type Variables,
} from "../../../expression-lang/index.ts";
import type { StoredDigits } from "../../kinds/kind.ts";
import { constantOf, constantsIn, namesIn, partsOf } from "../formulas.ts";
import { isSmallStep } from "./bounded.ts";

/** A bit set over a domain's values. */
export type Mask = bigint;

/** A counter is tracked exactly for this many values, plus one for each step that sets it. */
const MOST_ITERATIONS = 300;
/** A number with more digits may lose precision. */
const SAFE_DIGITS = 15;
const ORDERINGS = new Set(["<", "<=", ">", ">="]);

interface Member {
  value: Value;
  bit: Mask;
  isRepresentative: boolean;
}

/**
 * Whether an atom has the same result for all the values that one representative covers. That holds when it compares
 * a variable, or its cast to text or a number, with a constant.
 */
export function isDecidedByRepresentatives(atom: Expression): boolean {
  const isVariable = (part?: Expression): boolean => part?.type === "variable";
  const isCall = (part: Expression, ...names: string[]): boolean =>
    part.type === "call" &&
    names.includes(part.name) &&
    part.args.every((inner) => isVariable(inner) || isCall(inner, "text"));
  if (isVariable(atom) || isCall(atom, "is_number")) return true;
  if (atom.type !== "binary" || !(ORDERINGS.has(atom.operator) || ["=", "!="].includes(atom.operator)))
    return false;
  const [subject, other] =
    constantOf(atom.left) === undefined ? [atom.left, atom.right] : [atom.right, atom.left];
  const constant = constantOf(other);
  if (constant === undefined || (typeof constant === "string" && ORDERINGS.has(atom.operator))) return false;
  return isVariable(subject) || isCall(subject, "text", "number");
}

const NEVER_FAIL_BY_VALUE = new Set(["text", "is_number", "contains", "starts_with", "ends_with", "length"]);

/** Whether a formula fails either for all the values that these representatives cover, or for none. */
export function failsUniformly(
  tree: Expression,
  variables: Variables,
  bounded: ReadonlySet<string>,
): boolean {
  const isCast = (part: Expression): boolean =>
    part.type === "call" && part.name === "number" && part.args.every(({ type }) => type === "variable");
  const isNumber = (part: Expression): boolean =>
    isCast(part) || (part.type === "variable" && typeof variables[part.name] === "number");
  return partsOf(tree).every((part) => {
    if (part.type === "call") return NEVER_FAIL_BY_VALUE.has(part.name) || isCast(part);
    if (part.type !== "binary") return ["literal", "variable", "unary"].includes(part.type);
    if (part.operator === "=" || part.operator === "!=") return true;
    if (!ORDERINGS.has(part.operator))
      return isSmallStep(part) && namesIn(part).every((name) => bounded.has(name));
    return [part.left, part.right].some((side) => isNumber(side) || typeof constantOf(side) === "number");
  });
}

/**
 * A finite partition of one variable's values. The constants in the formulas that read it are exact members, and each
 * interval between them has one representative, so every possible value is covered.
 */
export class Domain {
  readonly values: Value[] = [];
  /** The members that represent many values. */
  representatives: Mask = 0n;
  readonly #numbersFrom = new Map<string, Mask>();
  readonly #exact = new Map<Value, Mask>();
  readonly #bits = new Map<Value, Mask>();
  readonly #ofType: Record<ValueType | "any", Mask> = { number: 0n, text: 0n, boolean: 0n, any: 0n };
  #capacity: number;
  readonly #members: Member[] = [];
  /** Each interval's lower bound and representative, in ascending order. */
  readonly #gaps: { above: number; bit: Mask }[];

  constructor(readers: readonly Expression[], highestCount: number, setters: number) {
    const constants = new Set(readers.flatMap(constantsIn));
    const numbers = [...constants].flatMap((constant) => {
      const number = cast(constant, "number");
      return number.ok ? [number.value as number] : [];
    });
    const points = [...new Set([0, ...numbers])].sort((a, b) => a - b);
    const gaps = points.map((point, index) => (point + (points[index + 1] ?? 2 * Math.abs(point) + 2)) / 2);
    gaps.push(2 * Math.min(...points) - 1);
    const unlisted = (text: string): string => (constants.has(text) ? unlisted(`${text} `) : text);
    const numerals = [...points, ...gaps].map((number) => unlisted(`${toText(number)} `));

    const cover = (value: Value): Mask => {
      const bit = this.#add(value);
      const type = typeOfValue(value);
      if (type) this.#ofType[type] |= bit;
      if (type) this.#ofType.any |= bit;
      return bit;
    };
    for (const value of [null, true, false, ...constants, ...points]) cover(value);
    for (const value of [...gaps, ...numerals, unlisted("other")]) this.representatives |= cover(value);
    const lowest = { above: -Infinity, bit: this.#add(gaps.at(-1) ?? -1) };
    this.#gaps = [lowest, ...points.map((above, index) => ({ above, bit: this.#add(gaps[index] ?? above) }))];
    this.#capacity = this.values.length + Math.min(highestCount + 40, MOST_ITERATIONS + setters);
  }

  /** Widening: stops adding exact members, so that each new value maps to a representative. */
  widen(): void {
    this.#capacity = 0;
  }

  #add(value: Value): Mask {
    let bit = this.#bits.get(value);
    if (bit === undefined) this.#bits.set(value, (bit = 1n << BigInt(this.values.push(value) - 1)));
    return bit;
  }

  /** Every value of a type, but not null. */
  any(type: ValueType | "any"): Mask {
    return this.#ofType[type];
  }

  /** The numeric members from a representative upwards, or downwards. */
  numbersFrom(representative: number, upwards: boolean): Mask {
    const key = `${representative} ${upwards}`;
    const from =
      this.#numbersFrom.get(key) ??
      this.members(this.#ofType.number)
        .filter(({ value }) => (upwards ? Number(value) >= representative : Number(value) <= representative))
        .reduce((mask, { bit }) => mask | bit, 0n);
    this.#numbersFrom.set(key, from);
    return from;
  }

  /** The mask of exactly this value or, once the domain is full, of the members that cover it. */
  only(value: Value): Mask {
    const listed = this.#bits.get(value);
    if (listed !== undefined && (listed & this.representatives) === 0n) return listed;
    let bit = this.#exact.get(value);
    if (bit !== undefined) return bit;
    if (this.values.length >= this.#capacity) {
      const gap = typeof value === "number" ? this.#gaps.findLast(({ above }) => above < value) : undefined;
      return gap?.bit ?? this.any(typeOfValue(value) ?? "any");
    }
    this.#exact.set(value, (bit = 1n << BigInt(this.values.push(value) - 1)));
    return bit;
  }

  /** The members that a keypad entry can be. */
  digits({ shortest, longest, sample }: StoredDigits): Mask {
    if (longest === 1) return "0123456789".split("").reduce((mask, digit) => mask | this.only(digit), 0n);
    const highest = 10 ** longest - 1;
    const canBe = ({ value, isRepresentative }: Member): boolean => {
      const text = String(value);
      if (!isRepresentative) return /^\d+$/.test(text) && text.length >= shortest && text.length <= longest;
      const number = cast(text, "number");
      if (!number.ok || longest > SAFE_DIGITS) return longest > SAFE_DIGITS;
      const at = Number(number.value);
      const below = this.#gaps.findLastIndex(({ above }) => above <= at);
      const [from = -Infinity, to = Infinity] = [this.#gaps[below]?.above, this.#gaps[below + 1]?.above];
      const whole = from === at ? at : Math.floor(from) + 1;
      return Number.isInteger(whole) && whole >= 0 && whole <= highest && whole < to;
    };
    const entries = this.members(this.#ofType.text).filter(canBe);
    return entries.reduce((mask, { bit }) => mask | bit, sample.length < shortest ? this.only(sample) : 0n);
  }

  members(mask: Mask): Member[] {
    const bits = mask.toString(2);
    const found = [];
    for (let at = bits.lastIndexOf("1"); at >= 0; at = at > 0 ? bits.lastIndexOf("1", at - 1) : -1)
      found.push(this.#member(bits.length - 1 - at));
    return found;
  }

  #member(index: number): Member {
    const known = this.#members[index];
    if (known) return known;
    const bit = 1n << BigInt(index);
    const isRepresentative = (bit & this.representatives) !== 0n;
    return (this.#members[index] = { value: this.values[index] ?? null, bit, isRepresentative });
  }
}
