import { typeOfValue, type Expression, type Value, type Variables } from "../../../expression-lang/index.ts";
import type { Assignment } from "../../kinds/variable-scope.ts";
import { asksModel, constantOf, constantsIn, namesIn, truthOf, TRUTHS, type Truth } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import { Domain, failsAlike, standInsSettle, type Mask } from "./domain.ts";
import { learn, questionOf, type Known, type Question } from "./relations.ts";

/** For each variable that formulas read, the values that it may hold. It may allow too many, but never too few. */
export type Box = readonly Mask[];

/** A box, and how the tests that no box can settle have come out in it. */
export interface Case {
  box: Box;
  decided: Known;
}

export type Split = Record<Truth, Case[]>;

interface Atom {
  /** For a test that no box can settle, and that comes out the same each time. */
  question: Question | undefined;
  slots: number[];
  /** By the masks of its slots. */
  outcomes: Map<string, Outcomes>;
  /** For a test of one variable: the values that it has been tried with, and what they gave. */
  tried: Mask;
  found: Outcomes;
}

/** For each truth, the masks of a test's slots that can give it. */
type Outcomes = Partial<Record<Truth, Mask[]>>;

/** What a formula can put into a variable. */
interface Results {
  mask: Mask;
  canFail: boolean;
  canWork: boolean;
}

interface Tuple {
  variables: Variables;
  bits: Mask[];
  standsIn: boolean;
}

const MOST_TUPLES = 2000;
const MOST_CASES = 24;
/** In hexadecimal digits of a mask. */
const RUN = 12;
const UNDECIDED: Known = new Map();
const FACT_VALUES: Record<string, Value[]> = {
  channel: ["phone", "chat"],
  direction: ["inbound", "outbound"],
};

export function joinBoxes(a: Box, b: Box): Box {
  let joined: Mask[] | undefined;
  for (let slot = 0; a !== b && slot < a.length; slot++) {
    const [mine, theirs] = [a[slot] as Mask, b[slot] as Mask];
    if (mine !== theirs && (theirs & ~mine) !== 0n) (joined ??= [...a])[slot] = mine | theirs;
  }
  return joined ?? a;
}

export function boxOf(cases: readonly Case[]): Box | undefined {
  return cases.length > 0 ? cases.map(({ box }) => box).reduce(joinBoxes) : undefined;
}

export function casesOf(box: Box): Case[] {
  return [{ box, decided: UNDECIDED }];
}

function joinResults(all: readonly Results[]): Results {
  return {
    mask: all.reduce((mask, results) => mask | results.mask, 0n),
    canFail: all.some(({ canFail }) => canFail),
    canWork: all.some(({ canWork }) => canWork),
  };
}

/** By how much a formula such as `tries + 1` moves its own variable. */
function countOf(name: string, tree: Expression): number | undefined {
  if (tree.type !== "binary" || tree.left.type !== "variable" || tree.left.name !== name) return undefined;
  const amount = constantOf(tree.right);
  if (typeof amount !== "number") return undefined;
  return tree.operator === "+" ? amount : tree.operator === "-" ? -amount : undefined;
}

/** Works out what formulas can come to when their variables hold any of a set of values. */
export class ValueSets {
  readonly names: string[];
  readonly domains: Domain[];
  readonly #uses: VariableUses;
  readonly #modest: ReadonlySet<string>;
  readonly #slots: Map<string, number>;
  readonly #atoms = new Map<Expression, Atom>();
  /** By update, for those that read one variable: what each run of its values gives. */
  readonly #results = new Map<string, Map<string, Results>>();

  constructor(uses: VariableUses, modest: ReadonlySet<string>) {
    this.#modest = modest;
    this.#uses = uses;
    this.names = [...uses.readers.keys()];
    this.#slots = new Map(this.names.map((name, slot) => [name, slot]));
    const initials = [...uses.known.values()].map(({ declared }) => declared?.initial);
    const highest = [...[...uses.readers.values()].flat().flatMap(constantsIn), ...initials].reduce<number>(
      (most, value) => (typeof value === "number" ? Math.max(most, Math.abs(value)) : most),
      0,
    );
    this.domains = this.names.map(
      (name) => new Domain(uses.readers.get(name) ?? [], highest, uses.known.get(name)?.setBy.length ?? 0),
    );
  }

  slotOf(name: string): number | undefined {
    return this.#slots.get(name);
  }

  #any(name: string, domain: Domain): Mask {
    return domain.only(null) | domain.any(this.#uses.known.get(name)?.type ?? "any");
  }

