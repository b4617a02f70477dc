/** A priority queue with one FIFO bucket per cost. It pops the cheapest item first. */
export class BucketQueue<T> {
  readonly #buckets = new Map<number, { items: T[]; next: number }>();
  /** The costs of the non-empty buckets, in descending order. */
  readonly #costs: number[] = [];

  push(cost: number, item: T): void {
    const bucket = this.#buckets.get(cost);
    if (bucket) return void bucket.items.push(item);
    this.#buckets.set(cost, { items: [item], next: 0 });
    this.#costs.splice(this.#costs.findLastIndex((other) => other > cost) + 1, 0, cost);
  }

  get minCost(): number {
    return this.#costs.at(-1) ?? Infinity;
  }

  pop(): T | undefined {
    const cost = this.#costs.at(-1) ?? NaN;
    const bucket = this.#buckets.get(cost);
    if (!bucket) return undefined;
    if (bucket.next === bucket.items.length - 1) {
      this.#buckets.delete(cost);
      this.#costs.pop();
    }
    return bucket.items[bucket.next++];
  }
}
