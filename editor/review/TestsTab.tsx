import {
  ChevronRight,
  CircleCheck,
  CircleDashed,
  CircleX,
  FlaskConical,
  Play,
  RefreshCw,
} from "lucide-react";
import { useEffect, type ReactElement } from "react";
import type { Paint, Tone } from "../../engine/diagram/paint.ts";
import type { TestCall } from "../../engine/document/project.ts";
import type { TestResult } from "../../engine/review/run-test.ts";
import type { Program } from "../../engine/machine/program.ts";
import { useDocument } from "../state/document.ts";
import { playCall, playRecording } from "../run/store.ts";
import { setPaint } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { exploreProject, useReview } from "./review-state.ts";
import { ShortList } from "./ShortList.tsx";
import { runAllAgain, useTestResults } from "./test-results.ts";
import { TestForm } from "./TestForm.tsx";

function pathPaint({ trace, failures: [failure] }: TestResult): Paint {
  const steps = new Map<string, Tone>();
  const exits = new Map<string, Map<string, Tone>>();
  for (const entry of trace) {
    if (entry.step === null) continue;
    steps.set(entry.step, "visited");
    if (entry.type === "exit" && entry.exit !== null)
      exits.set(entry.step, (exits.get(entry.step) ?? new Map<string, Tone>()).set(entry.exit, "visited"));
  }
  if (!failure?.step) return { steps, exits };
  return {
    steps: steps.set(failure.step, "removed"),
    exits,
    badges: new Map([[failure.step, "Differs here"]]),
  };
}

function Verdict({ result }: { result: TestResult | undefined }): ReactElement {
  if (!result) return <CircleDashed className="review-mark" role="img" aria-label="Running" />;
  const Icon = result.passed ? CircleCheck : CircleX;
  return (
    <Icon
      className="review-mark"
      data-tone={result.passed ? "covered" : "removed"}
      role="img"
      aria-label={result.passed ? "Passed" : "Failed"}
    />
  );
}

interface TestRowProps {
  test: TestCall;
  result: TestResult | undefined;
  program: Program;
}

function TestRow({ test, result, program }: TestRowProps): ReactElement {
  const open = useReview((review) => review.openTest === test.id);
  const name = test.name || "Test call";
  return (
    <li>
      <div className="review-row">
        <Verdict result={result} />
        <button
          type="button"
          className="review-row-title"
          aria-expanded={open}
          onClick={() => useReview.setState({ openTest: open ? undefined : test.id })}
        >
          <span>{name}</span>
          <ChevronRight size={14} />
        </button>
        <IconButton
          size="small"
          label={`Play ${name}`}
          icon={<Play />}
          disabled={!result}
          onClick={() => result && playRecording(result.recording)}
        />
      </div>
      {result?.failures[0] && (
        <div className="review-failure">
          {result.failures.slice(0, open ? undefined : 1).map(({ message }) => (
            <p key={message}>{message}</p>
          ))}
          <Button
            size="small"
            onClick={() => playRecording(result.recording, { atInput: result.failures[0]?.inputs })}
          >
            Open where it differs
          </Button>
        </div>
      )}
      {open && <TestForm test={test} result={result} program={program} />}
    </li>
  );
}

export function TestsTab(): ReactElement {
  const tests = useDocument(({ project }) => project.tests);
  const { program, results } = useTestResults(tests);
  const openTest = useReview((review) => tests.find(({ id }) => id === review.openTest));
  const shown = openTest && results.get(openTest);
  useEffect(() => setPaint(shown ? pathPaint(shown) : null), [shown]);

  if (tests.length === 0) {
    const action = (
      <div className="review-actions">
        <Button variant="primary" icon={<Play />} onClick={() => playCall()}>
          Play a call to save
        </Button>
        <Button onClick={exploreProject}>Try every exit</Button>
      </div>
    );
    return (
      <EmptyState icon={<FlaskConical />} title="No test calls yet" action={action}>
        Play a call and press Save as test. It then runs after every edit, and tells you if the call goes
        another way.
      </EmptyState>
    );
  }
  const finished = tests.flatMap((test) => results.get(test) ?? []);
  const failing = new Set(finished.filter(({ passed }) => !passed).map(({ id }) => id));
  const tally = `${finished.length - failing.size} passed, ${failing.size} failed`;
  // In a long list a failure must not hide on a later page.
  const rank = (test: TestCall): number => (failing.has(test.id) ? 0 : test.explored ? 2 : 1);
  const ordered = tests.length > 20 ? tests.toSorted((a, b) => rank(a) - rank(b)) : tests;
  return (
    <div className="review-body">
      <div className="review-head">
        <strong role="status">
          {finished.length < tests.length ? `Running ${finished.length + 1} of ${tests.length}` : tally}
        </strong>
        <Button size="small" icon={<RefreshCw />} onClick={runAllAgain}>
          Run all
        </Button>
      </div>
      <ShortList label="Test calls" items={ordered}>
        {(test) => <TestRow key={test.id} test={test} result={results.get(test)} program={program} />}
      </ShortList>
    </div>
  );
}
