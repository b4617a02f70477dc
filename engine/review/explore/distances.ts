import { flowOfStep } from "../../document/lookup.ts";
import { graphOf, type Vertex } from "../../kinds/graph.ts";
import type { ProjectContext } from "../../kinds/kind.ts";
import { boundaryOf, conversationOf } from "../../kinds/traits.ts";
import type { CallContext } from "../../call/state.ts";

/** How many links lie between each step and some goal. */
export type Distances = ReadonlyMap<string, number>;

/** Stands for every step where the agent talks, from which it can use its tools or be interrupted. */
const TALKING = "";
/** An interruption is seldom the way on, so it counts as this many links. */
const DETOUR = 4;

/** A rough map of a project, to steer by. Nothing is proven from it. */
export class StepMap {
  /** The distance of a step with no link towards the goal. Going back after a failure may still get there. */
  readonly far: number;
  readonly #ctx: ProjectContext;
  readonly #before = new Map<string, string[]>();
  readonly #vertices: ReadonlyMap<string, Vertex>;
  readonly #toLeave: Distances;

  constructor(ctx: ProjectContext) {
    this.#ctx = ctx;
    this.#vertices = graphOf(ctx).vertices;
    this.far = this.#vertices.size + 50;
    const link = (from: string, to: string): void => {
      const before = this.#before.get(to) ?? [];
      before.push(from);
      this.#before.set(to, before);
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
      if (conversationOf(ctx, step)) link(step.id, TALKING);
      if (step.anywhere) link(TALKING, step.id);
      for (const { exit, to } of links) if (exit.type === "tool") link(TALKING, to.id);
    }
  }

  /** `beyond` is how much further there is to go from each goal. */
  to(goals: readonly string[], beyond: (goal: string) => number = () => 0): Distances {
    const distances = new Map<string, number>();
    const rings: (string[] | undefined)[] = [];
    for (const id of goals) (rings[beyond(id)] ??= []).push(id);
    for (const [distance, ring] of rings.entries()) {
      for (const id of ring ?? []) {
        if (distances.has(id)) continue;
        distances.set(id, distance);
        for (const before of this.#before.get(id) ?? [])
          if (!distances.has(before))
            (rings[distance + (before === TALKING ? DETOUR : 1)] ??= []).push(before);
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

  /** From a step, or by leaving the subflows and the briefing that the call is in. */
  from(distances: Distances, step: string, { leg, held }: CallContext): number {
    const least = this.#within(
      distances,
      step,
      held ? [...held.subflows, held.step ?? "", ...leg.subflows] : leg.subflows,
    );
    const back = leg.interruptions.at(-1)?.back.step;
    return back === undefined ? least : Math.min(least, (distances.get(back) ?? this.far) + 2);
  }

  /** All that `from` reads of a call: calls with the same standing are equally far from every goal. */
  standing({ leg, held }: CallContext): string {
    return JSON.stringify([
      leg.step,
      leg.subflows,
      held?.step,
      held?.subflows,
      leg.interruptions.at(-1)?.back.step,
    ]);
  }

  #within(distances: Distances, step: string, outer: readonly string[]): number {
    const { far } = this;
    let least = distances.get(step) ?? far;
    let spent = this.#toLeave.get(step) ?? far;
    for (let index = outer.length - 1; index >= 0 && spent < least; index--) {
      const { step: caller, links } = this.#vertices.get(outer[index] as string) as Vertex;
      if (distances.get(caller.id) === 0) return spent;
      for (const { to } of links) least = Math.min(least, spent + 1 + (distances.get(to.id) ?? far));
      spent += this.#toLeave.get(caller.id) ?? far;
    }
    return least;
  }
}
