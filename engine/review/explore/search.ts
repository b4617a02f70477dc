import { valueOf } from "../../../expression-lang/index.ts";
import type { VariableUses } from "../variable-uses.ts";
import { AlikeMoments } from "./alike-moments.ts";
import { placeOf, questionAt, type CallTree, type Moment } from "./call-tree.ts";
import { CheapestFirst } from "./cheapest-first.ts";
import type { Distances, StepMap } from "./distances.ts";
import { optionsAt, type Option } from "./moves.ts";

/** Somewhere to steer calls. */
export interface Goal {
  steps: readonly string[];
  /** The variables that tell one call from another; or all that can still be read. Others are ignored. */
  variables: readonly string[] | "live";
  /** Variables that a call should be given on the way. */
  needs?: readonly string[];
  /** Counters that a call should keep low on the way. */
  spares?: readonly string[];
  /** A counter that must get at least this far first. */
  counts?: { name: string; to: number };
  isMet(moment: Moment): boolean;
  /** The ways that rules did not send this call, which other values might. */
  turnsMissed?(moment: Moment): Turn[];
  /** Calls that can no longer meet it. */
  excludes?(moment: Moment): boolean;
  /** Gives up on a call with no links towards it, though going back after a failure might still get there. */
  followsLinks?: boolean;
  /** The moves, as JSON, with which other calls met it from here. They are tried first. */
  knownMoves?(moment: Moment): readonly string[];
}

export interface Turn {
  /** The exit. */
  key: string;
  leadsTo: string;
  /** Runs the call again with values that take it, if there are any. */
  take(): Moment | undefined;
}

/** What has been worked out about a moment. */
interface Notes {
  place: string;
  /** The place, with where the call will return to. */
  position: string;
  liveValues?: string;
  options?: Option[];
  children: (Moment | undefined)[];
}

const UNUSUAL = 3;
/** Counting one further is worth a detour of this many links. */
const LAP = 8;
/** Counting a spared counter this far is as bad as having no link to the goal. */
const SPARED = 8;
/** How many calls with the same values try one missed turn, in the shortest search. */
const TRIES_PER_TURN = 1;
/** Each further call that passes a place waits this much longer, so that one loop cannot take all the time. */
const REPEAT = 0.5;
/** Passing through calls that have run already costs about this many times less than a new move. */
const CHEAPER = 12;
/** Each grouping lists every moment, so only this many are kept. */
const GROUPINGS = 16;

/** Moves calls towards a goal. */
export class Search {
  /** What all searches have cost so far, in new moves. */
  effort = 0;
  readonly #tree: CallTree;
  readonly #map: StepMap;
  readonly #uses: VariableUses;
  readonly #afterMove: () => void;
  readonly #notes: (Notes | undefined)[] = [];
  readonly #standings: (string | undefined)[] = [];
  /** By the variables that a distance depends on, the last used last. */
  readonly #groupings = new Map<string, AlikeMoments>();
  #toReaders: [string, Distances][] | undefined;

  constructor(tree: CallTree, map: StepMap, uses: VariableUses, afterMove: () => void) {
    this.#tree = tree;
    this.#map = map;
    this.#uses = uses;
    this.#afterMove = afterMove;
  }

