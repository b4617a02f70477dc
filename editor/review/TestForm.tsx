import { Check, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import type { TestCall } from "../../engine/document/project.ts";
import type { Program } from "../../engine/machine/program.ts";
import { createTest } from "../../engine/review/create-test.ts";
import type { TestResult } from "../../engine/review/run-test.ts";
import { edit, useReadOnly } from "../state/document.ts";
import { Button } from "../ui/Button.tsx";
import {
  AvoidedSteps,
  CalledTools,
  Ending,
  FinalVariables,
  SpokenWords,
  VisitedSteps,
  type ExpectationProps,
} from "./expectations.tsx";
import { Group } from "./test-controls.tsx";

/** Replaces or deletes a test call. An edited one loses its `explored` flag, so the explorer no longer replaces it. */
function replaceTest(label: string, id: string, next: TestCall | undefined, typing?: string): void {
  const replacement = next ? [{ ...next, explored: undefined }] : [];
  edit(
    label,
    (project) => ({
      ...project,
      tests: project.tests.flatMap((test) => (test.id === id ? replacement : test)),
    }),
    { coalesce: typing && `test ${id} ${typing}` },
  );
}

/** The test call, expecting what its latest run did. Expected words and avoided steps stay if they still hold. */
function accepted(program: Program, test: TestCall, { recording, failures, trace }: TestResult): TestCall {
  const next = createTest(program, recording, test);
  const spoken = test.expect.spoken.filter(
    (words) => !failures.some(({ message }) => message.includes(`“${words}”`)),
  );
  const avoids = test.expect.avoids?.filter((id) => !trace.some(({ step }) => step === id));
  return { ...test, ...next, expect: { ...next.expect, spoken, avoids } };
}

interface Props {
  test: TestCall;
  result: TestResult | undefined;
  program: Program;
}

export function TestForm({ test, result, program }: Props): ReactElement {
  const readOnly = useReadOnly();
  const { id, expect } = test;
  const editing: ExpectationProps = {
    ctx: program.ctx,
    expect,
    trace: result?.trace ?? [],
    set: (changes, typing) =>
      replaceTest(
        "Change what a test call expects",
        id,
        { ...test, expect: { ...expect, ...changes } },
        typing,
      ),
  };
  return (
    <fieldset
      className="test-form"
      disabled={readOnly}
      aria-label={`What ${test.name || "the test call"} expects`}
    >
      <Group title="Name">
        <input
          aria-label="Name of the test call"
          value={test.name}
          onChange={({ target }) =>
            replaceTest("Rename a test call", id, { ...test, name: target.value }, "name")
          }
        />
      </Group>
      <VisitedSteps {...editing} />
      <AvoidedSteps {...editing} />
      <Ending {...editing} />
      <FinalVariables {...editing} />
      <SpokenWords {...editing} />
      <CalledTools {...editing} />
      <div className="review-actions">
        {result?.passed === false && (
          <Button
            size="small"
            icon={<Check />}
            onClick={() =>
              replaceTest("Accept how a test call now goes", id, accepted(program, test, result))
            }
          >
            Accept how it goes now
          </Button>
        )}
        <Button
          size="small"
          variant="ghost"
          icon={<Trash2 />}
          onClick={() => replaceTest("Delete a test call", id, undefined)}
        >
          Delete test call
        </Button>
      </div>
    </fieldset>
  );
}
