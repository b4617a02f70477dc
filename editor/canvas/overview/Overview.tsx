import { useCallback, useLayoutEffect, useMemo, useRef, type ReactElement } from "react";
import type { Diagram } from "../../../engine/diagram/diagram.ts";
import { grow, type Box } from "../../../engine/diagram/geometry.ts";
import type { Link } from "../../../engine/diagram/flow-geometry.ts";
import { pathOf } from "../../../engine/diagram/route.ts";
import { useProblemsStore } from "../../state/problems.ts";
import { useView } from "../../state/view.ts";
import { isSameExit, useCanvas, type Drag } from "../state.ts";
import { dragged, draggedInto, isDragged, MOST_PULLED, routeNow } from "../window.ts";
import { drawCards, linksWorthRouting, NAMES_FROM, outline, penFor, type Pen, setStroke } from "./draw.ts";

interface OverviewProps {
  diagram: Diagram;
  area: Box;
  zoom: number;
}

function strokeLinks(
  pen: Pen,
  links: readonly Link[],
  { diagram, clip, routed, drag }: { diagram: Diagram; clip: Box; routed: boolean; drag: Drag | null },
  token: string,
  pixels: number,
): void {
  const { context } = pen;
  setStroke(pen, token, pixels);
  if (routed) {
    const paths = new Set(links.map((link) => pathOf(routeNow(diagram, link, drag), clip)));
    // Many short paths are drawn much faster than one long one.
    for (const path of paths) context.stroke(new Path2D(path));
    return;
  }
  for (const link of links) {
    const [from, to] = [dragged(link.from, link.step, drag), dragged(link.to, link.target, drag)];
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  }
}

function markProblems({ context, zoom, colour }: Pen, boxes: readonly Box[]): void {
  const radius = Math.min(4.5 / zoom, 60);
  context.fillStyle = colour("danger");
  for (const { x, y, width } of boxes) {
    context.beginPath();
    context.arc(x + width, y, radius, 0, 2 * Math.PI);
    context.fill();
  }
}

interface LayerProps {
  area: Box;
  zoom: number;
  draw: (pen: Pen) => void;
  name: string;
}

/** A canvas positioned in flow coordinates, so pan and zoom transform it without a redraw. */
function Layer({ area, zoom, draw, name }: LayerProps): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const appearance = useView((view) => view.appearance);
  useLayoutEffect(() => {
    const pen = canvas.current && penFor(canvas.current, area, zoom);
    if (pen) draw(pen);
  }, [area, zoom, draw, appearance]);
  const { x, y, width, height } = area;
  const style = {
    width: width * zoom,
    height: height * zoom,
    transform: `translate(${x}px, ${y}px) scale(${1 / zoom})`,
  };
  return <canvas ref={canvas} className="overview" data-layer={name} style={style} aria-hidden />;
}

/** The zoomed-out flow. Selected and dragged cards have their own layer, so the rest is not redrawn. */
export function Overview({ diagram, area, zoom }: OverviewProps): ReactElement {
  const { geometry } = diagram;
  const paint = useView((view) => view.paint);
  const selected = useView((view) => view.selectedSteps);
  const selectedLink = useView((view) => view.selectedLink);
  const problems = useProblemsStore((state) => state.byStep);
  const drag = useCanvas((canvas) => canvas.drag);
  const moving = drag?.steps;
  const links = useMemo(() => geometry.linksNear(area), [geometry, area]);
  const routed = linksWorthRouting(links);
  const clip = useMemo(() => grow(area, 20 / zoom), [area, zoom]);

  const drawFlow = useCallback(
    (pen: Pen): void => {
      const resting = links.filter((link) => !isDragged(link, moving));
      pen.context.globalAlpha = routed && pen.zoom >= NAMES_FROM ? 1 : 0.5;
      const still = { diagram, clip, routed, drag: null };
      strokeLinks(pen, resting, still, "link-line", 1);
      pen.context.globalAlpha = 1;
      for (const link of paint ? resting : []) {
        const tone = paint?.exits.get(link.step)?.get(link.exit);
        if (tone) strokeLinks(pen, [link], still, `tone-${tone}`, 2);
      }
      const spots = geometry.spots.within(area).filter(({ id }) => !moving?.has(id));
      drawCards(pen, diagram, spots, paint);
      markProblems(
        pen,
        spots.filter(({ id }) => problems.get(id)?.some(({ severity }) => severity === "error")),
      );
    },
    [diagram, geometry, links, routed, area, clip, moving, paint, problems],
  );

  const own = useMemo(
    () =>
      links
        .filter((link) => isDragged(link, selected) || isSameExit(link, selectedLink))
        .slice(0, MOST_PULLED),
    [links, selected, selectedLink],
  );
  const drawSelection = (pen: Pen): void => {
    const held = drag ?? { steps: selected, notes: selected, by: { x: 0, y: 0 } };
    const spots = draggedInto(diagram, area, held).map((spot) => dragged(spot, spot.id, drag));
    strokeLinks(pen, own, { diagram, clip, routed, drag }, "accent", 1.5);
    if (drag) drawCards(pen, diagram, spots, paint);
    setStroke(pen, "accent", 2);
    outline(pen, spots);
  };

  return (
    <>
      <Layer name="flow" area={area} zoom={zoom} draw={drawFlow} />
      {(selected.size > 0 || selectedLink) && (
        <Layer name="selection" area={area} zoom={zoom} draw={drawSelection} />
      )}
    </>
  );
}
