import type { Position } from "../../../engine/document/project.ts";
import { clamp } from "../../../utils/loose-json.ts";
import { panBy, toFlowPoint, useCamera } from "../camera.ts";

export interface Gesture {
  /** Called once the pointer has passed the drag threshold, with its position in flow coordinates. */
  move?(point: Position, event: PointerEvent): void;
  drop?(point: Position, event: PointerEvent): void;
  /** Called on a release without movement. */
  click?(): void;
  /** Always called last, also when Escape cancels the gesture. */
  finish?(): void;
  /** The view pans while the pointer is at the edge of the canvas. */
  pansAtEdge?: boolean;
}

const SLOP = 4;
const EDGE = 24;
const FASTEST_PAN = 18;

function edgePush(at: number, start: number, end: number): number {
  const depth = Math.max(0, start + EDGE - at) - Math.max(0, at - end + EDGE);
  return clamp(depth / (2 * EDGE), -1, 1) * FASTEST_PAN;
}

/** Tracks one pointer from press to release. */
export function track(press: PointerEvent, gesture: Gesture): void {
  const listening = new AbortController();
  let latest: PointerEvent | undefined;
  let frame = 0;

  const panAtEdge = (): void => {
    frame = 0;
    const frameBox = useCamera.getState().element?.getBoundingClientRect();
    if (!latest || !frameBox) return;
    const dx = edgePush(latest.clientX, frameBox.left, frameBox.right);
    const dy = edgePush(latest.clientY, frameBox.top, frameBox.bottom);
    if (dx === 0 && dy === 0) return;
    panBy(dx, dy);
    moved(latest);
  };
  const moved = (event: PointerEvent): void => {
    if (!latest && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLOP) return;
    latest = event;
    gesture.move?.(toFlowPoint(event), event);
    if (gesture.pansAtEdge && frame === 0) frame = requestAnimationFrame(panAtEdge);
  };
  const stop = (): void => {
    listening.abort();
    cancelAnimationFrame(frame);
    gesture.finish?.();
  };
  const released = (event: PointerEvent): void => {
    try {
      if (latest) gesture.drop?.(toFlowPoint(event), event);
      else gesture.click?.();
    } finally {
      stop();
    }
  };

  const options = { signal: listening.signal, capture: true };
  const on = (
    type: "pointermove" | "pointerup" | "pointercancel",
    act: (event: PointerEvent) => void,
  ): void => addEventListener(type, (event) => event.pointerId === press.pointerId && act(event), options);
  on("pointermove", moved);
  on("pointerup", released);
  on("pointercancel", stop);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      stop();
    },
    options,
  );
}