  /** Every variable holding anything of its type. */
  anything(): Box {
    return this.names.map((name, slot) => this.#any(name, this.domains[slot] as Domain));
  }

  atStart(): Box {
    return this.names.map((name, slot) => {
      const domain = this.domains[slot] as Domain;
      const { declared } = this.#uses.known.get(name) ?? {};
      const initial = domain.only(declared?.initial ?? null);
      if (!declared?.fact) return this.#uses.isInput(name) ? initial | this.#any(name, domain) : initial;
      const listed = declared.input ? undefined : FACT_VALUES[declared.fact];
      return listed && this.#uses.known.get(name)?.setBy.length === 0
        ? [...listed, declared.initial ?? listed[0] ?? null].reduce(
            (mask: Mask, value) => mask | domain.only(value),
            0n,
          )
        : domain.only(null) | domain.any("any");
    });
  }

  /** A fact such as the time changes by itself, so nothing learnt about it holds at the next step. */
  isFleeting(slot: number): boolean {
    const { declared, setBy = [] } = this.#uses.known.get(this.names[slot] ?? "") ?? {};
    return declared?.fact !== undefined && (!(declared.fact in FACT_VALUES) || setBy.length > 0);
  }

  /** All that an assignment from outside, or by a tool, can give. */
  given({ name, type, values, source }: Assignment, slot: number): Mask {
    const domain = this.domains[slot] as Domain;
    const held = this.#uses.known.get(name)?.type ?? "any";
    const constant = source === undefined ? undefined : constantOf(this.#uses.formulas.tree(source));
    // An assignment that states its type is no formula's, even if a formula at the same step sets that variable.
    if (constant !== undefined && type === "any" && this.#uses.givenBy.get(name)?.size === 1)
      return domain.only(constant);
    if (source !== undefined) return this.#any(name, domain);
    if (values && (held === type || held === "any"))
      return values.reduce((mask: Mask, value) => mask | domain.only(value), 0n);
    return domain.any(type) | (held === "any" ? 0n : domain.any(held));
  }

  #slotsIn(tree: Expression): number[] {
    return namesIn(tree).flatMap((name) => this.slotOf(name) ?? []);
  }

  #tuples(tree: Expression, slots: readonly number[], box: Box): Tuple[] | undefined {
    if (asksModel(tree)) return undefined;
    let tuples: Tuple[] = [{ variables: {}, bits: [], standsIn: false }];
    for (const slot of slots) {
      const members = (this.domains[slot] as Domain).members(box[slot] as Mask);
      if (tuples.length * members.length > MOST_TUPLES) return undefined;
      tuples = tuples.flatMap(({ variables, bits, standsIn }) =>
        members.map((member) => ({
          variables: { ...variables, [this.names[slot] as string]: member.value },
          bits: [...bits, member.bit],
          standsIn: standsIn || member.standsIn,
        })),
      );
    }
    return tuples;
  }

  /** Adds to `found` what a test comes to for every value in the box. */
  #try(tree: Expression, slots: readonly number[], box: Box, found: Outcomes): Outcomes {
    const tuples = this.#tuples(tree, slots, box);
    const add = (truth: Truth, bits: readonly Mask[]): void =>
      void (found[truth] = bits.map((bit, index) => bit | (found[truth]?.[index] ?? 0n)));
    const masks = slots.map((slot) => box[slot] as Mask);
    if (!tuples) for (const truth of TRUTHS) add(truth, masks);
    const evaluate = this.#uses.formulas.evaluator(tree);
    const isSettled = standInsSettle(tree);
    for (const { variables, bits, standsIn } of tuples ?? []) {
      const truth = truthOf(evaluate(variables));
      if (!standsIn || isSettled) add(truth, bits);
      else if (!failsAlike(tree, variables, this.#modest)) for (const any of TRUTHS) add(any, bits);
      else for (const any of truth === "fails" ? [truth] : (["true", "false"] as const)) add(any, bits);
    }
    return found;
  }

  #outcomes(tree: Expression, atom: Atom, box: Box): Outcomes {
    const { slots, outcomes, found } = atom;
    const [slot] = slots;
    if (slot === undefined || slots.length > 1) {
      const key = slots.map((one) => box[one]?.toString(32)).join();
      if (!outcomes.has(key)) outcomes.set(key, this.#try(tree, slots, box, {}));
      return outcomes.get(key) as Outcomes;
    }
    const mask = box[slot] as Mask;
    if (mask & ~atom.tried) this.#try(tree, slots, box.with(slot, mask & ~atom.tried), found);
    atom.tried |= mask;
    const within: Outcomes = {};
    for (const truth of TRUTHS) {
      const giving = (found[truth]?.[0] ?? 0n) & mask;
      if (giving) within[truth] = [giving];
    }
    return within;
  }

  #splitAtom(tree: Expression, cases: readonly Case[]): Split {
    let atom = this.#atoms.get(tree);
    if (!atom) {
      const slots = this.#slotsIn(tree);
      // The model may answer one question differently each time.
      const varies = tree.type === "invalid" || asksModel(tree) || slots.some((one) => this.isFleeting(one));
      const question = varies || standInsSettle(tree) ? undefined : questionOf(tree);
      this.#atoms.set(tree, (atom = { question, slots, outcomes: new Map(), tried: 0n, found: {} }));
    }
    const { question, slots } = atom;
    const split: Split = { true: [], false: [], fails: [] };
    for (const { box, decided: before } of cases) {
      const outcomes = this.#outcomes(tree, atom, box);
      for (const truth of TRUTHS) {
        const masks = outcomes[truth];
        const decided = masks && (question ? learn(before, question, truth) : before);
        if (!masks || !decided) continue;
        const narrowed = [...box];
        for (const [index, slot] of slots.entries()) narrowed[slot] = masks[index] as Mask;
        split[truth].push({ box: narrowed, decided });
      }
    }
    return split;
  }

  /** Sorts cases by what a condition comes to in them, narrowing each to the values that give that. */
  split(tree: Expression, all: readonly Case[]): Split {
    const cases = all.length > MOST_CASES ? casesOf(boxOf(all) as Box) : all;
    const merged = (...splits: Partial<Split>[]): Split => {
      const of = (truth: Truth): Case[] => splits.flatMap((split) => split[truth] ?? []);
      return { true: of("true"), false: of("false"), fails: of("fails") };
    };
    if (tree.type === "unary" && tree.operator === "not") {
      const inner = this.split(tree.operand, cases);
      return { true: inner.false, false: inner.true, fails: inner.fails };
    }
    if (tree.type === "if") {
      const { true: yes, false: no, fails } = this.split(tree.condition, cases);
      return merged(this.split(tree.whenTrue, yes), this.split(tree.whenFalse, no), { fails });
    }
    if (tree.type !== "binary" || (tree.operator !== "and" && tree.operator !== "or"))
      return this.#splitAtom(tree, cases);
    const left = this.split(tree.left, cases);
    const goesOn = tree.operator === "and" ? "true" : "false";
    return merged({ ...left, [goesOn]: [] }, this.split(tree.right, left[goesOn]));
  }

  #resultsFor(name: string, tree: Expression, tuple: Tuple | undefined): Results {
    const domain = this.domains[this.slotOf(name) ?? -1];
    if (!tuple || (tuple.standsIn && !failsAlike(tree, tuple.variables, this.#modest)))
      return { mask: domain ? this.#any(name, domain) : 0n, canFail: true, canWork: true };
    const held = this.#uses.known.get(name)?.type ?? "any";
    const result = this.#uses.formulas.evaluator(tree)(tuple.variables);
    const type = result.status === "value" ? typeOfValue(result.value) : undefined;
    if (result.status !== "value" || (type && held !== "any" && type !== held))
      return { mask: 0n, canFail: true, canWork: false };
    const [before, counts] = [tuple.variables[name], countOf(name, tree)];
    const mask =
      tuple.standsIn && typeof before === "number" && counts !== undefined
        ? domain?.numbersFrom(before, counts >= 0)
        : tuple.standsIn && type
          ? domain?.any(type)
          : domain?.only(result.value);
    return { mask: mask ?? 0n, canFail: false, canWork: true };
  }

  #resultsIn(name: string, source: string, box: Box): Results {
    const tree = this.#uses.formulas.tree(source);
    const slots = this.#slotsIn(tree);
    const workOut = (within: Box): Results =>
      joinResults(
        (this.#tuples(tree, slots, within) ?? [undefined]).map((tuple) =>
          this.#resultsFor(name, tree, tuple),
        ),
      );
    const [slot] = slots;
    if (slot === undefined || slots.length > 1) return workOut(box);
    const key = `${name} ${source}`;
    const known = this.#results.get(key) ?? new Map<string, Results>();
    this.#results.set(key, known);
    // A counter's values mostly come in runs that have been seen before, so they are looked up a run at a time.
    const bits = (box[slot] as Mask).toString(16);
    const runs: Results[] = [];
    for (let skipped = 0; skipped < bits.length; skipped += RUN) {
      const end = bits.length - skipped;
      const run = bits.slice(Math.max(0, end - RUN), end);
      const at = `${skipped} ${run}`;
      if (!known.has(at)) known.set(at, workOut(box.with(slot, BigInt(`0x${run}`) << BigInt(4 * skipped))));
      runs.push(known.get(at) as Results);
    }
    return joinResults(runs);
  }

  /** The box after a formula's value goes into a variable, if it can; and whether it can fail. */
  assign(name: string, source: string, box: Box): { box: Box | undefined; canFail: boolean } {
    const slot = this.slotOf(name);
    const { mask, canWork, canFail: breaks } = this.#resultsIn(name, source, box);
    const canFail = breaks || name === "";
    return { box: canWork ? (slot === undefined ? box : box.with(slot, mask)) : undefined, canFail };
  }
}
