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
import { isSmallStep } from "./modest.ts";

/** A set of a domain's values, one bit each. */
export type Mask = bigint;

/** A counter is followed exactly for this many laps, and once through each step that sets it. */
const MOST_LAPS = 300;
/** A number with more digits may be too long to keep. */
const SAFE_DIGITS = 15;
const ORDERINGS = new Set(["<", "<=", ">", ">="]);

interface Member {
  value: Value;
  bit: Mask;
  standsIn: boolean;
}

/**
 * Whether a test of one variable comes out the same for all the values that one stand-in stands for: the
 * variable, its text or its number against a constant.
 */
export function standInsSettle(atom: Expression): boolean {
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

/** Whether a formula fails for all the values that these stand-ins stand for, or else for none of them. */
export function failsAlike(tree: Expression, variables: Variables, modest: ReadonlySet<string>): boolean {
  const isCast = (part: Expression): boolean =>
    part.type === "call" && part.name === "number" && part.args.every(({ type }) => type === "variable");
  const isNumber = (part: Expression): boolean =>
    isCast(part) || (part.type === "variable" && typeof variables[part.name] === "number");
  return partsOf(tree).every((part) => {
    if (part.type === "call") return NEVER_FAIL_BY_VALUE.has(part.name) || isCast(part);
    if (part.type !== "binary") return ["literal", "variable", "unary"].includes(part.type);
    if (part.operator === "=" || part.operator === "!=") return true;
    if (!ORDERINGS.has(part.operator))
      return isSmallStep(part) && namesIn(part).every((name) => modest.has(name));
    return [part.left, part.right].some((side) => isNumber(side) || typeof constantOf(side) === "number");
  });
}

/**
 * The values that one variable may hold, as a finite list. The constants that formulas compare it with are exact;
 * each gap between them has a stand-in, so the list covers every value there is.
 */
export class Domain {
  readonly values: Value[] = [];
  /** The values that stand for many. */
  standIns: Mask = 0n;
  readonly #numbersFrom = new Map<string, Mask>();
  readonly #exact = new Map<Value, Mask>();
  readonly #bits = new Map<Value, Mask>();
  readonly #ofType: Record<ValueType | "any", Mask> = { number: 0n, text: 0n, boolean: 0n, any: 0n };
  #room: number;
  readonly #members: Member[] = [];
  /** Each constant's number with the stand-in for the gap above it, lowest first. */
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
    for (const value of [...gaps, ...numerals, unlisted("other")]) this.standIns |= cover(value);
    const lowest = { above: -Infinity, bit: this.#add(gaps.at(-1) ?? -1) };
    this.#gaps = [lowest, ...points.map((above, index) => ({ above, bit: this.#add(gaps[index] ?? above) }))];
    this.#room = this.values.length + Math.min(highestCount + 40, MOST_LAPS + setters);
  }

  /** From now on, whatever stands for a new value takes its place. */
  stopListing(): void {
    this.#room = 0;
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

  /** The numbers from a stand-in's gap upwards, or downwards. */
  numbersFrom(standIn: number, upwards: boolean): Mask {
    const key = `${standIn} ${upwards}`;
    const from =
      this.#numbersFrom.get(key) ??
      this.members(this.#ofType.number)
        .filter(({ value }) => (upwards ? Number(value) >= standIn : Number(value) <= standIn))
        .reduce((mask, { bit }) => mask | bit, 0n);
    this.#numbersFrom.set(key, from);
    return from;
  }

  /** Just this value; or, once there are too many to list, whatever stands for it. */
  only(value: Value): Mask {
    const listed = this.#bits.get(value);
    if (listed !== undefined && (listed & this.standIns) === 0n) return listed;
    let bit = this.#exact.get(value);
    if (bit !== undefined) return bit;
    if (this.values.length >= this.#room) {
      const gap = typeof value === "number" ? this.#gaps.findLast(({ above }) => above < value) : undefined;
      return gap?.bit ?? this.any(typeOfValue(value) ?? "any");
    }
    this.#exact.set(value, (bit = 1n << BigInt(this.values.push(value) - 1)));
    return bit;
  }

  /** All that a keypad can enter. */
  digits({ shortest, longest, sample }: StoredDigits): Mask {
    if (longest === 1) return "0123456789".split("").reduce((mask, digit) => mask | this.only(digit), 0n);
    const highest = 10 ** longest - 1;
    const canBe = ({ value, standsIn }: Member): boolean => {
      const text = String(value);
      if (!standsIn) return /^\d+$/.test(text) && text.length >= shortest && text.length <= longest;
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
    const standsIn = (bit & this.standIns) !== 0n;
    return (this.#members[index] = { value: this.values[index] ?? null, bit, standsIn });
  }
}
