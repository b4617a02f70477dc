import { FlaskConical, Play, Route, TriangleAlert } from "lucide-react";
import { useEffect, type ReactElement } from "react";
import { allSteps } from "../../engine/document/lookup.ts";
import { counted, excerpt } from "../../utils/text.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { coveragePaint } from "../../engine/review/coverage-paint.ts";
import type { ExitVerdict, Exploration } from "../../engine/review/explore.ts";
import { withExploredTests } from "../../engine/review/explored-tests.ts";
import { groupFindings, MOST_EXPANDED } from "../../engine/review/groups.ts";
import { playScript } from "../../engine/review/play-script.ts";
import { nameOfStep } from "../../engine/review/run-test.ts";
import { edit, useDocument, useBehaviour, useReadOnly } from "../state/document.ts";
import { playRecording, programOf } from "../run/store.ts";
import { reveal, setPaint, useView } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Collapsible } from "../ui/Collapsible.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Progress } from "../ui/Progress.tsx";
import { toast } from "../ui/toast.ts";
import { exploreProject, runsAlike, useReview } from "./review-state.ts";
import { ShortList } from "./ShortList.tsx";

const STATUSES = ["covered", "impossible", "undecided"] as const;
const UNDECIDED = "No call was found that takes it, and no proof that none can. Try it in the simulator.";

interface Shown {
  ctx: ProjectContext;
  exploration: Exploration;
}

function Exits({
  ctx,
  exploration,
  label,
  exits,
}: Shown & { label: string; exits: readonly ExitVerdict[] }): ReactElement {
  return (
    <ShortList label={label} items={exits}>
      {({ step, exit, label: exitLabel, status, reason, test }) => {
        const script = exploration.tests[test ?? -1];
        const title = `${nameOfStep(ctx, step)} → ${excerpt(exitLabel, 70)}`;
        return (
          <li key={`${step} ${exit}`} className="review-row">
            <span className="review-dot" data-tone={status} role="img" aria-label={status} />
            <button type="button" className="review-words" onClick={() => reveal(step)}>
              <span>{title}</span>
              {status !== "covered" && <small>{reason ?? UNDECIDED}</small>}
            </button>
            {script && (
              <IconButton
                size="small"
                label={`Play a call that takes ${title}`}
                icon={<Play />}
                onClick={() => playRecording(playScript(programOf(ctx), script))}
              />
            )}
          </li>
        );
      }}
    </ShortList>
  );
}

function Results(shown: Shown): ReactElement {
  const { ctx, exploration } = shown;
  const { counts, exits, findings, tests } = exploration;
  const readOnly = useReadOnly();
  const selected = useView((view) =>
    view.selectedSteps.size === 1 ? [...view.selectedSteps][0] : undefined,
  );
  const own = exits.filter(({ step }) => step === selected);
  const save = (): void => {
    edit("Save explored calls", (project) => withExploredTests(project, tests));
    useReview.setState({ tab: "tests" });
    toast(`Saved ${counted(tests.length, "test call")}, in place of any explored before.`, {
      tone: "success",
    });
  };
  return (
    <div className="review-body">
      <section className="coverage" aria-label="Coverage">
        <strong role="status">
          {counts.covered} of {counted(counts.total - counts.impossible, "possible exit")} covered
        </strong>
        <div className="coverage-bar">
          {STATUSES.map(
            (status) =>
              counts[status] > 0 && <i key={status} data-tone={status} style={{ flex: counts[status] }} />,
          )}
        </div>
        <p>
          {STATUSES.map((status) => (
            <span key={status}>
              <span className="review-dot" data-tone={status} /> {counts[status]} {status}
            </span>
          ))}
        </p>
        <Button size="small" icon={<FlaskConical />} disabled={readOnly || tests.length === 0} onClick={save}>
          Save as {counted(tests.length, "test call")}
        </Button>
      </section>

      {own.length > 0 && (
        <>
          <h2>Exits of {nameOfStep(ctx, selected ?? null)}</h2>
          <Exits {...shown} label="Exits of the selected step" exits={own} />
        </>
      )}

      <h2>{findings.length === 0 ? "No findings" : counted(findings.length, "finding")}</h2>
      {findings.length === 0 ? (
        <p className="muted">No explored call was trapped, left in silence or missing a value.</p>
      ) : (
        <div>
          {groupFindings(findings).map(({ title, items }) => (
            <Collapsible
              key={title}
              title={title}
              hint={items.length}
              defaultOpen={items.length <= MOST_EXPANDED}
            >
              <ShortList label="Findings" items={items}>
                {({ step, message, example }, index) => (
                  <li key={index} className="review-row">
                    <TriangleAlert className="review-mark" data-tone="undecided" />
                    <button type="button" className="review-words" onClick={() => reveal(step)}>
                      {message}
                    </button>
                    <IconButton
                      size="small"
                      label="Play a call that shows it"
                      icon={<Play />}
                      onClick={() => playRecording(example)}
                    />
                  </li>
                )}
              </ShortList>
            </Collapsible>
          ))}
        </div>
      )}

      <div>
        {STATUSES.toReversed().map(
          (status) =>
            counts[status] > 0 && (
              <Collapsible
                key={status}
                title={counted(counts[status], `${status} exit`)}
                defaultOpen={status !== "covered"}
              >
                <Exits
                  {...shown}
                  label={`Exits that are ${status}`}
                  exits={exits.filter((exit) => exit.status === status)}
                />
              </Collapsible>
            ),
        )}
      </div>
    </div>
  );
}

export function ExploreTab(): ReactElement {
  const ctx = useBehaviour();
  const { explored, progress, running } = useReview();
  const exploration = explored && runsAlike(explored.project, ctx.project) ? explored.exploration : undefined;
  const { flows } = ctx.project;
  useEffect(() => {
    const steps = allSteps(useDocument.getState().project).map(({ id }) => id);
    setPaint(exploration ? coveragePaint(steps, exploration) : null);
  }, [exploration, flows]);

  if (running.explore) {
    const done = progress && progress.settled === progress.total;
    const label = !progress
      ? "Getting ready"
      : done
        ? "Looking for trouble, and choosing calls to keep"
        : `Tried ${progress.settled} of ${counted(progress.total, "exit")}`;
    return (
      <div className="review-body review-busy">
        <Progress label={label} value={progress && !done ? progress.settled / progress.total : undefined} />
        <Button onClick={running.explore}>Cancel</Button>
      </div>
    );
  }
  if (exploration) return <Results ctx={ctx} exploration={exploration} />;
  const action = (
    <Button variant="primary" icon={<Route />} onClick={exploreProject}>
      Try every exit
    </Button>
  );
  return (
    <EmptyState
      icon={<Route />}
      title={explored ? "The flow has changed since it was explored" : "See every way a call can go"}
      action={action}
    >
      Callboard plays calls until each exit is taken or shown to be impossible: every choice, keypad result,
      silence, transfer outcome and tool failure, at open and closed hours, by phone and in chat.
    </EmptyState>
  );
}
