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

  /** `alike` has the same steps in the same order. */
  constructor(all: readonly Drawn[], alike?: DrawnCards) {
    this.#all = all;
    this.#positions = alike ? alike.#positions : new Map(all.map(({ step }, index) => [step.id, index]));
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
