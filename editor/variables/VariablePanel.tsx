import type { ReactElement } from "react";
import { cast } from "../../expression-lang/index.ts";
import { BUILT_IN_VARIABLES, type KnownVariable } from "../../engine/kinds/variable-scope.ts";
import { withValueAt, updateValueAt } from "../../utils/json.ts";
import { CALL_FACTS, type CallFact, type Variable } from "../../engine/document/project.ts";
import { variableUses } from "../../engine/edits/uses.ts";
import { declareVariable, deleteVariable, updateVariable } from "../../engine/edits/variables.ts";
import { field } from "../../engine/kinds/field.ts";
import { SelectField } from "../fields/ChoiceFields.tsx";
import { Field } from "../fields/Field.tsx";
import { CollapsibleFields } from "../fields/CollapsibleFields.tsx";
import { FieldView } from "../forms/FieldView.tsx";
import { TYPE_LABELS, VALUE_TYPES, type VariableType } from "../fields/known-variables.ts";
import { OwnerContext, projectOwner, useOwner, useSubjectProblems } from "../fields/owner.ts";
import { useRevealed } from "../fields/use-revealed.ts";
import { ValueInput } from "../fields/ValueInput.tsx";
import { Panel, Section } from "../panel/Panel.tsx";
import { DeleteButton, Uses } from "../panel/Uses.tsx";
import { useProjectContext } from "../state/document.ts";
import { RenameField } from "./RenameField.tsx";
import { VARIABLE_LOOKS } from "./variable-look.ts";

const FACTS: Readonly<Record<CallFact, { label: string; type: VariableType; zoned?: boolean }>> = {
  caller_number: { label: "The caller's number", type: "text" },
  agent_number: { label: "The agent's number", type: "text" },
  direction: { label: "The direction: inbound or outbound", type: "text" },
  channel: { label: "The channel: phone or chat", type: "text" },
  call_id: { label: "The call's id", type: "text" },
  date_time: { label: "The date and time", type: "text", zoned: true },
  hour: { label: "The hour of the day", type: "number", zoned: true },
  next_two_weeks: { label: "The dates of the next two weeks", type: "text", zoned: true },
  step_name: { label: "This step's name", type: "text" },
  previous_step_name: { label: "The previous step's name", type: "text" },
  duration_ms: { label: "The call's length in milliseconds", type: "number" },
};
const FACT = field.select(
  "Fill it from the call",
  [{ value: "", label: "No" }, ...CALL_FACTS.map((value) => ({ value, label: FACTS[value].label }))],
  {
    help: "Used whenever it has no value of its own.",
  },
);
const ZONE = field.text("Time zone", { format: "timezone", placeholder: "The agent's" });
const INPUT = field.toggle("Call input", { help: "Whoever starts the call can supply its value." });
const DESCRIPTION = field.text("Description", {
  multiline: true,
  placeholder: "What it holds, for whoever reads the flow",
});

/** The starting value follows the new type where it can. */
function retyped(variable: Variable, type: VariableType): Variable {
  const { initial = null } = variable;
  if (type === "any" || initial === null) return { ...variable, type };
  const converted = cast(initial, type);
  return withValueAt({ ...variable, type }, ["initial"], converted.ok ? converted.value : undefined);
}

function Fields({ variable }: { variable: Variable }): ReactElement {
  const owner = useOwner();
  const { name, type, initial, fact } = variable;
  const types = {
    ...field.select("Type", [{ value: type, label: "" }]),
    options: [...VALUE_TYPES, ...(type === "any" ? [type] : [])].map((value) => ({
      value,
      label: TYPE_LABELS[value],
    })),
  };
  const change = (label: string, update: (before: Variable) => Variable): void =>
    owner.update(label, [], (before) => update(before as Variable));
  function fillFrom(chosen: CallFact | ""): void {
    change("Change what fills it", (before) =>
      withValueAt(chosen ? retyped(before, FACTS[chosen].type) : before, ["fact"], chosen || undefined),
    );
  }
  return (
    <>
      <RenameField name={name} />
      <SelectField
        field={types}
        value={type}
        path={["type"]}
        onChange={(chosen) => change("Change type", (before) => retyped(before, chosen as VariableType))}
      />
      <Field
        field={{ label: "Starting value", help: "What it holds when a call begins." }}
        path={["initial"]}
      >
        {(control) => (
          <ValueInput
            {...control}
            type={type}
            placeholder="No value"
            value={initial}
            onChange={(value, options) =>
              owner.update("Change starting value", ["initial"], () => value, options)
            }
          />
        )}
      </Field>
      <FieldView field={INPUT} value={variable.input} path={["input"]} />
      <FieldView field={DESCRIPTION} value={variable.description} path={["description"]} />
      <CollapsibleFields
        title="More settings"
        paths={[["fact"], ["timezone"]]}
        startsOpen={fact !== undefined}
      >
        <SelectField
          field={FACT}
          value={fact ?? ""}
          path={["fact"]}
          onChange={(chosen) => fillFrom(chosen as CallFact | "")}
        />
        {fact && FACTS[fact].zoned && (
          <FieldView field={ZONE} value={variable.timezone} path={["timezone"]} />
        )}
      </CollapsibleFields>
    </>
  );
}

export function VariablePanel({ known: { name, type, declared } }: { known: KnownVariable }): ReactElement {
  const ctx = useProjectContext();
  const problems = useSubjectProblems("variable", name);
  const revealed = useRevealed("variable", name, "variable");
  const uses = variableUses(ctx).get(name) ?? [];
  const variable = declared ?? { name, type };
  const builtIn = BUILT_IN_VARIABLES.includes(variable);
  // An undeclared variable is declared on its first edit.
  const owner = projectOwner("variable", problems, (project, path, update) =>
    updateVariable(declareVariable(project, variable), name, (before) => updateValueAt(before, path, update)),
  );
  return (
    <OwnerContext value={{ ...owner, revealed, named: `Variable ${name}` }}>
      <Panel
        look={VARIABLE_LOOKS[type]}
        title={name}
        caption="Variable"
        description={`${builtIn ? `${variable.description}. Every call has it. ` : ""}Write {{${name}}} in any line or prompt to use its value.`}
        problems={problems}
        actions={
          declared &&
          !builtIn && (
            <DeleteButton
              name={name}
              uses={uses}
              effect="They will keep its name, and show a problem if nothing sets it."
              remove={() => deleteVariable(ctx.project, name)}
            />
          )
        }
        footer={<Uses uses={uses} none="Nothing uses it yet." />}
      >
        {!builtIn && (
          <Section>
            <Fields variable={variable} />
          </Section>
        )}
      </Panel>
    </OwnerContext>
  );
}
