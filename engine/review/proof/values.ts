import { typeOfValue, type Expression, type Value, type Variables } from "../../../expression-lang/index.ts";
import type { Assignment } from "../../kinds/variable-scope.ts";
import { asksModel, constantOf, constantsIn, namesIn, truthOf, TRUTHS, type Truth } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import { Domain, failsUniformly, isDecidedByRepresentatives, type Mask } from "./domain.ts";
import { assume, predicateOf, type KnownPredicates, type Predicate } from "./relations.ts";

/** By slot, the values that each variable read by a formula may hold. Always an over-approximation. */
export type AbstractState = readonly Mask[];

/** One disjunct of a condition: a state, plus the results assumed for the atoms that a state cannot decide. */
export interface Case {
  state: AbstractState;
  decided: KnownPredicates;
}

export type Split = Record<Truth, Case[]>;

interface Atom {
  /** Set for a deterministic atom that representatives do not decide. */
  predicate: Predicate | undefined;
  slots: number[];
  /** A cache, keyed by the masks of its slots. */
  outcomes: Map<string, Outcomes>;
  /** The cache for an atom of one variable: the values evaluated so far, and their outcomes. */
  tried: Mask;
  found: Outcomes;
}

/** For each truth, the masks of the atom's slots that can give it. */
type Outcomes = Partial<Record<Truth, Mask[]>>;

/** The possible results of an assignment. */
interface Results {
  mask: Mask;
  canFail: boolean;
  canWork: boolean;
}

interface Tuple {
  variables: Variables;
  bits: Mask[];
  isRepresentative: boolean;
}

const MOST_TUPLES = 2000;
const MOST_CASES = 24;
/** In hexadecimal digits of a mask. */
const CHUNK_DIGITS = 12;
const UNDECIDED: KnownPredicates = new Map();
const FACT_VALUES: Record<string, Value[]> = {
  channel: ["phone", "chat"],
  direction: ["inbound", "outbound"],
};

/** The least upper bound. Returns `a` itself if `b` adds nothing, so callers can detect growth by identity. */
export function joinStates(a: AbstractState, b: AbstractState): AbstractState {
  let joined: Mask[] | undefined;
  for (let slot = 0; a !== b && slot < a.length; slot++) {
    const [mine, theirs] = [a[slot] as Mask, b[slot] as Mask];
    if (mine !== theirs && (theirs & ~mine) !== 0n) (joined ??= [...a])[slot] = mine | theirs;
  }
  return joined ?? a;
}

export function joinCases(cases: readonly Case[]): AbstractState | undefined {
  return cases.length > 0 ? cases.map(({ state }) => state).reduce(joinStates) : undefined;
}

export function casesOf(state: AbstractState): Case[] {
  return [{ state, decided: UNDECIDED }];
}

function joinResults(all: readonly Results[]): Results {
  return {
    mask: all.reduce((mask, results) => mask | results.mask, 0n),
    canFail: all.some(({ canFail }) => canFail),
    canWork: all.some(({ canWork }) => canWork),
  };
}

/** The constant that a formula such as `tries + 1` adds to its own variable. */
function incrementOf(name: string, tree: Expression): number | undefined {
  if (tree.type !== "binary" || tree.left.type !== "variable" || tree.left.name !== name) return undefined;
  const amount = constantOf(tree.right);
  if (typeof amount !== "number") return undefined;
  return tree.operator === "+" ? amount : tree.operator === "-" ? -amount : undefined;
}

/** Abstract evaluation of formulas, over a set of values for each variable. */
export class ValueSets {
  readonly names: string[];
  readonly domains: Domain[];
  readonly #uses: VariableUses;
  readonly #bounded: ReadonlySet<string>;
  readonly #slots: Map<string, number>;
  readonly #atoms = new Map<Expression, Atom>();
  /** For assignments that read one variable: the cached results for each chunk of its mask. */
  readonly #results = new Map<string, Map<string, Results>>();

