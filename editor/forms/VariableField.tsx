import type { ReactElement } from "react";
import type { ValueType } from "../../expression-lang/index.ts";
import { type JsonObject, type Path, withValueAt } from "../../utils/json.ts";
import { updateVariable } from "../../engine/edits/variables.ts";
import type { Form } from "../../engine/kinds/field.ts";
import { retarget } from "../rules/value-plan.ts";
import type { ChangeOptions, FieldProps } from "../fields/control.ts";
import { Field } from "../fields/Field.tsx";
import { VALUE_TYPES, type VariableType } from "../fields/known-variables.ts";
import { useOwner } from "../fields/owner.ts";
import { VariablePicker } from "../fields/VariablePicker.tsx";

/** A field's siblings, with their values. */
export interface Beside {
  form: Form;
  values: JsonObject;
}

/** A choice that is not a value type, such as "one of a list", is stored as text. */
function typeChosen(choice: unknown): ValueType {
  return VALUE_TYPES.find((type) => type === choice) ?? "text";
}

/** If the field at `path` sets a sibling variable's type, the edit that retypes the declaration. */
export function retypesVariable(
  { form, values }: Beside,
  path: Path,
  choice: unknown,
): ChangeOptions["also"] {
  const key = Object.keys(form).find(
    (each) => form[each]?.type === "variable" && form[each].typeKey === path.at(-1),
  );
  if (key === undefined) return undefined;
  return (project) =>
    updateVariable(project, values[key] as string, (variable) =>
      withValueAt(variable, ["type"], typeChosen(choice)),
    );
}

export function VariableField({
  field,
  value,
  path,
  beside,
}: FieldProps<"variable"> & { beside: Beside }): ReactElement {
  const owner = useOwner();
  const key = String(path.at(-1));
  const { typeKey } = field;
  const holds = typeKey ? typeChosen(beside.values[typeKey]) : field.holds;

  function choose(name: string, options: ChangeOptions, type?: VariableType): void {
    const changes: [string, string][] = name === value ? [] : [[key, name]];
    for (const [other, each] of Object.entries(beside.form)) {
      if (each.type === "expression" && each.assignsTo === key && name !== value)
        changes.push([other, retarget(beside.values[other] as string, value, name)]);
      if (
        other === typeKey &&
        each.type === "select" &&
        type &&
        type !== holds &&
        each.options.some((option) => option.value === type)
      )
        changes.push([other, type]);
    }
    const write = (row: unknown): unknown =>
      changes.reduce((before, [at, text]) => withValueAt(before, [at], text), row);
    owner.update("Choose variable", path.slice(0, -1), write, { ...options, field: path });
  }

  return (
    <Field field={field} path={path}>
      {(control) => <VariablePicker {...control} sets holds={holds} value={value} onChange={choose} />}
    </Field>
  );
}
