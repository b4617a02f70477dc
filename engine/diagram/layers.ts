import type { Position } from "../document/project.ts";
import type { LayoutCard } from "./layout-graph.ts";

// A layered layout that is linear in the number of links and never recurses. Dagre overflows the stack on a flow
// 2,000 steps deep.

interface Ranked {
  card: LayoutCard;
  /** The forward edges: all links but those that close a loop. */
  onward: Ranked[];
  column: number;
  /** The card in the column before that leads here. */
  parent?: Ranked;
  children: Ranked[];
  root: Ranked | undefined;
}

/** Puts each card one column after the last card that leads to it. Returns the cards that nothing leads to. */
function rank(cards: readonly LayoutCard[]): Ranked[] {
  const all = new Map<string, Ranked>(
    cards.map((card) => [card.id, { card, onward: [], column: 0, children: [], root: undefined }]),
  );
  const entered = new Set(cards.flatMap((card) => card.next));
  const starts = [...all.values()].sort(
    (a, b) =>
      Number(a.card !== cards[0] && entered.has(a.card.id)) -
      Number(b.card !== cards[0] && entered.has(b.card.id)),
  );
  const roots: Ranked[] = [];
  for (const root of starts) {
    if (root.root) continue;
    roots.push(root);
    root.root = root;
    const finished = new Set<Ranked>();
    const path = [{ at: root, exit: 0 }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = all.get(top.at.card.next[top.exit++] ?? "");
      if (!next) {
        finished.add(top.at);
        path.pop();
      } else if (!next.root) {
        next.root = root;
        top.at.onward.push(next);
        path.push({ at: next, exit: 0 });
      } else if (finished.has(next)) top.at.onward.push(next);
    }
    for (const at of [...finished].reverse())
      for (const next of at.onward)
        // Where branches meet again, the row of the earliest exit carries on, and it is visited last.
        if (next.column <= at.column + 1) Object.assign(next, { column: at.column + 1, parent: at });
    for (const at of finished) at.children = [...new Set(at.onward)].filter((next) => next.parent === at);
  }
  return roots;
}

/**
 * Columns that read in the order of the call. A card's first exit carries straight on, and its other exits
 * start rows below, in their order. Steps that the start does not lead to go underneath.
 */
export function layOutGraph(
  cards: readonly LayoutCard[],
  spacing: { along: number; across: number },
): Map<string, Position> {
  const places: { id: string; column: number; y: number }[] = [];
  const widths: number[] = [];
  /** The first free y in each column. */
  const floors: number[] = [];
  let lowest = 0;
  for (const root of rank(cards)) {
    const heads = [{ head: root, atLeast: lowest }];
    for (let next = heads.pop(); next; next = heads.pop()) {
      const row: Ranked[] = [];
      for (let at: Ranked | undefined = next.head; at; at = at.children[0]) row.push(at);
      const y = row.reduce((floor, { column }) => Math.max(floor, floors[column] ?? 0), next.atLeast);
      for (const { card, column, children } of row) {
        places.push({ id: card.id, column, y });
        widths[column] = Math.max(widths[column] ?? 0, card.width);
        floors[column] = y + card.height + spacing.across;
        lowest = Math.max(lowest, y + card.height + 2 * spacing.across);
        // The branches of later cards are placed first, nearest to the row, so that no two cross.
        for (const head of children.slice(1).reverse()) heads.push({ head, atLeast: y });
      }
    }
  }
  const lefts = [0];
  for (const width of widths) lefts.push((lefts.at(-1) ?? 0) + width + spacing.along);
  return new Map(places.map(({ id, column, y }) => [id, { x: lefts[column] ?? 0, y }]));
}
