import { Background, ReactFlow, ViewportPortal, type ReactFlowInstance, type Viewport } from "@xyflow/react";
import { memo, useState, type CSSProperties, type ReactElement } from "react";
import { BRIEFING_LABEL } from "../../engine/diagram/card.ts";
import { overlaps, type Box } from "../../engine/diagram/geometry.ts";
import { isOverview, redrawIfStale, useCamera, ZOOM } from "./camera.ts";
import { Notes } from "./cards/Notes.tsx";
import { StepCard, type CardNode } from "./cards/StepCard.tsx";
import { LinkLine, type LinkEdge } from "./links/LinkLine.tsx";
import { LinkTools } from "./links/LinkTools.tsx";
import { PassingLinks } from "./links/PassingLinks.tsx";
import { Overview } from "./overview/Overview.tsx";
import { RemovedSteps } from "./RemovedSteps.tsx";
import { useCanEdit, useCanvas, useDrawn } from "./state.ts";
import { useWindowed } from "./window.ts";

const NODE_TYPES = { card: StepCard };
const EDGE_TYPES = { link: LinkLine };

/** React Flow pans, zooms and places elements. Selecting, dragging and linking are in `gestures/`. */
const SETTINGS = {
  nodeTypes: NODE_TYPES,
  edgeTypes: EDGE_TYPES,
  minZoom: ZOOM.least,
  maxZoom: ZOOM.most,
  nodesDraggable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  disableKeyboardA11y: true,
  zoomOnDoubleClick: false,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
  panActivationKeyCode: null,
  zoomActivationKeyCode: null,
  noPanClassName: "keeps-still",
  onViewportChange: (viewport: Viewport): void => useCamera.setState(viewport),
  // The overview is a bitmap, so it is redrawn at the final zoom to be sharp.
  onMoveEnd: (): void => redrawIfStale(isOverview(useCamera.getState().zoom) ? 1.02 : 1.3),
  onInit(flow: ReactFlowInstance<CardNode, LinkEdge>): void {
    const { x, y, zoom } = useCamera.getState();
    void flow.setViewport({ x, y, zoom });
    useCamera.setState({
      drive: (viewport, duration) => void flow.setViewport(viewport, { duration, interpolate: "linear" }),
    });
  },
};

function boxStyle({ x, y, width, height }: Box): CSSProperties {
  return { width, height, translate: `${x}px ${y}px` };
}

function SelectionBox(): ReactElement | null {
  const box = useCanvas((canvas) => canvas.selectionBox);
  if (!box) return null;
  const outlineWidth = 1 / useCamera.getState().zoom;
  return <div className="selection-box" style={{ ...boxStyle(box), outlineWidth }} />;
}

const Layers = memo(function Layers(): ReactElement {
  const geometry = useDrawn((diagram) => diagram.geometry);
  const { area, zoom } = useCanvas((canvas) => canvas.drawn);
  const editable = useCanEdit();
  const overview = useDrawn((diagram) => (isOverview(zoom) ? diagram : undefined));
  return (
    <>
      {!overview && <Background gap={24} size={1.6} color="var(--canvas-dot)" />}
      <ViewportPortal>
        {geometry.briefingFrames
          .filter((frame) => overlaps(frame, area))
          .map((frame) => (
            <div key={`${frame.x} ${frame.y}`} className="briefing-frame" style={boxStyle(frame)}>
              {!overview && <span className="truncate">{BRIEFING_LABEL}</span>}
            </div>
          ))}
        <Notes />
        <RemovedSteps />
        {overview && <Overview diagram={overview} area={area} zoom={zoom} />}
        {editable && <LinkTools />}
        <SelectionBox />
      </ViewportPortal>
    </>
  );
});

export const Surface = memo(function Surface(): ReactElement {
  const diagram = useDrawn((whole) => whole);
  const area = useCanvas((canvas) => canvas.drawn.area);
  const { nodes, edges, passing } = useWindowed(diagram);
  const [opening] = useState(() => {
    const { x, y, zoom } = useCamera.getState();
    return { x, y, zoom };
  });
  return (
    <ReactFlow
      {...SETTINGS}
      nodes={nodes}
      edges={edges}
      defaultViewport={opening}
      aria-label="Steps and links"
    >
      <Layers />
      <ViewportPortal>
        <PassingLinks geometry={diagram.geometry} links={passing} area={area} />
      </ViewportPortal>
    </ReactFlow>
  );
});
