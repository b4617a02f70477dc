import type { Viewport } from "@xyflow/react";
import { create } from "zustand";
import { centreOf, contains, grow, type Box, type Size } from "../../engine/diagram/geometry.ts";
import type { Position } from "../../engine/document/project.ts";
import { clamp } from "../../utils/loose-json.ts";
import { useCanvas } from "./state.ts";

export const ZOOM = { least: 0.01, overview: 0.45, readable: 0.8, most: 2 } as const;

/** Overscan on each side of the viewport, in screen pixels, so that most frames of a pan render nothing. */
const SPARE = 260;
/** Screen pixels kept clear around a revealed box, for the floating controls. */
const MARGIN = { x: 28, y: 60 } as const;
const GLIDE_MS = 200;

interface Camera extends Viewport, Size {
  element: HTMLElement | null;
  /** Sets React Flow's viewport. Null until it has mounted. */
  drive: ((viewport: Viewport, duration: number) => void) | null;
}

/** Updates on every frame of a pan, so subscribe only where that is needed. */
export const useCamera = create<Camera>(() => ({
  x: 0,
  y: 0,
  zoom: 1,
  width: 0,
  height: 0,
  element: null,
  drive: null,
}));

export function visibleArea({ x, y, zoom, width, height }: Viewport & Size = useCamera.getState()): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

export function isOverview(zoom: number): boolean {
  return zoom < ZOOM.overview;
}

/** Recentres the rendered area if the viewport has left it, or the zoom has changed by a factor above `slack`. */
export function redrawIfStale(slack: number): void {
  const { zoom } = useCamera.getState();
  const { drawn } = useCanvas.getState();
  const visible = visibleArea();
  const change = Math.max(zoom / drawn.zoom, drawn.zoom / zoom);
  if (contains(drawn.area, visible) && change <= slack && isOverview(zoom) === isOverview(drawn.zoom)) return;
  useCanvas.setState({ drawn: { area: grow(visible, SPARE / zoom), zoom } });
}

useCamera.subscribe(() => redrawIfStale(1.8));

export function toFlowPoint({ clientX, clientY }: { clientX: number; clientY: number }): Position {
  const { x, y, zoom, element } = useCamera.getState();
  const { left = 0, top = 0 } = element?.getBoundingClientRect() ?? {};
  return { x: (clientX - left - x) / zoom, y: (clientY - top - y) / zoom };
}

/** Flow coordinates to pixels from the canvas's top left corner. */
export function toCanvasPoint(point: Position): Position {
  const { x, y, zoom } = useCamera.getState();
  return { x: point.x * zoom + x, y: point.y * zoom + y };
}

export function moveCamera(viewport: Viewport, glide = false): void {
  const { drive } = useCamera.getState();
  const still = !glide || matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (still || !drive) useCamera.setState(viewport);
  drive?.(viewport, still ? 0 : GLIDE_MS);
}

export function panBy(dx: number, dy: number, glide = false): void {
  const { x, y, zoom } = useCamera.getState();
  moveCamera({ x: x + dx, y: y + dy, zoom }, glide);
}

export function centredOn(point: Position, wanted: number): Viewport {
  const { width, height } = useCamera.getState();
  const zoom = clamp(wanted, ZOOM.least, ZOOM.most);
  return { x: Math.round(width / 2 - point.x * zoom), y: Math.round(height / 2 - point.y * zoom), zoom };
}

export function fitting(box: Box): Viewport {
  const { width, height } = useCamera.getState();
  const zoom = Math.min(
    1,
    (width - 2 * MARGIN.x) / (box.width || 1),
    (height - 2 * MARGIN.y) / (box.height || 1),
  );
  return centredOn(centreOf(box), zoom);
}

export function zoomTo(zoom: number): void {
  moveCamera(centredOn(centreOf(visibleArea()), zoom), true);
}

/** Pans the least distance that shows a box, or its top left corner if it is too large. */
export function bringIntoView(box: Box): void {
  const { zoom } = useCamera.getState();
  const room = grow(visibleArea(), -MARGIN.x / zoom, -MARGIN.y / zoom);
  const shift = (start: number, length: number, roomStart: number, roomLength: number): number =>
    Math.max(roomStart - start, Math.min(0, roomStart + roomLength - start - length)) * zoom;
  const [dx, dy] = [
    shift(box.x, box.width, room.x, room.width),
    shift(box.y, box.height, room.y, room.height),
  ];
  if (dx !== 0 || dy !== 0) panBy(dx, dy, isNearView(box));
}

/** Whether to animate a move to `box`. Animating a long move would render every card on the way. */
export function isNearView(box: Box): boolean {
  const visible = visibleArea();
  return contains(grow(visible, visible.width, visible.height), box);
}
