import { ChevronRight, CircleAlert, CircleCheck, TriangleAlert, Wrench, X } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactElement } from "react";
import type { Problem } from "../../engine/document/problem.ts";
import { flowOfStep, mainFlow } from "../../engine/document/lookup.ts";
import { counted } from "../../utils/text.ts";
import { toggleProblems } from "../state/overlays.ts";
import { currentBehaviour, currentContext, edit, useReadOnly } from "../state/document.ts";
import { useProblemsStore } from "../state/problems.ts";
import { useView } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { goToProblem } from "../state/go-to-problem.ts";
import { groupProblems, splitMessage, type Group, type Repeats } from "./grouping.ts";
import "./problems.css";

/** The page size for infinite scrolling, so that thousands of problems stay cheap. */
const PAGE = 40;

/** A message names its step, but not the subflow that holds it. */
function Subflow({ stepId }: { stepId: string }): ReactElement | null {
  const { project } = currentContext();
  const flow = flowOfStep(project, stepId);
  return flow && flow !== mainFlow(project) ? (
    <span className="problem-place truncate">in {flow.name || "a subflow"}</span>
  ) : null;
}

function SeverityIcon({ severity }: Pick<Problem, "severity">): ReactElement {
  const Icon = severity === "error" ? CircleAlert : TriangleAlert;
  return <Icon role="img" aria-label={severity === "error" ? "Error" : "Warning"} />;
}

/** Each click goes to the next occurrence of the problem. */
function ProblemRow({ repeats, inGroup }: { repeats: Repeats; inGroup: boolean }): ReactElement {
  const at = useView((view) =>
    repeats.findIndex(({ step }) => step !== null && view.selectedSteps.has(step)),
  );
  const [clicks, setClicks] = useState(0);
  const { severity, message, step, fix } = repeats[at] ?? repeats[0];
  const { name, words } = splitMessage(message);
  const goToNext = (): void => {
    goToProblem(repeats[clicks % repeats.length] ?? repeats[0]);
    setClicks(clicks + 1);
  };
  const readOnly = useReadOnly();
  // A fix addresses list items by index, so one from before the last edit could change the wrong item.
  const applyFix = (): void => {
    if (fix && useProblemsStore.getState().ctx === currentBehaviour()) edit(fix.label, fix.apply);
  };
  return (
    <li
      className="problem-row"
      data-severity={severity}
      data-selected={at >= 0 || undefined}
      data-in-group={inGroup || undefined}
    >
      <button type="button" className="problem-link" title={inGroup ? message : undefined} onClick={goToNext}>
        {!inGroup && <SeverityIcon severity={severity} />}
        <span className="problem-message">
          <strong>{name}</strong> {words}
        </span>
        {step !== null && (at >= 0 || repeats.length === 1) && <Subflow stepId={step} />}
        {repeats.length > 1 && (
          <span className="problem-tally">
            {at < 0 ? `${repeats.length} places` : `${at + 1} of ${repeats.length} · next`}
          </span>
        )}
      </button>
      {fix && (
        <Button size="small" icon={<Wrench />} disabled={readOnly} onClick={applyFix}>
          <span className="truncate">{fix.label}</span>
        </Button>
      )}
    </li>
  );
}

interface GroupRowProps {
  group: Group;
  open: boolean;
  onToggle: () => void;
}

function GroupRow({ group, open, onToggle }: GroupRowProps): ReactElement {
  return (
    <li className="problem-row problem-group" data-severity={group.severity}>
      <button type="button" className="problem-link" aria-expanded={open} onClick={onToggle}>
        <SeverityIcon severity={group.severity} />
        <span className="problem-message">{group.heading}</span>
        <span className="problem-tally">
          {group.count} places <ChevronRight size={12} />
        </span>
      </button>
    </li>
  );
}

export function ProblemsPanel(): ReactElement {
  const all = useProblemsStore((state) => state.all);
  const checked = useProblemsStore((state) => state.ctx !== undefined);
  const [shown, setShown] = useState(PAGE);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), []);
  const groups = useMemo(() => groupProblems(all), [all]);
  const [expanded, setExpanded] = useState<string>();
  const rows = groups.flatMap((group) => {
    const { key, heading } = group;
    const open = expanded === key;
    const own = (heading === undefined || open ? group.rows.slice(0, shown + 1) : []).map((repeats) => (
      <ProblemRow key={key + repeats[0].message} repeats={repeats} inGroup={heading !== undefined} />
    ));
    const toggle = (): void => setExpanded(open ? undefined : key);
    return heading === undefined
      ? own
      : [<GroupRow key={key} group={group} open={open} onToggle={toggle} />, ...own];
  });
  const errors = all.filter(({ severity }) => severity === "error").length;
  const counts = [
    errors && counted(errors, "error"),
    all.length - errors && counted(all.length - errors, "warning"),
  ];
  return (
    <section
      ref={panel}
      className="problems-panel"
      aria-label="Problems"
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && toggleProblems()}
    >
      <div className="problems-header">
        <h2>Problems</h2>
        <span className="muted">{counts.filter(Boolean).join(", ")}</span>
        <IconButton
          size="small"
          label="Hide problems"
          shortcut="Alt+P"
          icon={<X />}
          onClick={toggleProblems}
        />
      </div>
      {checked && all.length === 0 && (
        <p className="problems-none">
          <CircleCheck />
          Nothing to fix. The project is checked as you edit.
        </p>
      )}
      <ul
        onScroll={({ currentTarget: list }) => {
          if (shown < rows.length && list.scrollTop + 3 * list.clientHeight > list.scrollHeight)
            setShown(shown + PAGE);
        }}
      >
        {rows.slice(0, shown)}
      </ul>
    </section>
  );
}
