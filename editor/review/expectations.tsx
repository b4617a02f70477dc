import type { ReactElement } from "react";
import type { Option } from "../../engine/kinds/field.ts";
import { END_REASONS, type Entry } from "../../engine/call/trace.ts";
import { allSteps } from "../../engine/document/lookup.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { projectVariables } from "../../engine/kinds/variable-scope.ts";
import { endingWords, nameOfStep, STILL_OPEN } from "../../engine/review/run-test.ts";
import type { Expectations } from "../../engine/review/script.ts";
import { typeOfValue, type Value, type ValueType } from "../../expression-lang/index.ts";
import { excerpt } from "../../utils/text.ts";
import { reveal } from "../state/view.ts";
import { RemoveButton } from "../ui/IconButton.tsx";
import { Select } from "../ui/Select.tsx";
import { Adder, Chip, Group, ValueBox } from "./test-controls.tsx";

// One editor for each kind of expectation in a test call.

export interface ExpectationProps {
  ctx: ProjectContext;
  expect: Expectations;
  /** Of the test's latest run. */
  trace: readonly Entry[];
  /** `typing` names the input, so that its keystrokes merge into one undo step. */
  set: (changes: Partial<Expectations>, typing?: string) => void;
}

/** Endings of a briefing leg, never of a call. */
const BRIEFING_ENDINGS = new Set([
  "transfer_bridged",
  "transfer_cancelled",
  "destination_hangup",
  "briefing_timeout",
]);
const ENDINGS = [...Object.keys(END_REASONS).filter((reason) => !BRIEFING_ENDINGS.has(reason)), STILL_OPEN];
const ENDING_OPTIONS = [
  { value: "", label: "Any ending" },
  ...ENDINGS.map((value) => ({ value, label: endingWords(value) })),
];

function stepOptions({ project, catalog }: ProjectContext): Option[] {
  return allSteps(project).map((step) => ({ value: step.id, label: stepName(catalog, step) }));
}

export function VisitedSteps({ ctx, expect, trace, set }: ExpectationProps): ReactElement {
  const visited = trace.flatMap((entry) => (entry.type === "step" ? [entry.step] : []));
  const addStep = (step: string): void => {
    // Insert it in the order that the call visits it.
    const at = visited.indexOf(step);
    const later = at < 0 ? -1 : expect.steps.findIndex((other) => visited.indexOf(other.step) > at);
    set({
      steps: expect.steps.toSpliced(later < 0 ? Infinity : later, 0, { step, name: nameOfStep(ctx, step) }),
    });
  };
  return (
    <Group title="Visits in order">
      {expect.steps.map(({ step, name }, index) => (
        <Chip
          key={index}
          text={nameOfStep(ctx, step) ?? `${name ?? "A step"} (deleted)`}
          onShow={() => reveal(step)}
          onRemove={() => set({ steps: expect.steps.toSpliced(index, 1) })}
        />
      ))}
      <Adder label="Add a step to visit" options={() => stepOptions(ctx)} onAdd={addStep} />
    </Group>
  );
}

export function AvoidedSteps({ ctx, expect, set }: ExpectationProps): ReactElement {
  return (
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
        options={() => stepOptions(ctx)}
        onAdd={(step) => set({ avoids: [...(expect.avoids ?? []), step] })}
      />
    </Group>
  );
}

export function Ending({ expect, set }: ExpectationProps): ReactElement {
  return (
    <Group title="Ending">
      <Select
        aria-label="Expected ending"
        value={expect.ending ?? ""}
        options={ENDING_OPTIONS}
        onChange={(ending) => set({ ending: ending || undefined })}
      />
    </Group>
  );
}

export function FinalVariables({ ctx, expect, trace, set }: ExpectationProps): ReactElement {
  const variables = projectVariables(ctx);
  const lastValue = (name: string): Value => {
    const entry = trace.findLast((other) => other.type === "variable" && other.name === name);
    return entry?.type === "variable" ? entry.value : (variables.get(name)?.declared?.initial ?? null);
  };
  const typeOf = (name: string): ValueType => {
    const type = variables.get(name)?.type ?? "any";
    return type === "any" ? (typeOfValue(lastValue(name)) ?? "text") : type;
  };
  return (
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
            onChange={(next) => set({ variables: expect.variables.with(index, { name, value: next }) }, name)}
          />
          <RemoveButton
            name={name}
            onClick={() => set({ variables: expect.variables.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <Adder
        label="Add a variable"
        options={() =>
          [...variables.values()]
            .filter(
              ({ name, declared }) =>
                !declared?.fact && !expect.variables.some((other) => other.name === name),
            )
            .map(({ name }) => ({ value: name, label: name }))
        }
        onAdd={(name) => set({ variables: [...expect.variables, { name, value: lastValue(name) }] })}
      />
    </Group>
  );
}

export function SpokenWords({ expect, trace, set }: ExpectationProps): ReactElement {
  const said = trace.flatMap((entry) =>
    entry.type === "said" && entry.who === "agent" && !entry.placeholder ? [entry.text] : [],
  );
  const lines = (): Option[] => [
    { value: " ", label: "Words of my own" },
    ...Array.from(new Set(said), (text) => ({ value: text, label: excerpt(text, 60) })),
  ];
  return (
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
          <RemoveButton
            name={`words ${index + 1}`}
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
  );
}

export function CalledTools({ expect, trace, set }: ExpectationProps): ReactElement | null {
  const called = new Set(trace.flatMap((entry) => (entry.type === "tool" ? [entry.name] : [])));
  const others = [...called].filter((name) => !expect.tools.includes(name));
  if (expect.tools.length + others.length === 0) return null;
  return (
    <Group title="Tools called">
      {expect.tools.map((tool, index) => (
        <Chip key={tool} text={tool} onRemove={() => set({ tools: expect.tools.toSpliced(index, 1) })} />
      ))}
      {others.length > 0 && (
        <Adder
          label="Add a tool"
          options={() => others.map((name) => ({ value: name, label: name }))}
          onAdd={(tool) => set({ tools: [...expect.tools, tool] })}
        />
      )}
    </Group>
  );
}
