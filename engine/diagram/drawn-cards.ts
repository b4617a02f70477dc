import type { Step } from "../document/project.ts";
import type { Card } from "./card.ts";
import type { Spot } from "./plan.ts";

export interface Drawn {
  step: Step;
  card: Card;
  /** Whether drawing the card read anything but its own step. */
  looksAround: boolean;
  /** Where the card is. A step with no position yet has none. */
  spot: Spot | undefined;
}

/** A flow's cards, in the order of its steps. Unlike a map, it is not built again when a key changes one of them. */
export class DrawnCards {
  readonly #all: readonly Drawn[];
  readonly #positions: ReadonlyMap<string, number>;

  constructor(
    all: readonly Drawn[],
    positions: ReadonlyMap<string, number> = new Map(all.map(({ step }, index) => [step.id, index])),
  ) {
    this.#all = all;
    this.#positions = positions;
  }

  /** With some of its cards drawn again. */
  with(redrawn: readonly Drawn[]): DrawnCards {
    const all = this.#all.slice();
    for (const drawn of redrawn) all[this.#positions.get(drawn.step.id) as number] = drawn;
    return new DrawnCards(all, this.#positions);
  }

  get size(): number {
    return this.#all.length;
  }

  has(id: string): boolean {
    return this.#positions.has(id);
  }

  get(id: string): Drawn | undefined {
    return this.#all[this.#positions.get(id) ?? -1];
  }

  values(): readonly Drawn[] {
    return this.#all;
  }
}
