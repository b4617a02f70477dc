import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { ChevronDown, ChevronUp, CircleAlert, CornerDownRight, TriangleAlert, Zap } from "lucide-react";
import { memo, type ReactElement } from "react";
import { captionOf, type Card } from "../../../engine/diagram/card.ts";
import { counted } from "../../../utils/text.ts";
import { goToProblem } from "../../state/go-to-problem.ts";
import { useCommentBadge } from "./comment-badge.ts";
import { useStepProblems } from "../../state/problems.ts";
import { showFlow, useView } from "../../state/view.ts";
import { KindIcon } from "../../ui/KindIcon.tsx";
import { Tooltip } from "../../ui/Tooltip.tsx";
import { selectItems, toggled, useCanEdit, useCanvas } from "../state.ts";
import { ExitRow } from "./ExitRow.tsx";

export type CardNode = Node<{ card: Card; inBriefing: boolean }, "card">;

function ProblemMark({ stepId, tabIndex }: { stepId: string; tabIndex: number }): ReactElement | null {
  const problems = useStepProblems(stepId);
  const worst = problems.find((problem) => problem.severity === "error") ?? problems[0];
  if (!worst) return null;
  const others = problems.length > 1 ? ` (and ${problems.length - 1} more)` : "";
  return (
    <Tooltip label={worst.message + others}>
      <button
        type="button"
        className="card-problem"
        data-severity={worst.severity}
        tabIndex={tabIndex}
        aria-label={`${worst.severity === "error" ? "Error" : "Warning"}: ${worst.message}${others}`}
        onClick={() => goToProblem(worst)}
      >
        {worst.severity === "error" ? <CircleAlert /> : <TriangleAlert />}
        {problems.length > 1 && problems.length}
      </button>
    </Tooltip>
  );
}

function Body({ card }: { card: Card }): ReactElement | null {
  if (card.summary.length + card.tools.length === 0) return null;
  return (
    <div className="card-body" style={{ height: card.bodyHeight }}>
      {card.summary.map(({ text, lines }, index) => (
        <p key={index} style={{ WebkitLineClamp: lines.length }}>
          {text.slice(0, 400)}
        </p>
      ))}
      {card.tools.map(({ label, icon }, index) => (
        <div key={index} className="card-tool">
          {icon && <KindIcon kind={{ icon, colour: "slate" }} size={16} />}
          <span className="truncate">{label}</span>
        </div>
      ))}
    </div>
  );
}

function MoreExitsButton({ card, tabIndex }: { card: Card; tabIndex: number }): ReactElement {
  const toggle = (): void => {
    useCanvas.setState(({ expanded }) => ({ expanded: toggled(expanded, card.id) }));
    selectItems([card.id]);
  };
  return (
    <button
      type="button"
      className="card-more"
      tabIndex={tabIndex}
      aria-expanded={card.expanded}
      onClick={toggle}
    >
      {card.expanded ? "Fewer exits" : counted(card.collapsible, "more exit")}
      {card.expanded ? <ChevronUp /> : <ChevronDown />}
    </button>
  );
}

/** `cardOf` computes its size, so the heights in cards.css must match `CARD`. */
export const CardView = memo(function CardView({ card, inBriefing }: CardNode["data"]): ReactElement {
  const { id, subflow } = card;
  const selected = useView((view) => view.selectedSteps.has(id));
  const alone = useView((view) => view.selectedSteps.size === 1 && view.selectedSteps.has(id));
  const tone = useView((view) => view.paint?.steps.get(id));
  const comments = useCommentBadge(id);
  const badge = useView((view) => view.paint?.badges?.get(id)) ?? comments;
  const targeted = useCanvas((canvas) => canvas.targetStep === id);
  const editable = useCanEdit();
  const tabIndex = alone ? 0 : -1;
  const caption = captionOf(card, inBriefing);
  return (
    <div
      className="card"
      role="group"
      aria-roledescription="step"
      aria-label={card.name}
      aria-current={selected || undefined}
      tabIndex={tabIndex}
      data-step={id}
      data-tone={tone}
      data-private={inBriefing || undefined}
      data-targeted={targeted || undefined}
    >
      <div className="card-header">
        <KindIcon kind={card} size={28} />
        <div className="card-title">
          <strong className="truncate">{card.name}</strong>
          {caption && <span className="truncate">{caption}</span>}
        </div>
        {subflow !== undefined && (
          <button
            type="button"
            className="card-open"
            tabIndex={tabIndex}
            aria-label="Open the subflow"
            title="Open the subflow"
            onClick={() => showFlow(subflow)}
          >
            <CornerDownRight />
          </button>
        )}
        <ProblemMark stepId={id} tabIndex={tabIndex} />
      </div>
      <Body card={card} />
      {card.rows.map((row) => (
        <ExitRow key={row.exit.id} stepId={id} row={row} editable={editable} tabIndex={tabIndex} />
      ))}
      {card.collapsible > 0 && <MoreExitsButton card={card} tabIndex={tabIndex} />}
      {card.anywhere !== undefined && (
        <div className="card-anywhere" title={card.anywhere}>
          <Zap />
          <span className="truncate">{card.anywhere || "From anywhere"}</span>
        </div>
      )}
      {badge !== undefined && <div className="card-badge truncate">{badge}</div>}
    </div>
  );
});

/**
 * React Flow drops the edges of a node without handles. These are invisible: the visible ones belong to the exit
 * rows.
 */
const ANCHORS = (
  <>
    <Handle type="target" position={Position.Left} isConnectable={false} />
    <Handle type="source" position={Position.Right} isConnectable={false} />
  </>
);

export function StepCard({ data }: NodeProps<CardNode>): ReactElement {
  return (
    <>
      <CardView card={data.card} inBriefing={data.inBriefing} />
      {ANCHORS}
    </>
  );
}
