import type { ReactElement } from "react";
import type { JsonObject } from "../../utils/json.ts";
import type { FieldOf } from "../../engine/kinds/field.ts";
import { useProjectContext } from "../state/document.ts";
import { Segmented } from "../ui/Segmented.tsx";
import { Select } from "../ui/Select.tsx";
import { Switch } from "../ui/Switch.tsx";
import type { FieldProps } from "./control.ts";
import { Field } from "./Field.tsx";

/** Whether the options fit in a segmented control in the narrowest panel. */
function fitsOneLine({ options }: FieldOf<"select">): boolean {
  return options.reduce((width, { label }) => width + label.length * 7 + 22, 0) <= 245;
}

export function SelectField({ field, value, path, onChange }: FieldProps<"select">): ReactElement {
  const help = [field.help, field.options.find((option) => option.value === value)?.help]
    .filter(Boolean)
    .join(" ");
  return (
    <Field field={{ ...field, help }} path={path} layout={fitsOneLine(field) ? "choices" : "single"}>
      {(control) =>
        fitsOneLine(field) ? (
          <Segmented label={field.label} value={value} options={field.options} onChange={onChange} />
        ) : (
          <Select {...control} value={value} options={field.options} onChange={onChange} />
        )
      }
    </Field>
  );
}

/** A text field whose choices come from the project. Hidden when there are none. */
export function ListedField({
  field,
  beside,
  ...props
}: FieldProps<"text"> & { beside: JsonObject }): ReactElement | null {
  const ctx = useProjectContext();
  const choices = field.choices?.(beside, ctx) ?? [];
  if (choices.length === 0 && props.value === "") return null;
  const options = [...new Set(["", ...choices, props.value])].map((value) => ({
    value,
    label: value || (field.placeholder ?? ""),
  }));
  return <SelectField field={{ ...field, type: "select", options }} {...props} />;
}

export function MultiSelectField({ field, value, path, onChange }: FieldProps<"multiSelect">): ReactElement {
  const order = field.options.map((option) => option.value);
  const toggled = (choice: string): string[] =>
    value.includes(choice)
      ? value.filter((each) => each !== choice)
      : [...value, choice].toSorted((a, b) => order.indexOf(a) - order.indexOf(b));
  return (
    <Field field={field} path={path} layout="group">
      <div className="check-chips">
        {field.options.map((option) => (
          <label key={option.value} title={option.help}>
            <input
              type="checkbox"
              checked={value.includes(option.value)}
              onChange={() => onChange(toggled(option.value))}
            />
            {option.label}
          </label>
        ))}
      </div>
    </Field>
  );
}

export function ToggleField({ field, value, path, onChange }: FieldProps<"toggle">): ReactElement {
  return (
    <Field field={field} path={path} layout="beside">
      {(control) => <Switch {...control} hideLabel label={field.label} checked={value} onChange={onChange} />}
    </Field>
  );
}