  constructor(uses: VariableUses, bounded: ReadonlySet<string>) {
    this.#bounded = bounded;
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

  /** The top state, in which every variable may hold any value of its type. */
  anything(): AbstractState {
    return this.names.map((name, slot) => this.#any(name, this.domains[slot] as Domain));
  }

  atStart(): AbstractState {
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

  /** Whether the variable is bound to a fact that may change between steps, such as the time. */
  isVolatile(slot: number): boolean {
    const { declared, setBy = [] } = this.#uses.known.get(this.names[slot] ?? "") ?? {};
    return declared?.fact !== undefined && (!(declared.fact in FACT_VALUES) || setBy.length > 0);
  }

  /** Every value that an assignment from an input or a tool can give. */
  given({ name, type, values, source }: Assignment, slot: number): Mask {
    const domain = this.domains[slot] as Domain;
    const held = this.#uses.known.get(name)?.type ?? "any";
    const constant = source === undefined ? undefined : constantOf(this.#uses.formulas.tree(source));
    // An assignment with a stated type does not come from a formula, even if one at the same step sets that variable.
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

  #tuples(tree: Expression, slots: readonly number[], state: AbstractState): Tuple[] | undefined {
    if (asksModel(tree)) return undefined;
    let tuples: Tuple[] = [{ variables: {}, bits: [], isRepresentative: false }];
    for (const slot of slots) {
      const members = (this.domains[slot] as Domain).members(state[slot] as Mask);
      if (tuples.length * members.length > MOST_TUPLES) return undefined;
      tuples = tuples.flatMap(({ variables, bits, isRepresentative }) =>
        members.map((member) => ({
          variables: { ...variables, [this.names[slot] as string]: member.value },
          bits: [...bits, member.bit],
          isRepresentative: isRepresentative || member.isRepresentative,
        })),
      );
    }
    return tuples;
  }

  /** Evaluates an atom for every combination of values in the state, and adds the outcomes to `found`. */
  #try(tree: Expression, slots: readonly number[], state: AbstractState, found: Outcomes): Outcomes {
    const tuples = this.#tuples(tree, slots, state);
    const add = (truth: Truth, bits: readonly Mask[]): void =>
      void (found[truth] = bits.map((bit, index) => bit | (found[truth]?.[index] ?? 0n)));
    const masks = slots.map((slot) => state[slot] as Mask);
    if (!tuples) for (const truth of TRUTHS) add(truth, masks);
    const evaluate = this.#uses.formulas.evaluator(tree);
    const isDecided = isDecidedByRepresentatives(tree);
    for (const { variables, bits, isRepresentative } of tuples ?? []) {
      const truth = truthOf(evaluate(variables));
      if (!isRepresentative || isDecided) add(truth, bits);
      else if (!failsUniformly(tree, variables, this.#bounded)) for (const any of TRUTHS) add(any, bits);
      else for (const any of truth === "fails" ? [truth] : (["true", "false"] as const)) add(any, bits);
    }
    return found;
  }

  #outcomes(tree: Expression, atom: Atom, state: AbstractState): Outcomes {
    const { slots, outcomes, found } = atom;
    const [slot] = slots;
    if (slot === undefined || slots.length > 1) {
      const key = slots.map((one) => state[one]?.toString(32)).join();
      if (!outcomes.has(key)) outcomes.set(key, this.#try(tree, slots, state, {}));
      return outcomes.get(key) as Outcomes;
    }
    const mask = state[slot] as Mask;
    if (mask & ~atom.tried) this.#try(tree, slots, state.with(slot, mask & ~atom.tried), found);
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
      const varies = tree.type === "invalid" || asksModel(tree) || slots.some((one) => this.isVolatile(one));
      const predicate = varies || isDecidedByRepresentatives(tree) ? undefined : predicateOf(tree);
      this.#atoms.set(tree, (atom = { predicate, slots, outcomes: new Map(), tried: 0n, found: {} }));
    }
    const { predicate, slots } = atom;
    const split: Split = { true: [], false: [], fails: [] };
    for (const { state, decided: before } of cases) {
      const outcomes = this.#outcomes(tree, atom, state);
      for (const truth of TRUTHS) {
        const masks = outcomes[truth];
        const decided = masks && (predicate ? assume(before, predicate, truth) : before);
        if (!masks || !decided) continue;
        const narrowed = [...state];
        for (const [index, slot] of slots.entries()) narrowed[slot] = masks[index] as Mask;
        split[truth].push({ state: narrowed, decided });
      }
    }
    return split;
  }

  /** Partitions cases by a condition's result, narrowing each to the values that give that result. */
  split(tree: Expression, all: readonly Case[]): Split {
    const cases = all.length > MOST_CASES ? casesOf(joinCases(all) as AbstractState) : all;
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
    const continues = tree.operator === "and" ? "true" : "false";
    return merged({ ...left, [continues]: [] }, this.split(tree.right, left[continues]));
  }

  #resultsFor(name: string, tree: Expression, tuple: Tuple | undefined): Results {
    const domain = this.domains[this.slotOf(name) ?? -1];
    if (!tuple || (tuple.isRepresentative && !failsUniformly(tree, tuple.variables, this.#bounded)))
      return { mask: domain ? this.#any(name, domain) : 0n, canFail: true, canWork: true };
    const held = this.#uses.known.get(name)?.type ?? "any";
    const result = this.#uses.formulas.evaluator(tree)(tuple.variables);
    const type = result.status === "value" ? typeOfValue(result.value) : undefined;
    if (result.status !== "value" || (type && held !== "any" && type !== held))
      return { mask: 0n, canFail: true, canWork: false };
    const [before, increment] = [tuple.variables[name], incrementOf(name, tree)];
    const mask =
      tuple.isRepresentative && typeof before === "number" && increment !== undefined
        ? domain?.numbersFrom(before, increment >= 0)
        : tuple.isRepresentative && type
          ? domain?.any(type)
          : domain?.only(result.value);
    return { mask: mask ?? 0n, canFail: false, canWork: true };
  }

  #resultsIn(name: string, source: string, state: AbstractState): Results {
    const tree = this.#uses.formulas.tree(source);
    const slots = this.#slotsIn(tree);
    const evaluateIn = (within: AbstractState): Results =>
      joinResults(
        (this.#tuples(tree, slots, within) ?? [undefined]).map((tuple) =>
          this.#resultsFor(name, tree, tuple),
        ),
      );
    const [slot] = slots;
    if (slot === undefined || slots.length > 1) return evaluateIn(state);
    const key = `${name} ${source}`;
    const known = this.#results.get(key) ?? new Map<string, Results>();
    this.#results.set(key, known);
    // A counter's mask mostly repeats from one visit to the next, so results are cached by chunk.
    const bits = (state[slot] as Mask).toString(16);
    const chunks: Results[] = [];
    for (let skipped = 0; skipped < bits.length; skipped += CHUNK_DIGITS) {
      const end = bits.length - skipped;
      const chunk = bits.slice(Math.max(0, end - CHUNK_DIGITS), end);
      const at = `${skipped} ${chunk}`;
      if (!known.has(at))
        known.set(at, evaluateIn(state.with(slot, BigInt(`0x${chunk}`) << BigInt(4 * skipped))));
      chunks.push(known.get(at) as Results);
    }
    return joinResults(chunks);
  }

  /** The state after an assignment, undefined if it always fails, and whether it can fail. */
  assign(
    name: string,
    source: string,
    state: AbstractState,
  ): { state: AbstractState | undefined; canFail: boolean } {
    const slot = this.slotOf(name);
    const { mask, canWork, canFail: breaks } = this.#resultsIn(name, source, state);
    const canFail = breaks || name === "";
    return { state: canWork ? (slot === undefined ? state : state.with(slot, mask)) : undefined, canFail };
  }
}
