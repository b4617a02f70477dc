import type { Remote } from "comlink";
import type { layOutGraph } from "../../engine/diagram/layers.ts";
import type { LayoutCard } from "../../engine/diagram/layout-graph.ts";
import { SPACING } from "../../engine/diagram/placement.ts";
import type { Position } from "../../engine/document/project.ts";
import { callWorker } from "../browser/call-worker.ts";

/** Lays cards out off the main thread. It rejects if the worker cannot be loaded. */
export function layOutInWorker(cards: LayoutCard[]): Promise<Map<string, Position>> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return callWorker(worker, (layOut: Remote<typeof layOutGraph>) => layOut(cards, SPACING));
}
