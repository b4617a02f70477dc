import { groupBy } from "../../../utils/group-by.ts";
import type { SearchNode } from "./call-tree.ts";

/**
 * The tree's unfinished nodes, grouped by a key that determines their cost, so that a cost is computed once per
 * group.
 */
export class NodeGroups {
  readonly #nodes: readonly SearchNode[];
  readonly #groupKey: (node: SearchNode) => string;
  /** Each group's node indexes, with the node by which it is costed. */
  readonly #groups = new Map<string, { first: SearchNode; indexes: number[] }>();
  #grouped = 0;

  /** `nodes` may grow between rankings. */
  constructor(nodes: readonly SearchNode[], groupKey: (node: SearchNode) => string) {
    this.#nodes = nodes;
    this.#groupKey = groupKey;
  }

  /** Yields nodes lazily in order of cost, and oldest first among equals. */
  *ranked(costOf: (node: SearchNode) => number): Generator<{ cost: number; node: SearchNode }, undefined> {
    while (this.#grouped < this.#nodes.length) {
      const node = this.#nodes[this.#grouped++] as SearchNode;
      if (!node.state.context.request) continue;
      const key = this.#groupKey(node);
      const group = this.#groups.get(key);
      if (group) group.indexes.push(node.index);
      else this.#groups.set(key, { first: node, indexes: [node.index] });
    }
    const byCost = groupBy(this.#groups.values(), ({ first }) => costOf(first));
    for (const cost of Float64Array.from(byCost.keys()).toSorted())
      for (const index of Uint32Array.from(
        byCost.get(cost)?.flatMap(({ indexes }) => indexes) ?? [],
      ).toSorted())
        yield { cost, node: this.#nodes[index] as SearchNode };
  }
}
