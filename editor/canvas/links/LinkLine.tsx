import type { Edge, EdgeProps } from "@xyflow/react";
import type { ReactElement } from "react";
import type { Link } from "../../../engine/diagram/flow-geometry.ts";
import { useView } from "../../state/view.ts";
import { isSameExit, useCanvas } from "../state.ts";
import { lookOf } from "./look.ts";

export type LinkEdge = Edge<{ link: Link; path: string }, "link">;

export function LinkLine({ data }: EdgeProps<LinkEdge>): ReactElement | null {
  const look = useView((view) => data && lookOf(data.link, view));
  const hovered = useCanvas((canvas) => isSameExit(canvas.hoveredLink, data?.link));
  const replaced = useCanvas((canvas) => isSameExit(canvas.linking?.from, data?.link));
  if (!data) return null;
  return (
    <path
      className="link"
      d={data.path}
      data-style={data.link.style}
      data-look={replaced ? "faint" : hovered ? "selected" : look}
    />
  );
}
