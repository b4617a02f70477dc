import {
  ArrowRightLeft,
  Bot,
  Clock,
  CornerDownRight,
  Globe,
  History,
  Info,
  PhoneOff,
  Reply,
  Sparkles,
  TriangleAlert,
  Variable,
  Wrench,
} from "lucide-react";
import { memo, type ReactElement, type ReactNode } from "react";
import { findStep } from "../../../engine/document/lookup.ts";
import { kindOf } from "../../../engine/kinds/catalog.ts";
import { describeEntry } from "../../../engine/call/describe.ts";
import { excerpt } from "../../../utils/text.ts";
import { toolWords, withInputs } from "../../../engine/call/tool-words.ts";
import { END_REASONS, type Entry } from "../../../engine/call/trace.ts";
import { currentContext } from "../../state/document.ts";
import { rewindTo } from "../../run/store.ts";
import { reveal } from "../../state/view.ts";
import { KindIcon } from "../../ui/KindIcon.tsx";
import { showValue } from "../wording.ts";
import { Bubble } from "./Bubble.tsx";
import { ChosenBy } from "./ChosenBy.tsx";
import type { Row } from "./rows.ts";

/** The notes that point at something to fix in the flow. */
const WARNINGS = new Set([
  "unset-variable",
  "rule-failed",
  "dead-end",
  "model-failed",
  "wrong-channel",
  "no-agent",
  "agent-left",
  "bad-value",
  "failed",
  "returned",
]);

interface LineProps {
  icon: ReactNode;
  tone?: "warning" | "strong";
  children: ReactNode;
}

function Line({ icon, tone, children }: LineProps): ReactElement {
  return (
    <div className="event" data-tone={tone}>
      {icon}
      <p>{children}</p>
    </div>
  );
}

function StepMark({ entry }: { entry: Entry & { type: "step" } }): ReactElement {
  const { project, catalog } = currentContext();
  const step = findStep(project, entry.step ?? "");
  return (
    <div className="step-mark">
      <button type="button" title="Show on the canvas" onClick={() => step && reveal(step.id)}>
        {step && <KindIcon kind={kindOf(catalog, step)} size={18} />}
        <span className="truncate">{entry.resumed ? `Back at ${entry.name}` : entry.name}</span>
      </button>
    </div>
  );
}

function Content({ row }: { row: Row }): ReactElement {
  const { entry } = row;
  const tag = (
    <>
      {" "}
      <ChosenBy row={row} />
    </>
  );
  const by = "by" in entry && entry.by && tag;
  switch (entry.type) {
    case "said":
    case "keys":
    case "written":
      return <Bubble row={row} entry={entry} />;
    case "step":
      return <StepMark entry={entry} />;
    case "exit":
      return (
        <Line icon={<CornerDownRight />}>
          Took <strong>{excerpt(entry.label)}</strong>
          {entry.why && ` because ${entry.why}`}
          {by}
        </Line>
      );
    case "variable":
      return (
        <Line icon={<Variable />}>
          <code>{entry.name}</code> is now <strong>{showValue(entry.value)}</strong>
          {entry.previous !== null && entry.previous !== entry.value && ` (was ${showValue(entry.previous)})`}
          {by}
        </Line>
      );
    case "tool":
      return (
        <Line icon={<Wrench />}>
          Used <strong title={entry.name}>{toolWords(entry.name)}</strong>
          {withInputs(entry.arguments)}
          {by}
        </Line>
      );
    case "result":
      return (
        <Line icon={<Reply />} tone={entry.outcome === "refused" ? "warning" : undefined}>
          {describeEntry({ ...entry, name: toolWords(entry.name) })}
        </Line>
      );
    case "outside":
      return (
        <Line icon={<Globe />}>
          {entry.question} <strong>{entry.label}</strong>
          {by}
        </Line>
      );
    case "agent":
      return (
        <Line icon={entry.handOff ? <ArrowRightLeft /> : <Bot />} tone={entry.handOff ? "strong" : undefined}>
          {describeEntry(entry)}
        </Line>
      );
    case "ended":
      return (
        <Line icon={<PhoneOff />} tone="strong">
          <strong title={`In call logs: ${entry.reason}`}>{END_REASONS[entry.reason]}.</strong> {entry.detail}
        </Line>
      );
    case "decided":
    case "waited":
      return (
        <Line icon={entry.type === "waited" ? <Clock /> : <Sparkles />}>
          {entry.text}
          {tag}
        </Line>
      );
    default: {
      const warns = entry.type === "note" && WARNINGS.has(entry.code);
      return (
        <Line icon={warns ? <TriangleAlert /> : <Info />} tone={warns ? "warning" : undefined}>
          {describeEntry(entry)}
        </Line>
      );
    }
  }
}

function RowItem({ row }: { row: Row }): ReactElement {
  const { entry, position } = row;
  return (
    <li className="call-row" data-type={entry.type} data-unrecorded={entry.unrecorded || undefined}>
      {entry.unrecorded && <span className="unrecorded-mark">Not recorded</span>}
      <Content row={row} />
      <button
        type="button"
        className="rewind"
        aria-label="Rewind to before this"
        title="Rewind to before this"
        onClick={() => rewindTo(position - 1)}
      >
        <History size={14} />
      </button>
    </li>
  );
}

const digitsOf = ({ entry }: Row): string => (entry.type === "keys" ? entry.digits : "");

export const RowView = memo(
  RowItem,
  ({ row: a }, { row: b }) => a.snapshot === b.snapshot && digitsOf(a) === digitsOf(b),
);
