import { useEffect, useMemo, useRef, type PointerEvent, type ReactElement } from "react";
import { centreOf, contains } from "../../../engine/diagram/geometry.ts";
import { useView } from "../../state/view.ts";
import { centredOn, moveCamera, useCamera, visibleArea } from "../camera.ts";
import { currentDiagram, useDrawn } from "../state.ts";
import { drawCards, penFor } from "./draw.ts";

const SIZE = { width: 160, height: 100 } as const;
const SMALLEST_FRAME = 6;

/**
 * Shown while part of the flow is out of view. It is pointer-only: keyboard users have the zoom controls and search.
 */
export function Minimap(): ReactElement {
  const geometry = useDrawn((diagram) => diagram.geometry);
  const paint = useView((view) => view.paint);
  const appearance = useView((view) => view.appearance);
  const needed = useCamera(
    (camera) => geometry.spots.all.length > 1 && !contains(visibleArea(camera), geometry.bounds),
  );
  const canvas = useRef<HTMLCanvasElement>(null);
  const frame = useRef<HTMLDivElement>(null);

  const { area, scale } = useMemo(() => {
    const fit =
      0.88 * Math.min(SIZE.width / (geometry.bounds.width || 1), SIZE.height / (geometry.bounds.height || 1));
    const [middle, width, height] = [centreOf(geometry.bounds), SIZE.width / fit, SIZE.height / fit];
    return { scale: fit, area: { x: middle.x - width / 2, y: middle.y - height / 2, width, height } };
  }, [geometry]);

  useEffect(() => {
    const pen = canvas.current && penFor(canvas.current, area, scale);
    if (pen) drawCards(pen, currentDiagram(), geometry.spots.all, paint, false);
  }, [geometry, area, scale, paint, appearance]);

  useEffect(() => {
    const follow = (): void => {
      const { x, y, width, height } = visibleArea();
      Object.assign(frame.current?.style ?? {}, {
        transform: `translate(${(x - area.x) * scale}px, ${(y - area.y) * scale}px)`,
        width: `${Math.max(SMALLEST_FRAME, Math.round(width * scale))}px`,
        height: `${Math.max(SMALLEST_FRAME, Math.round(height * scale))}px`,
      });
    };
    follow();
    return useCamera.subscribe(follow);
  }, [area, scale]);

  const goTo = (event: PointerEvent<HTMLElement>): void => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const point = { x: area.x + (event.clientX - left) / scale, y: area.y + (event.clientY - top) / scale };
    moveCamera(centredOn(point, useCamera.getState().zoom));
  };

  return (
    <div
      className="minimap"
      role="img"
      aria-label="Map of the flow"
      style={SIZE}
      hidden={!needed}
      onPointerDown={goTo}
      onPointerMove={goTo}
    >
      <canvas ref={canvas} style={SIZE} />
      <div ref={frame} className="minimap-frame" />
    </div>
  );
}
