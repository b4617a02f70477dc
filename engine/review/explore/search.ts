import { valueOf } from "../../../expression-lang/index.ts";
import type { VariableUses } from "../variable-uses.ts";
import { BucketQueue } from "./bucket-queue.ts";
import { locationKey, requestKey, type CallTree, type SearchNode } from "./call-tree.ts";
import type { Distances, DistanceMap } from "./distances.ts";
import { optionsAt, type MoveOption } from "./moves.ts";
import { NodeGroups } from "./node-groups.ts";

/** What a search looks for, with hints for its heuristic. */
export interface SearchGoal {
  steps: readonly string[];
  /** The variables by which visited nodes are distinguished. `live` means all that can still be read. */
  variables: readonly string[] | "live";
  /** Variables that must be set on the way. */
  needs?: readonly string[];
  /** Counters to keep low on the way. */
  keepLow?: readonly string[];
  /** A counter that must first reach this value. */
  counterTarget?: { name: string; to: number };
  isMet(node: SearchNode): boolean;
  /** The exits that rules did not take on the way to this node, but might with other values. */
  missedBranches?(node: SearchNode): MissedBranch[];
  /** Prunes nodes that can no longer meet the goal. */
  excludes?(node: SearchNode): boolean;
  /** Prunes nodes with no path of links to the goal, although returning after a failure might still reach it. */
  followsLinks?: boolean;
  /** The moves, as JSON, by which other calls met the goal from the same request. They are tried first. */
  knownMoves?(node: SearchNode): readonly string[];
}

export interface MissedBranch {
  /** Its `exitKey`. */
  key: string;
  leadsTo: string;
  /** Replays the call with values that take the exit, if the solver finds any. */
  take(): SearchNode | undefined;
}

/** Values computed once per node. */
interface NodeCache {
  location: string;
  /** The location, plus the subflow stack, open interruptions and cool-downs. */
  locationWithStack: string;
  liveValues?: string;
  options?: MoveOption[];
  children: (SearchNode | undefined)[];
}

const UNUSUAL_COST = 3;
/** The cost, in links, of each increment that a counter still lacks. */
const INCREMENT_COST = 8;
/** A `keepLow` counter at this value costs as much as having no path to the goal. */
const KEEP_LOW_LIMIT = 8;
/** How often a missed branch is tried with the same values. Larger budgets add to it. */
const TRIES_PER_BRANCH = 1;
/** Added for each earlier visit to a location, so that one loop cannot use up the budget. */
const REVISIT_COST = 0.5;
/** Taking this many entries from the queue costs as much budget as running one new move. */
const VISITS_PER_MOVE = 12;
/** The size of the LRU cache of groupings, each of which indexes every node. */
const MOST_GROUPINGS = 16;

/** Greedy best-first search over the call tree, with the distance in links as its heuristic. */
export class Search {
  /** The budget that all searches have used so far, in new moves. */
  effort = 0;
  readonly #tree: CallTree;
  readonly #map: DistanceMap;
  readonly #uses: VariableUses;
  readonly #afterMove: () => void;
  readonly #caches: (NodeCache | undefined)[] = [];
  readonly #positionKeys: (string | undefined)[] = [];
  /** Keyed by the variables that a distance depends on, least recently used first. */
  readonly #groupings = new Map<string, NodeGroups>();
  #toReaders: [string, Distances][] | undefined;

  constructor(tree: CallTree, map: DistanceMap, uses: VariableUses, afterMove: () => void) {
    this.#tree = tree;
    this.#map = map;
    this.#uses = uses;
    this.#afterMove = afterMove;
  }

