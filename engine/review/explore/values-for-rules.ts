import type { Step } from "../../document/project.ts";
import type { Exit, ProjectContext } from "../../kinds/kind.ts";
import { rulesOf } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import type { CallTree, Moment } from "./call-tree.ts";
import { PathFormulas, type Free, type Worked } from "./path-formulas.ts";
import { replayWith } from "./replay.ts";
import { NOT_TRUE, solve, TRUE, type Demand } from "./solve.ts";

/** How some formulas of one step should come out, in the order that it works them out. */
export interface Wish {
  /** Any step will do if there is none. */
  step?: string;
  formulas: { source: string; wants: Demand["wants"] }[];
  isOpen(): boolean;
}

const LOOKS_PER_ROUND = 25;
const REPLAYS_PER_ROUND = 3;
/** A loop that never waits works a rule out many times, and a value may only reach it on a later lap. */
const LAPS = 4;
const MOST_EARLIER = 60;

/** How a step's rules must come out for a call to take this exit. */
export function formulasFor(ctx: ProjectContext, step: Step, exit: Exit): Wish["formulas"] {
  if (!["rule", "words", "otherwise", "tool", "back"].includes(exit.type)) return [];
  const backs = (step.anywhere?.goBack ?? []).filter(({ type }) => type === "rule");
  const rules = [...rulesOf(ctx, step), ...backs];
  const own = rules.findIndex(({ id }) => id === exit.id);
  return rules
    .slice(0, own < 0 ? undefined : own + 1)
    .map(({ id, text }) => ({ source: text, wants: id === exit.id ? TRUE : NOT_TRUE }));
}

/** What the formulas before `worked` came to, for those that share free values with these. */
function keepingThePath(paths: PathFormulas, worked: Worked, wanted: readonly Demand[]): Demand[] {
  const frees = new Set<Free>(wanted.flatMap((demand) => demand.frees));
  const kept = new Map<Worked, Demand>();
  for (let size = -1; size < frees.size;) {
    size = frees.size;
    for (let at = worked.before; at && kept.size < MOST_EARLIER; at = at.before) {
      const { source, result } = at.seen;
      if (kept.has(at) || result.status === "ask" || !at.frees.some((free) => frees.has(free))) continue;
      const value = result.status === "value" ? result.value : false;
      const wants = typeof value === "boolean" ? (value ? TRUE : NOT_TRUE) : "works";
      kept.set(at, { ...paths.termOf(source, at), wants });
      for (const free of at.frees) frees.add(free);
    }
  }
  return [...kept.values()];
}

/** Where a call works out a rule that should have gone another way, runs it again with values that make it so. */
export class ValuesForRules {
  readonly #tree: CallTree;
  readonly #uses: VariableUses;
  readonly #paths: PathFormulas;
  /** By the source of a formula. */
  readonly #wishes = new Map<string, Wish[]>();
  readonly #spent = new Map<Wish, { looks: number; replays: number; tried: Set<string> }>();

  constructor(tree: CallTree, uses: VariableUses) {
    this.#tree = tree;
    this.#uses = uses;
    this.#paths = new PathFormulas(uses);
  }

  add(wish: Wish): void {
    for (const source of new Set(wish.formulas.map((formula) => formula.source))) {
      const wishes = this.#wishes.get(source) ?? [];
      wishes.push(wish);
      this.#wishes.set(source, wishes);
    }
  }

  newRound(): void {
    this.#spent.clear();
  }

  lookAt(moment: Moment): void {
    const handled = new Map<Wish, { source: string; laps: number }>();
    for (const seen of moment.seen) {
      if (seen.type !== "formula") continue;
      for (const wish of this.#wishes.get(seen.source) ?? []) {
        if ((wish.step ?? seen.step) !== seen.step || !wish.isOpen()) continue;
        const { source = seen.source, laps = 0 } = handled.get(wish) ?? {};
        if (source !== seen.source || laps === LAPS) continue;
        handled.set(wish, { source, laps: laps + 1 });
        const spent = this.#spent.get(wish) ?? { looks: 0, replays: 0, tried: new Set<string>() };
        this.#spent.set(wish, spent);
        if (spent.looks >= LOOKS_PER_ROUND || spent.replays >= REPLAYS_PER_ROUND) continue;
        const worked = this.#paths.workedAt(moment).find((other) => other.seen === seen) as Worked;
        const changes = this.#changesFor(wish, worked, moment, spent);
        if (!changes?.size) continue;
        spent.replays++;
        replayWith(this.#tree, moment, changes);
      }
    }
  }

  /** One try at a wish, from one call. Gives the call that came of it. */
  tryAt(moment: Moment, wish: Pick<Wish, "step" | "formulas">, keepsPath = false): Moment | undefined {
    const worked = this.#paths
      .workedAt(moment)
      .find(
        ({ seen }) => seen.step === wish.step && wish.formulas.some(({ source }) => source === seen.source),
      );
    const changes =
      worked &&
      this.#changesFor(wish, worked, moment, { looks: 0, tried: keepsPath ? undefined : new Set() });
    return changes && replayWith(this.#tree, moment, changes);
  }

  #changesFor(
    wish: Pick<Wish, "formulas">,
    worked: Worked,
    moment: Moment,
    spent: { looks: number; tried?: Set<string> },
  ): ReturnType<typeof solve> {
    const { formulas } = this.#uses;
    const from = wish.formulas.findIndex(({ source }) => source === worked.seen.source);
    // The last formula is the one that matters most, so it chooses its values first.
    const wanted = wish.formulas
      .slice(from)
      .map(({ source, wants }) => ({ ...this.#paths.termOf(source, worked, moment), wants }))
      .reverse();
    if (wanted.every(({ frees }) => frees.length === 0)) return undefined;
    const alone = solve(wanted, formulas);
    if (!alone) return void (spent.looks += 0.25);
    spent.looks++;
    const path = keepingThePath(this.#paths, worked, wanted);
    const kept = path.length > 0 ? solve([...wanted, ...path], formulas) : alone;
    if (kept || !spent.tried) return kept;
    // The same values may still get there by another way, which the search can find once a call has them.
    const key = JSON.stringify(
      [...alone].map(([free, value]) => [
        free.from.type,
        free.moment.parent?.state.context.request?.step,
        value,
      ]),
    );
    if (spent.tried.has(key) || spent.tried.size > 1) return undefined;
    spent.tried.add(key);
    return alone;
  }
}
