import { Check, Trash2, X } from "lucide-react";
import type { ReactElement } from "react";
import { excerpt } from "../../utils/text.ts";
import { typeOfValue, type Value, type ValueType } from "../../expression-lang/index.ts";
import { allSteps } from "../../engine/document/lookup.ts";
import type { TestCall } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { createTest } from "../../engine/review/create-test.ts";
import { endingWords, nameOfStep, STILL_OPEN, type TestResult } from "../../engine/review/run-test.ts";
import type { Expectations } from "../../engine/review/script.ts";
import type { Program } from "../../engine/machine/program.ts";
import { END_REASONS } from "../../engine/call/trace.ts";
import { edit, useDocument } from "../state/document.ts";
import { reveal } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { Adder, Chip, Group, ValueBox, type Options } from "./test-controls.tsx";

/** Only a briefing ends for these. */
const BRIEFING_ENDINGS = new Set([
  "transfer_bridged",
  "transfer_cancelled",
  "destination_hangup",
  "briefing_timeout",
]);
const ENDINGS = [...Object.keys(END_REASONS).filter((reason) => !BRIEFING_ENDINGS.has(reason)), STILL_OPEN];

interface Props {
  test: TestCall;
  result: TestResult | undefined;
  program: Program;
}

export function TestForm({ test, result, program }: Props): ReactElement {
  const readOnly = useDocument((state) => state.readOnly);
  const { ctx, plan } = program;
  const { expect } = test;
  const trace = result?.trace ?? [];
  // Once someone has edited it, the explorer no longer replaces it.
  const replace = (label: string, next: TestCall | undefined, typing?: string): void =>
    edit(
      label,
      (project) => ({
        ...project,
        tests: project.tests.flatMap((other) =>
          other.id !== test.id ? [other] : next ? [{ ...next, explored: undefined }] : [],
        ),
      }),
      { coalesce: typing && `test ${test.id} ${typing}` },
    );
  const set = (changes: Partial<Expectations>, typing?: string): void =>
    replace("Change what a test call expects", { ...test, expect: { ...expect, ...changes } }, typing);
  const accept = (): void => {
    if (!result) return;
    const next = createTest(program, result.recording, test);
    const spoken = expect.spoken.filter(
      (words) => !result.failures.some(({ message }) => message.includes(`“${words}”`)),
    );
    const avoids = expect.avoids?.filter((id) => !trace.some(({ step }) => step === id));
    replace("Accept how a test call now goes", {
      ...test,
      ...next,
      expect: { ...next.expect, spoken, avoids },
    });
  };

  const steps = (): Options => allSteps(ctx.project).map((step) => [step.id, stepName(ctx.catalog, step)]);
  const visited = trace.flatMap((entry) => (entry.type === "step" ? [entry.step] : []));
  const addStep = (step: string): void => {
    // It goes where the call visits it, so that the order stays right.
    const at = visited.indexOf(step);
    const later = at < 0 ? -1 : expect.steps.findIndex((other) => visited.indexOf(other.step) > at);
    set({
      steps: expect.steps.toSpliced(later < 0 ? Infinity : later, 0, { step, name: nameOfStep(ctx, step) }),
    });
  };
  const lastValue = (name: string): Value => {
    const entry = trace.findLast((other) => other.type === "variable" && other.name === name);
    return entry?.type === "variable" ? entry.value : (plan.variables.get(name)?.declared?.initial ?? null);
  };
  const typeOf = (name: string): ValueType => {
    const type = plan.variables.get(name)?.type ?? "any";
    return type === "any" ? (typeOfValue(lastValue(name)) ?? "text") : type;
  };
  const lines = (): Options => [
    [" ", "Words of my own"],
    ...[
      ...new Set(
        trace.flatMap((entry) =>
          entry.type === "said" && entry.who === "agent" && !entry.placeholder ? [entry.text] : [],
        ),
      ),
    ].map((text) => [text, excerpt(text, 60)] as const),
  ];
  const tools = (): Options =>
    [...new Set(trace.flatMap((entry) => (entry.type === "tool" ? [entry.name] : [])))]
      .filter((name) => !expect.tools.includes(name))
      .map((name) => [name, name]);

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
          onChange={({ target }) => replace("Rename a test call", { ...test, name: target.value }, "name")}
        />
      </Group>
      <Group title="Visits in order">
        {expect.steps.map(({ step, name }, index) => (
          <Chip
            key={index}
            text={nameOfStep(ctx, step) ?? `${name ?? "A step"} (deleted)`}
            onShow={() => reveal(step)}
            onRemove={() => set({ steps: expect.steps.toSpliced(index, 1) })}
          />
        ))}
        <Adder label="Add a step to visit" options={steps} onAdd={addStep} />
      </Group>
      <Group title="Never visits">
        {expect.avoids?.map((step, index) => (
          <Chip
            key={index}
            text={nameOfStep(ctx, step) ?? "A deleted step"}
            onShow={() => reveal(step)}
            onRemove={() => set({ avoids: expect.avoids?.toSpliced(index, 1) })}
          />
        ))}
        <Adder
          label="Add a step to avoid"
          options={steps}
          onAdd={(step) => set({ avoids: [...(expect.avoids ?? []), step] })}
        />
      </Group>
      <Group title="Ending">
        <select
          aria-label="Expected ending"
          value={expect.ending ?? ""}
          onChange={({ target }) => set({ ending: target.value || undefined })}
        >
          <option value="">Any ending</option>
          {ENDINGS.map((ending) => (
            <option key={ending} value={ending}>
              {endingWords(ending)}
            </option>
          ))}
        </select>
      </Group>
      <Group title="Variables at the end">
        {expect.variables.map(({ name, value }, index) => (
          <div key={name} className="test-line">
            <code className="truncate" title={name}>
              {name}
            </code>
            <ValueBox
              name={name}
              value={value}
              type={typeOf(name)}
              onChange={(next) =>
                set({ variables: expect.variables.with(index, { name, value: next }) }, name)
              }
            />
            <IconButton
              size="small"
              label={`Remove ${name}`}
              icon={<X />}
              onClick={() => set({ variables: expect.variables.toSpliced(index, 1) })}
            />
          </div>
        ))}
        <Adder
          label="Add a variable"
          options={() =>
            [...plan.variables.values()]
              .filter(
                ({ name, declared }) =>
                  !declared?.fact && !expect.variables.some((other) => other.name === name),
              )
              .map(({ name }) => [name, name])
          }
          onAdd={(name) => set({ variables: [...expect.variables, { name, value: lastValue(name) }] })}
        />
      </Group>
      <Group title="The agent says">
        {expect.spoken.map((words, index) => (
          <div key={index} className="test-line">
            <input
              aria-label={`Expected words ${index + 1}`}
              placeholder="Part of a line"
              value={words}
              onChange={({ target }) =>
                set({ spoken: expect.spoken.with(index, target.value) }, `words ${index}`)
              }
            />
            <IconButton
              size="small"
              label={`Remove words ${index + 1}`}
              icon={<X />}
              onClick={() => set({ spoken: expect.spoken.toSpliced(index, 1) })}
            />
          </div>
        ))}
        <Adder
          label="Add words"
          options={lines}
          onAdd={(words) => set({ spoken: [...expect.spoken, words.trim()] })}
        />
      </Group>
      {(expect.tools.length > 0 || tools().length > 0) && (
        <Group title="Tools called">
          {expect.tools.map((tool, index) => (
            <Chip key={tool} text={tool} onRemove={() => set({ tools: expect.tools.toSpliced(index, 1) })} />
          ))}
          {tools().length > 0 && (
            <Adder
              label="Add a tool"
              options={tools}
              onAdd={(tool) => set({ tools: [...expect.tools, tool] })}
            />
          )}
        </Group>
      )}
      <div className="review-actions">
        {result?.passed === false && (
          <Button size="small" icon={<Check />} onClick={accept}>
            Accept how it goes now
          </Button>
        )}
        <Button
          size="small"
          variant="ghost"
          icon={<Trash2 />}
          onClick={() => replace("Delete a test call", undefined)}
        >
          Delete test call
        </Button>
      </div>
    </fieldset>
  );
}
