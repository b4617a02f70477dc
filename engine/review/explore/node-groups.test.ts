import { expect, test } from "vitest";
import { NodeGroups } from "./node-groups.ts";
import type { SearchNode } from "./call-tree.ts";

function waitingAt(...steps: (string | null)[]) {
  return steps.map(
    (step, index) => ({ index, state: { context: { request: step && { step } } } }) as SearchNode,
  );
}
const stepOf = (node: SearchNode) => node.state.context.request?.step ?? "";
const COSTS: Record<string, number> = { near: 2, beside: 2, far: 10 };
const order = (groups: NodeGroups) =>
  [...groups.ranked((node) => COSTS[stepOf(node)] ?? 0)].map(({ node }) => node.index);

test("ranks the cheapest first, the oldest among equals, and no call that is over", () => {
  const nodes = waitingAt("far", "near", "beside", null, "near", "far");
  expect(order(new NodeGroups(nodes, stepOf))).toEqual([1, 2, 4, 0, 5]);
});

test("includes the nodes added since the last ranking, and costs each group once", () => {
  const all = waitingAt("far", "near", "far", "near");
  const nodes = all.slice(0, 2);
  const groups = new NodeGroups(nodes, stepOf);
  expect(order(groups)).toEqual([1, 0]);
  nodes.push(...all.slice(2));
  expect(order(groups)).toEqual([1, 3, 0, 2]);
  let costed = 0;
  groups.ranked(() => costed++).next();
  expect(costed).toBe(2);
});