  #cacheOf(node: SearchNode): NodeCache {
    let cache = this.#caches[node.index];
    if (!cache) {
      const { subflows, interruptions, cooling } = node.state.context.leg;
      const location = locationKey(node);
      const returns = [subflows, interruptions.map(({ back }) => back.step), cooling.map(({ step }) => step)];
      this.#caches[node.index] = cache = {
        location,
        locationWithStack: location + returns.join(";"),
        children: [],
      };
    }
    return cache;
  }

  location(node: SearchNode): string {
    return this.#cacheOf(node).location;
  }

  options(node: SearchNode): MoveOption[] {
    return (this.#cacheOf(node).options ??= optionsAt(this.#tree.program, node));
  }

  /** The solver's moves come last, so that an option's index is stable as more are found. */
  #allOptions(node: SearchNode): MoveOption[] {
    const solvedMoves = this.#tree.solvedMoves.get(requestKey(node));
    return solvedMoves
      ? [...this.options(node), ...[...solvedMoves.values()].map((move) => ({ move }))]
      : this.options(node);
  }

  #child(node: SearchNode, option: number): SearchNode {
    const { children } = this.#cacheOf(node);
    return (children[option] ??= this.#tree.after(node, (this.#allOptions(node)[option] as MoveOption).move));
  }

  #values(node: SearchNode, { variables }: SearchGoal): string {
    const cache = this.#cacheOf(node);
    const { context } = node.state;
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
      this.#map.from(distances, context.leg.step ?? "", context) < this.#map.unreachable;
    return (cache.liveValues ??= valuesOf(this.#toReaders.filter(isLive).map(([name]) => name)));
  }

  #distanceTo({
    steps,
    needs = [],
    keepLow = [],
    counterTarget,
  }: SearchGoal): (node: SearchNode, step?: string) => number {
    const map = this.#map;
    const direct = map.to(steps);
    const detours = needs.map(
      (name) => [name, map.via(this.#uses.known.get(name)?.setBy ?? [], direct)] as const,
    );
    const toCount = counterTarget && map.to(this.#uses.known.get(counterTarget.name)?.setBy ?? []);
    return ({ state: { context } }, step = context.leg.step ?? "") => {
      if (counterTarget && toCount) {
        const short = counterTarget.to - Number(valueOf(context.leg.variables, counterTarget.name));
        if (short > 0) return map.unreachable + INCREMENT_COST * short + map.from(toCount, step, context);
      }
      let [distance, lacking] = [map.from(direct, step, context), 0];
      for (const [name, distances] of detours) {
        if (valueOf(context.leg.variables, name) !== null) continue;
        distance = Math.max(distance, map.from(distances, step, context));
        lacking++;
      }
      const counted = keepLow.reduce(
        (sum, name) => sum + Math.abs(Number(valueOf(context.leg.variables, name)) || 0),
        0,
      );
      return distance + 4 * lacking + (counted * map.unreachable) / KEEP_LOW_LIMIT;
    };
  }

  /** Groups the nodes by everything that `#distanceTo` reads from them. */
  #groupsFor({ needs = [], keepLow = [], counterTarget }: SearchGoal): NodeGroups {
    const counters = counterTarget ? [...keepLow, counterTarget.name] : keepLow;
    // Past this value, a `keepLow` counter gives the maximum cost anyway.
    const highest = counterTarget ? Infinity : 2 * KEEP_LOW_LIMIT;
    const key = JSON.stringify([needs, counters, highest]);
    const groups =
      this.#groupings.get(key) ??
      new NodeGroups(this.#tree.nodes, ({ index, state: { context } }) => {
        let groupKey = (this.#positionKeys[index] ??= this.#map.positionKey(context));
        for (const name of needs) groupKey += valueOf(context.leg.variables, name) === null ? "-" : "+";
        for (const name of counters)
          groupKey += ` ${Math.min(highest, Number(valueOf(context.leg.variables, name)))}`;
        return groupKey;
      });
    this.#groupings.delete(key);
    this.#groupings.set(key, groups);
    const [oldest = ""] = this.#groupings.keys();
    if (this.#groupings.size > MOST_GROUPINGS) this.#groupings.delete(oldest);
    return groups;
  }

  /**
   * Expands the nodes nearest the goal first, for about `budget` new moves, and returns the first that meets it.
   * `skipsSolver` keeps the solver from adding replays, so every node found descends from where the search began.
   */
  towards(
    goal: SearchGoal,
    start: SearchNode | "anywhere",
    budget: number,
    skipsSolver = false,
  ): SearchNode | undefined {
    const { nodes } = this.#tree;
    const distanceOf = this.#distanceTo(goal);
    const queue = new BucketQueue<{ node: SearchNode; option?: number | MissedBranch }>();
    const goalSteps = new Set(goal.steps);
    const expanded = new Set<string>();
    const visitCounts = new Map<string, number>();
    const maxCost = goal.counterTarget ? Infinity : 2 * this.#map.unreachable;
    const rounded = (cost: number): number => Math.min(Math.floor(cost), maxCost);
    const enqueue = (cost: number, node: SearchNode, option?: number | MissedBranch): void => {
      if (!goal.followsLinks || cost < this.#map.unreachable) queue.push(rounded(cost), { node, option });
    };
    const consider = (node: SearchNode): void => {
      if (node.state.context.request && !goal.excludes?.(node)) enqueue(distanceOf(node), node);
    };
    const branched = new Set<SearchNode>();
    const considerBranches = (from: SearchNode, node: SearchNode): void => {
      if (branched.has(node)) return;
      branched.add(node);
      const here = node.state.context.request ? distanceOf(node) : Infinity;
      for (const branch of goal.missedBranches?.(node) ?? []) {
        const distance = distanceOf(from, branch.leadsTo);
        const key = branch.key + this.#values(node, goal);
        const tries = visitCounts.get(key) ?? 0;
        visitCounts.set(key, tries + 1);
        if (tries < TRIES_PER_BRANCH + budget / 100)
          enqueue(distance + (distance < here ? 1 : 2 * UNUSUAL_COST) + 2 * tries, node, branch);
      }
    };
    if (start !== "anywhere") consider(start);
    const earlier =
      start === "anywhere" ? this.#groupsFor(goal).ranked((node) => rounded(distanceOf(node))) : undefined;
    let nearest = earlier?.next().value;
    /** Merges the nodes that existed before this search with its queue. They win ties. */
    const pop = (): ReturnType<typeof queue.pop> => {
      while (nearest && nearest.cost <= queue.minCost) {
        const { node } = nearest;
        nearest = earlier?.next().value;
        if (!goal.excludes?.(node)) return { node };
      }
      return queue.pop();
    };

    this.effort += (earlier ? nodes.length : 1) / VISITS_PER_MOVE / 20;
    for (const limit = this.effort + budget; this.effort < limit;) {
      const entry = pop();
      if (!entry) break;
      this.effort += 1 / VISITS_PER_MOVE;
      const { node, option } = entry;
      if (option !== undefined) {
        const from = nodes.length;
        const child = typeof option === "number" ? this.#child(node, option) : option.take();
        if (!skipsSolver) this.#afterMove();
        this.effort += nodes.length - from + (typeof option === "number" ? 0 : 1);
        if (!child) continue;
        considerBranches(child.parent ?? child, child);
        for (const next of nodes.length > from ? nodes.slice(from) : [child]) {
          if (goal.isMet(next)) return next;
          consider(next);
        }
        continue;
      }
      const key = this.#cacheOf(node).locationWithStack + this.#values(node, goal);
      if (expanded.has(key)) continue;
      expanded.add(key);
      const location = this.location(node);
      const visits = visitCounts.get(location) ?? 0;
      visitCounts.set(location, visits + 1);
      // At a goal step every exit is wanted, however far away it leads.
      const isThere = goalSteps.has(node.state.context.leg.step ?? "");
      const known = goal.knownMoves?.(node) ?? [];
      for (const [index, { move, leadsTo, unusual }] of this.#allOptions(node).entries()) {
        if (move.type === "hangup" && move.party === "caller") continue;
        if (known.length > 0 && known.includes(JSON.stringify(move))) {
          enqueue(0, node, index);
          continue;
        }
        const extra = (unusual && leadsTo === undefined ? UNUSUAL_COST : 0) + Math.min(known.length, 1);
        enqueue((isThere ? 0 : distanceOf(node, leadsTo)) + REVISIT_COST * visits + extra, node, index);
      }
    }
    return undefined;
  }
}
