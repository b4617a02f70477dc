import { Graph, layout } from "@dagrejs/dagre";
import ELK from "elkjs";
import { drawFlow } from "../engine/diagram/diagram.ts";
import { layOutGraph } from "../engine/diagram/layers.ts";
import { SPACING } from "../engine/diagram/placement.ts";
import { layOut } from "../engine/diagram/layout.ts";
import { layoutGraph, type LayoutCard } from "../engine/diagram/layout-graph.ts";
import { hasOverlaps } from "../engine/diagram/placement.ts";
import { mainFlow } from "../engine/document/lookup.ts";
import { moveSteps } from "../engine/diagram/move-steps.ts";
import { catalog } from "../nodes/index.ts";
import { generateFlow, SHAPES } from "../integration/generated-flows.ts";
import { median, ratioOf, type Row } from "./measure.ts";
import { LARGEST_REAL, realFlow } from "./real-flows.ts";

const STEPS = 500;
const ROUNDS = 3;
/** A baseline that takes longer than this is not run again. */
const PATIENCE_MS = 1000;

function withDagre(cards: readonly LayoutCard[]): void {
  const graph = new Graph().setGraph({ rankdir: "LR" });
  for (const { id, width, height } of cards) graph.setNode(id, { width, height });
  for (const { id, next } of cards) for (const target of next) graph.setEdge(id, target, {});
  layout(graph);
}

function withElk(cards: readonly LayoutCard[]): Promise<unknown> {
  return new ELK().layout({
    id: "flow",
    layoutOptions: { "elk.algorithm": "layered" },
    children: cards.map(({ id, width, height }) => ({ id, width, height })),
    edges: cards.flatMap(({ id, next }) =>
      next.map((target, exit) => ({ id: `${id} ${exit}`, sources: [id], targets: [target] })),
    ),
  });
}

/** The median milliseconds. A library that overflows the stack counts as infinitely slow. */
async function time(task: () => unknown): Promise<number> {
  const samples: number[] = [];
  while (samples.length < ROUNDS && (samples[0] ?? 0) < PATIENCE_MS) {
    const start = performance.now();
    try {
      await task();
    } catch (error) {
      if (error instanceof RangeError) return Infinity;
      throw error;
    }
    samples.push(performance.now() - start);
  }
  return median(samples);
}

export default async function measureLayout(): Promise<Row[]> {
  const rows: Row[] = [];
  const real = await realFlow(LARGEST_REAL);
  // The subflow shape is skipped: each of its flows is small, and only the visible one is laid out.
  const generated = SHAPES.filter((shape) => shape !== "subflows").map(
    (shape) => [shape, generateFlow(shape, STEPS)] as const,
  );
  for (const [shape, project] of real ? [...generated, ["real 485", real] as const] : generated) {
    const ctx = { project, catalog };
    const flow = mainFlow(ctx.project);
    const tidied = moveSteps(ctx.project, layOut(ctx, flow));
    if (hasOverlaps(drawFlow({ project: tidied, catalog }, flow)))
      throw new Error(`Cards of the ${shape} flow overlap`);

    const cards = layoutGraph(drawFlow(ctx, flow));
    const ours = await time(() => layOutGraph(cards, SPACING));
    const [dagre, elk] = [await time(() => withDagre(cards)), await time(() => withElk(cards))];
    const what = `Tidy up ${cards.length} cards (${shape}), against ${dagre < elk ? "dagre" : "elkjs"} (the quicker)`;
    rows.push(ratioOf({ what, ours, baseline: Math.min(dagre, elk), unit: "ms" }));
  }
  return rows;
}
