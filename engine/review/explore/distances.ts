import { flowOfStep } from "../../document/lookup.ts";
import type { CallContext } from "../../call/state.ts";
import { graphOf, type Vertex } from "../../kinds/graph.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { boundaryOf, conversationOf } from "../../kinds/traits.ts";

/** By step: the number of links to some goal. */
export type Distances = ReadonlyMap<string, number>;

/** A virtual vertex that joins every conversing step to the targets of tools and to from-anywhere steps. */
const CONVERSATION_HUB = "";
/** The cost of a link out of the hub. It is high because an interruption is seldom the way forward. */
const INTERRUPTION_COST = 4;

/** Distances over the step graph: the search's heuristic. They are approximate, and nothing is proven from them. */
export class DistanceMap {
  /** The distance of a step with no path to the goal. Finite, as returning after a failure may still reach it. */
  readonly unreachable: number;
  readonly #ctx: ProjectContext;
  readonly #predecessors = new Map<string, string[]>();
  readonly #vertices: ReadonlyMap<string, Vertex>;
  readonly #toLeave: Distances;

  constructor(ctx: ProjectContext) {
    this.#ctx = ctx;
    this.#vertices = graphOf(ctx).vertices;
    this.unreachable = this.#vertices.size + 50;
    const link = (from: string, to: string): void => {
      const predecessors = this.#predecessors.get(to) ?? [];
      predecessors.push(from);
      this.#predecessors.set(to, predecessors);
    };
    const leaving: string[] = [];
    for (const { step, links } of this.#vertices.values()) {
      for (const { to } of links) link(step.id, to.id);
      const boundary = boundaryOf(ctx, step);
      if (boundary === "return" || boundary === "briefing-end") leaving.push(step.id);
    }
    this.#toLeave = this.to(leaving);
    for (const { step, links, callee, briefing } of this.#vertices.values()) {
      for (const inner of [callee, briefing]) if (inner) link(step.id, inner.id);
      if (conversationOf(ctx, step)) link(step.id, CONVERSATION_HUB);
      if (step.anywhere) link(CONVERSATION_HUB, step.id);
      for (const { exit, to } of links) if (exit.type === "tool") link(CONVERSATION_HUB, to.id);
    }
  }

  /** Multi-source shortest paths to `goals`, over reversed links. Each goal starts at its `offset`. */
  to(goals: readonly string[], offset: (goal: string) => number = () => 0): Distances {
    const distances = new Map<string, number>();
    const buckets: (string[] | undefined)[] = [];
    for (const id of goals) (buckets[offset(id)] ??= []).push(id);
    for (const [distance, bucket] of buckets.entries()) {
      for (const id of bucket ?? []) {
        if (distances.has(id)) continue;
        distances.set(id, distance);
        for (const predecessor of this.#predecessors.get(id) ?? [])
          if (!distances.has(predecessor))
            (buckets[distance + (predecessor === CONVERSATION_HUB ? INTERRUPTION_COST : 1)] ??= []).push(
              predecessor,
            );
      }
    }
    return distances;
  }

  /** The distances to a goal by way of any of these steps. */
  via(steps: readonly string[], goal: Distances): Distances {
    const { project } = this.#ctx;
    const callers = [...this.#vertices.values()].filter(({ callee }) => callee);
    return this.to(steps, (id) => {
      const own = callers.filter(
        ({ callee }) => flowOfStep(project, callee?.id ?? "") === flowOfStep(project, id),
      );
      return Math.min(
        this.#within(goal, id, []),
        ...own.map(({ step }) => this.#within(goal, id, [step.id])),
      );
    });
  }

  /** The distance from a step, allowing for returns from the call's open subflows, briefing and interruption. */
  from(distances: Distances, step: string, { leg, held }: CallContext): number {
    const least = this.#within(
      distances,
      step,
      held ? [...held.subflows, held.step ?? "", ...leg.subflows] : leg.subflows,
    );
    const back = leg.interruptions.at(-1)?.back.step;
    return back === undefined ? least : Math.min(least, (distances.get(back) ?? this.unreachable) + 2);
  }

  /** A key of everything that `from` reads, so calls with equal keys are equally far from every goal. */
  positionKey({ leg, held }: CallContext): string {
    return JSON.stringify([
      leg.step,
      leg.subflows,
      held?.step,
      held?.subflows,
      leg.interruptions.at(-1)?.back.step,
    ]);
  }

  #within(distances: Distances, step: string, outer: readonly string[]): number {
    const { unreachable } = this;
    let least = distances.get(step) ?? unreachable;
    let spent = this.#toLeave.get(step) ?? unreachable;
    for (let index = outer.length - 1; index >= 0 && spent < least; index--) {
      const { step: caller, links } = this.#vertices.get(outer[index] as string) as Vertex;
      if (distances.get(caller.id) === 0) return spent;
      for (const { to } of links) least = Math.min(least, spent + 1 + (distances.get(to.id) ?? unreachable));
      spent += this.#toLeave.get(caller.id) ?? unreachable;
    }
    return least;
  }
}
