import type { ReactElement } from "react";
import type { JsonObject, Path } from "../../utils/json.ts";
import { unitAfter } from "../../utils/text.ts";
import type { Field as AnyField } from "../../engine/kinds/field.ts";
import { RequestField } from "../secrets/RequestField.tsx";
import { ExpressionField } from "../rules/ExpressionField.tsx";
import { ListedField, MultiSelectField, SelectField, ToggleField } from "../fields/ChoiceFields.tsx";
import { CodeField, JsonField } from "./CodeFields.tsx";
import type { FieldProps } from "../fields/control.ts";
import { Field, Range } from "../fields/Field.tsx";
import { FormFields } from "./FormFields.tsx";
import { ListField } from "./ListField.tsx";
import { NumberInput } from "../fields/NumberInput.tsx";
import { useChange } from "../fields/owner.ts";
import { ReferenceField, ReferencesField } from "./ReferenceFields.tsx";
import { type Beside, retypesVariable, VariableField } from "./VariableField.tsx";
import { LineField, TemplateField, TextField, TextsField } from "../fields/WordFields.tsx";

function NumberField({ field, value, path, onChange }: FieldProps<"number">): ReactElement {
  const { min, max, initial } = field;
  const unit = field.unit && unitAfter(value ?? initial, field.unit);
  return (
    <Field field={field} path={path} aside={<Range min={min} max={max} />}>
      {(control) => <NumberInput {...control} {...{ value, onChange, min, max, unit }} fallback={initial} />}
    </Field>
  );
}

interface Props {
  field: AnyField;
  /** Must fit the field's type. Undefined shows the field's initial value. */
  value: unknown;
  path: Path;
  beside?: Beside;
}

/** The control for one field, bound to the enclosing owner. */
export function FieldView({ field, value, path, beside = { form: {}, values: {} } }: Props): ReactElement {
  const onChange = useChange<unknown>(path, field.label);
  const props = { value: (value ?? field.initial) as never, path, onChange };
  switch (field.type) {
    case "text":
      return field.choices ? (
        <ListedField field={field} {...props} beside={beside.values} />
      ) : (
        <TextField field={field} {...props} />
      );
    case "template":
      return field.secrets ? (
        <RequestField field={field} {...props} beside={beside.values} />
      ) : (
        <TemplateField field={field} {...props} />
      );
    case "line":
      return <LineField field={field} {...props} />;
    case "texts":
      return <TextsField field={field} {...props} />;
    case "number":
      return <NumberField field={field} {...props} />;
    case "toggle":
      return <ToggleField field={field} {...props} />;
    case "select":
      return (
        <SelectField
          field={field}
          {...props}
          onChange={(chosen) => onChange(chosen, { also: retypesVariable(beside, path, chosen) })}
        />
      );
    case "multiSelect":
      return <MultiSelectField field={field} {...props} />;
    case "variable":
      return <VariableField field={field} {...props} beside={beside} />;
    case "expression":
      return (
        <ExpressionField
          field={field}
          {...props}
          target={field.assignsTo ? (beside.values[field.assignsTo] as string) : undefined}
        />
      );
    case "reference":
      return <ReferenceField field={field} {...props} />;
    case "references":
      return <ReferencesField field={field} {...props} />;
    case "code":
      return <CodeField field={field} {...props} />;
    case "json":
      return <JsonField field={field} {...props} />;
    case "list":
      return <ListField field={field} {...props} />;
    case "group":
      return (
        <Field field={field} path={path} layout="nested">
          <div className="form-group">
            <FormFields form={field.form} values={props.value as JsonObject} path={path} />
          </div>
        </Field>
      );
  }
}
