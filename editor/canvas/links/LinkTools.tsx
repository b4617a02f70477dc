import { Plus, Trash2 } from "lucide-react";
import type { CSSProperties, ReactElement } from "react";
import { entryOf } from "../../../engine/diagram/flow-geometry.ts";
import { curved, middleOf, pathOf } from "../../../engine/diagram/route.ts";
import type { Position } from "../../../engine/document/project.ts";
import type { ExitRef } from "../../../engine/edits/links.ts";
import { useView } from "../../state/view.ts";
import { BUTTON_REACH, exitPoint, pickInserted } from "../actions/links.ts";
import { deleteSelection } from "../actions/selection.ts";
import { isSameExit, useCanvas, useDrawn } from "../state.ts";

function at({ x, y }: Position, dy = 0): CSSProperties {
  return { left: x, top: y + dy };
}

function LinkButtons({ from, selected }: { from: ExitRef; selected: boolean }): ReactElement | null {
  const geometry = useDrawn((diagram) => diagram.geometry);
  const link = geometry.findLink(from.step, from.exit);
  if (!link || link.style === "implied") return null;
  const middle = middleOf(geometry.routeOf(link), BUTTON_REACH);
  return (
    <>
      <button
        type="button"
        className="link-button"
        style={at(middle)}
        aria-label="Insert a step on this link"
        title="Insert a step"
        onClick={() => pickInserted(from)}
      >
        <Plus />
      </button>
      {selected && (
        <>
          <button
            type="button"
            className="link-button"
            data-danger
            style={at(middle, 28)}
            aria-label="Delete this link"
            title="Delete this link"
            onClick={() => deleteSelection()}
          >
            <Trash2 />
          </button>
          <span
            className="link-end"
            style={at(link.to)}
            title="Drag to another step"
            data-grip="exit"
            data-step={from.step}
            data-exit={from.exit}
          />
        </>
      )}
    </>
  );
}

/** The link being dragged out. It stays visible while the picker asks for its target. */
function LooseLink(): ReactElement | null {
  const linking = useCanvas((canvas) => canvas.linking);
  const picker = useCanvas((canvas) => canvas.picker);
  const targetStep = useCanvas((canvas) => canvas.targetStep);
  const target = useDrawn(({ geometry }) => geometry.spotOf(targetStep ?? undefined));
  const waiting =
    picker?.from && picker.at && !picker.insert ? { from: picker.from, to: picker.anchor } : null;
  const loose = linking ?? waiting;
  const start = loose && exitPoint(loose.from);
  if (!start) return null;
  return (
    <svg className="canvas-lines loose-link" aria-hidden>
      <path
        className="link"
        data-look="selected"
        d={pathOf(curved(start, target ? entryOf(target) : loose.to))}
      />
    </svg>
  );
}

export function LinkTools(): ReactElement {
  const selected = useView((view) => view.selectedLink);
  const hovered = useCanvas((canvas) => canvas.hoveredLink);
  const busy = useCanvas((canvas) => canvas.linking !== null || canvas.drag !== null);
  return (
    <>
      {!busy && selected && <LinkButtons from={selected} selected />}
      {!busy && hovered && !isSameExit(hovered, selected) && <LinkButtons from={hovered} selected={false} />}
      <LooseLink />
    </>
  );
}