  #notesOn(moment: Moment): Notes {
    let notes = this.#notes[moment.index];
    if (!notes) {
      const { subflows, interruptions, cooling } = moment.state.context.leg;
      const place = placeOf(moment);
      const returns = [subflows, interruptions.map(({ back }) => back.step), cooling.map(({ step }) => step)];
      this.#notes[moment.index] = notes = { place, position: place + returns.join(";"), children: [] };
    }
    return notes;
  }

  place(moment: Moment): string {
    return this.#notesOn(moment).place;
  }

  options(moment: Moment): Option[] {
    return (this.#notesOn(moment).options ??= optionsAt(this.#tree.program, moment));
  }

  /** Learnt moves come last, so that an option keeps its position as more are learnt. */
  #allOptions(moment: Moment): Option[] {
    const learnt = this.#tree.learnt.get(questionAt(moment));
    return learnt
      ? [...this.options(moment), ...[...learnt.values()].map((move) => ({ move }))]
      : this.options(moment);
  }

  #child(moment: Moment, option: number): Moment {
    const { children } = this.#notesOn(moment);
    return (children[option] ??= this.#tree.after(moment, (this.#allOptions(moment)[option] as Option).move));
  }

  #values(moment: Moment, { variables }: Goal): string {
    const notes = this.#notesOn(moment);
    const { context } = moment.state;
    const valuesOf = (names: readonly string[]): string => {
      const { leg, held } = context;
      const sets = [leg.variables, leg.deferred, ...(held ? [held.variables] : [])];
      return JSON.stringify(sets.map((values) => names.map((name) => valueOf(values, name))));
    };
    if (variables !== "live") return valuesOf(variables);
    const { readAt, readers } = this.#uses;
    this.#toReaders ??= [...readers.keys()].map((name) => [
      name,
      this.#map.to([...readAt].flatMap(([step, names]) => (names.includes(name) ? [step] : []))),
    ]);
    const isLive = ([, distances]: [string, Distances]): boolean =>
      this.#map.from(distances, context.leg.step ?? "", context) < this.#map.far;
    return (notes.liveValues ??= valuesOf(this.#toReaders.filter(isLive).map(([name]) => name)));
  }

  #distanceTo({ steps, needs = [], spares = [], counts }: Goal): (moment: Moment, step?: string) => number {
    const map = this.#map;
    const direct = map.to(steps);
    const detours = needs.map(
      (name) => [name, map.via(this.#uses.known.get(name)?.setBy ?? [], direct)] as const,
    );
    const toCount = counts && map.to(this.#uses.known.get(counts.name)?.setBy ?? []);
    return ({ state: { context } }, step = context.leg.step ?? "") => {
      if (counts && toCount) {
        const short = counts.to - Number(valueOf(context.leg.variables, counts.name));
        if (short > 0) return map.far + LAP * short + map.from(toCount, step, context);
      }
      let [distance, lacking] = [map.from(direct, step, context), 0];
      for (const [name, distances] of detours) {
        if (valueOf(context.leg.variables, name) !== null) continue;
        distance = Math.max(distance, map.from(distances, step, context));
        lacking++;
      }
      const counted = spares.reduce(
        (sum, name) => sum + Math.abs(Number(valueOf(context.leg.variables, name)) || 0),
        0,
      );
      return distance + 4 * lacking + (counted * map.far) / SPARED;
    };
  }

  /** Groups the moments by all that `#distanceTo` reads of them. */
  #alikeFor({ needs = [], spares = [], counts }: Goal): AlikeMoments {
    const counters = counts ? [...spares, counts.name] : spares;
    // Past this, a spared counter makes a call as dear as any can be.
    const highest = counts ? Infinity : 2 * SPARED;
    const key = JSON.stringify([needs, counters, highest]);
    const alike =
      this.#groupings.get(key) ??
      new AlikeMoments(this.#tree.moments, ({ index, state: { context } }) => {
        let likeness = (this.#standings[index] ??= this.#map.standing(context));
        for (const name of needs) likeness += valueOf(context.leg.variables, name) === null ? "-" : "+";
        for (const name of counters)
          likeness += ` ${Math.min(highest, Number(valueOf(context.leg.variables, name)))}`;
        return likeness;
      });
    this.#groupings.delete(key);
    this.#groupings.set(key, alike);
    const [oldest = ""] = this.#groupings.keys();
    if (this.#groupings.size > GROUPINGS) this.#groupings.delete(oldest);
    return alike;
  }

  /**
   * Carries on from the calls nearest the goal, by the moves that lead nearest, for about `budget` new moves.
   * Gives the moment that meets it. With `alone`, it follows no call that does not carry on from `start`.
   */
  towards(goal: Goal, start: Moment | "anywhere", budget: number, alone = false): Moment | undefined {
    const { moments } = this.#tree;
    const distanceOf = this.#distanceTo(goal);
    const queue = new CheapestFirst<{ moment: Moment; option?: number | Turn }>();
    const goalSteps = new Set(goal.steps);
    const keys = new Set<string>();
    const passes = new Map<string, number>();
    const dearest = goal.counts ? Infinity : 2 * this.#map.far;
    const rounded = (cost: number): number => Math.min(Math.floor(cost), dearest);
    const enqueue = (cost: number, moment: Moment, option?: number | Turn): void => {
      if (!goal.followsLinks || cost < this.#map.far) queue.add(rounded(cost), { moment, option });
    };
    const consider = (moment: Moment): void => {
      if (moment.state.context.request && !goal.excludes?.(moment)) enqueue(distanceOf(moment), moment);
    };
    const turned = new Set<Moment>();
    const considerTurns = (from: Moment, moment: Moment): void => {
      if (turned.has(moment)) return;
      turned.add(moment);
      const here = moment.state.context.request ? distanceOf(moment) : Infinity;
      for (const turn of goal.turnsMissed?.(moment) ?? []) {
        const distance = distanceOf(from, turn.leadsTo);
        const key = turn.key + this.#values(moment, goal);
        const tries = passes.get(key) ?? 0;
        passes.set(key, tries + 1);
        if (tries < TRIES_PER_TURN + budget / 100)
          enqueue(distance + (distance < here ? 1 : 2 * UNUSUAL) + 2 * tries, moment, turn);
      }
    };
    if (start !== "anywhere") consider(start);
    const earlier =
      start === "anywhere" ? this.#alikeFor(goal).ranked((moment) => rounded(distanceOf(moment))) : undefined;
    let nearest = earlier?.next().value;
    /** Among equals, the moments from before this search come first. */
    const take = (): ReturnType<typeof queue.take> => {
      while (nearest && nearest.cost <= queue.least) {
        const { moment } = nearest;
        nearest = earlier?.next().value;
        if (!goal.excludes?.(moment)) return { moment };
      }
      return queue.take();
    };

    this.effort += (earlier ? moments.length : 1) / CHEAPER / 20;
    for (const limit = this.effort + budget; this.effort < limit;) {
      const entry = take();
      if (!entry) break;
      this.effort += 1 / CHEAPER;
      const { moment, option } = entry;
      if (option !== undefined) {
        const from = moments.length;
        const child = typeof option === "number" ? this.#child(moment, option) : option.take();
        if (!alone) this.#afterMove();
        this.effort += moments.length - from + (typeof option === "number" ? 0 : 1);
        if (!child) continue;
        considerTurns(child.parent ?? child, child);
        for (const next of moments.length > from ? moments.slice(from) : [child]) {
          if (goal.isMet(next)) return next;
          consider(next);
        }
        continue;
      }
      const key = this.#notesOn(moment).position + this.#values(moment, goal);
      if (keys.has(key)) continue;
      keys.add(key);
      const place = this.place(moment);
      const passed = passes.get(place) ?? 0;
      passes.set(place, passed + 1);
      // At the goal, leaving by an exit is the point, however far away it leads.
      const isThere = goalSteps.has(moment.state.context.leg.step ?? "");
      const known = goal.knownMoves?.(moment) ?? [];
      for (const [index, { move, leadsTo, unusual }] of this.#allOptions(moment).entries()) {
        if (move.type === "hangup" && move.party === "caller") continue;
        if (known.length > 0 && known.includes(JSON.stringify(move))) {
          enqueue(0, moment, index);
          continue;
        }
        const extra = (unusual && leadsTo === undefined ? UNUSUAL : 0) + Math.min(known.length, 1);
        enqueue((isThere ? 0 : distanceOf(moment, leadsTo)) + REPEAT * passed + extra, moment, index);
      }
    }
    return undefined;
  }
}
