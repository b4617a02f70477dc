// The baseline of the canvas benchmark: the editor's own cards in React Flow as its guide sets it up.
import {
  Background,
  Handle,
  MiniMap,
  Position,
  ReactFlow,
  useEdgesState,
  useNodesState,
  type Edge,
  type NodeProps,
  type Viewport,
} from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { useState, type ReactElement } from "react";
import { createRoot } from "react-dom/client";
import { CardView, type CardNode } from "../../editor/canvas/cards/StepCard.tsx";
import "../../editor/canvas/cards/cards.css";
import "../../editor/ui/tokens.css";
import "../../editor/ui/base.css";
import "../../editor/ui/controls.css";
import { drawFlow, type Diagram } from "../../engine/diagram/diagram.ts";
import { projectSchema } from "../../engine/document/project.ts";
import { catalog } from "../../nodes/index.ts";

function StockCard({ data }: NodeProps<CardNode>): ReactElement {
  return (
    <>
      <CardView card={data.card} inBriefing={false} />
      <Handle type="target" position={Position.Left} />
      {data.card.rows.map(({ exit, y }) => (
        <Handle key={exit.id} id={exit.id} type="source" position={Position.Right} style={{ top: y }} />
      ))}
    </>
  );
}

const NODE_TYPES = { card: StockCard };
/** The view that the editor opened the same flow at. */
const VIEW = JSON.parse(decodeURIComponent(location.hash.slice(1))) as Viewport;

function nodesOf({ cards, geometry }: Diagram, top: number): CardNode[] {
  return [...cards.values()].map((card) => ({
    id: card.id,
    type: "card",
    data: { card, inBriefing: false },
    position: { x: geometry.spotOf(card.id)?.x ?? 0, y: top + (geometry.spotOf(card.id)?.y ?? 0) },
    style: { width: card.width, height: card.height },
  }));
}

function edgesOf({ geometry }: Diagram): Edge[] {
  return geometry.links.map(({ step, exit, target }) => ({
    id: `${step} ${exit}`,
    source: step,
    sourceHandle: exit,
    target,
  }));
}

function Flow({ first }: { first: { nodes: CardNode[]; edges: Edge[] } }): ReactElement {
  const [nodes, , onNodesChange] = useNodesState(first.nodes);
  const [edges, , onEdgesChange] = useEdgesState(first.edges);
  return (
    <ReactFlow
      {...{ nodes, edges, onNodesChange, onEdgesChange }}
      nodeTypes={NODE_TYPES}
      defaultViewport={VIEW}
      minZoom={0.01}
    >
      <Background />
      <MiniMap />
    </ReactFlow>
  );
}

function Page(): ReactElement {
  const [first, setFirst] = useState<{ nodes: CardNode[]; edges: Edge[] }>();
  const open = async (file: File | undefined): Promise<void> => {
    const project = projectSchema.parse(JSON.parse((await file?.text()) ?? ""));
    const diagrams = project.flows.map((flow) => drawFlow({ project, catalog }, flow));
    // React Flow has no subflows, so each goes below the one before.
    let bottom = 0;
    const nodes = diagrams.flatMap((diagram) => {
      const top = bottom;
      bottom += diagram.geometry.bounds.y + diagram.geometry.bounds.height + 200;
      return nodesOf(diagram, top);
    });
    setFirst({ nodes, edges: diagrams.flatMap(edgesOf) });
  };
  return (
    <div style={{ position: "fixed", left: 264, top: 48, width: 808, height: 852 }}>
      {first ? (
        <Flow first={first} />
      ) : (
        <input
          type="file"
          aria-label="Open a file"
          onChange={(event) => void open(event.target.files?.[0])}
        />
      )}
    </div>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(<Page />);
