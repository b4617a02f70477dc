import type { Expression } from "../../../expression-lang/index.ts";
import { allSteps } from "../../document/lookup.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { asksModel, atomsOf, namesIn, rulesOf, TRUTHS, type Formulas, type Truth } from "../formulas.ts";
import { isDecidedByRepresentatives, type Mask } from "./domain.ts";
import type { Case, ValueSets } from "./values.ts";

const MOST_REMEMBERED = 200;
const MOST_RECALLED = 6;
const EVERY_TRUTH = 0b111n;

interface Remembered {
  tree: Expression;
  /** The offset of its bits in the mask. */
  shift: bigint;
}

/**
 * Predicate abstraction: the results that each rule may have had since its variables last changed, as a mask with one
 * bit per rule and truth. It preserves the relations that per-variable sets lose between steps, such as `a > b`.
 */
export class EarlierRules {
  readonly nothingKnown: Mask;
  readonly #sets: ValueSets;
  readonly #bySource = new Map<string, Remembered>();
  readonly #bySlot = new Map<number, { rules: Remembered[]; bits: Mask }>();

  constructor(ctx: ProjectContext, sets: ValueSets, formulas: Formulas) {
    this.#sets = sets;
    const rules = allSteps(ctx.project).flatMap((step) => rulesOf(ctx, step));
    for (const source of new Set(rules.map(({ text }) => text))) {
      const tree = formulas.tree(source);
      const slots = namesIn(tree).flatMap((name) => sets.slotOf(name) ?? []);
      const isTrackedByState = slots.length <= 1 && atomsOf(tree).every(isDecidedByRepresentatives);
      if (isTrackedByState || asksModel(tree) || slots.some((slot) => sets.isVolatile(slot))) continue;
      if (this.#bySource.size === MOST_REMEMBERED) break;
      const rule = { tree, shift: BigInt(TRUTHS.length * this.#bySource.size) };
      this.#bySource.set(source, rule);
      for (const slot of slots) {
        const { rules: others = [], bits = 0n } = this.#bySlot.get(slot) ?? {};
        this.#bySlot.set(slot, { rules: [...others, rule], bits: bits | (EVERY_TRUTH << rule.shift) });
      }
    }
    this.nothingKnown = (1n << BigInt(TRUTHS.length * this.#bySource.size)) - 1n;
  }

  /** The bits of the rules that read a variable. Assigning the variable sets them all again. */
  readersOf(slot: number): Mask {
    return this.#bySlot.get(slot)?.bits ?? 0n;
  }

  /** The mask once a rule is known to have had one of these results. */
  after(mask: Mask, source: string, truths: readonly Truth[]): Mask {
    const shift = this.#bySource.get(source)?.shift;
    if (shift === undefined) return mask;
    const bits = truths.reduce((all, truth) => all | bitOf(truth), 0n);
    return mask & ~((EVERY_TRUTH & ~bits) << shift);
  }

  /** Narrows cases to those that agree with the earlier rules on any of these variables. */
  recall(mask: Mask, names: readonly string[], cases: Case[]): Case[] {
    if (mask === this.nothingKnown) return cases;
    const truthsOf = ({ shift }: Remembered): Truth[] =>
      TRUTHS.filter((truth) => (mask >> shift) & bitOf(truth));
    const rules = names.flatMap((name) => this.#bySlot.get(this.#sets.slotOf(name) ?? -1)?.rules ?? []);
    return [...new Set(rules)]
      .filter((rule) => truthsOf(rule).length < TRUTHS.length)
      .sort((a, b) => truthsOf(a).length - truthsOf(b).length)
      .slice(0, MOST_RECALLED)
      .reduce((left, rule) => {
        const split = this.#sets.split(rule.tree, left);
        return truthsOf(rule).flatMap((truth) => split[truth]);
      }, cases);
  }
}

function bitOf(truth: Truth): Mask {
  return 1n << BigInt(TRUTHS.indexOf(truth));
}
