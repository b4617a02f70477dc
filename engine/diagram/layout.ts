import type { Flow, Position } from "../document/project.ts";
import type { ProjectContext } from "../kinds/kind.ts";
import { drawFlow } from "./diagram.ts";
import { layOutGraph } from "./layers.ts";
import { layoutGraph } from "./layout-graph.ts";
import { SPACING } from "./placement.ts";

/** A position for every step of a flow: no cards overlap, and they read from left to right as the call goes. */
export function layOut(ctx: ProjectContext, flow: Flow): Map<string, Position> {
  return layOutGraph(layoutGraph(drawFlow(ctx, flow)), SPACING);
}
