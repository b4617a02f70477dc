import { Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { JsonObject } from "../../utils/json.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { Button } from "../ui/Button.tsx";
import type { FieldProps } from "../fields/control.ts";
import { Field, Limit } from "../fields/Field.tsx";
import { focusField } from "../fields/focus.ts";
import { FormFields } from "./FormFields.tsx";
import { isInside, pathKey, useOwner } from "../fields/owner.ts";
import { ProblemList } from "../fields/ProblemList.tsx";
import { RowActions, type ChangeRows } from "../fields/RowActions.tsx";
import { capitalised } from "../fields/typed-text.ts";

/** Rows render in pages of this size, so that a long imported list opens at once. */
const PAGE = 25;

export function ListField({ field, value, path }: FieldProps<"list">): ReactElement {
  const owner = useOwner();
  const [asked, setAsked] = useState(PAGE);
  const revealed = isInside(owner.revealed?.path, path)
    ? Number(owner.revealed?.path?.[path.length] ?? 0)
    : 0;
  const shown = Math.max(asked, revealed + 1);
  // An empty required list shows one virtual row, which is stored on its first edit.
  const rows = value.length === 0 && field.required ? [readConfig(field.form, {})] : value;

  const change: ChangeRows<object> = (verb, update, focus) => {
    owner.update(`${verb} ${field.item}`, path, (rows) => update(rows as readonly object[]));
    setAsked(Math.max(shown, focus + 1));
    focusField(owner, [...path, focus]);
  };

  return (
    <Field field={field} path={path} layout="nested" aside={<Limit used={value.length} most={field.max} />}>
      {rows.slice(0, shown).map((row, index) => {
        const name = `${field.item} ${index + 1}`;
        const rowPath = [...path, index];
        return (
          <div className="form-card" key={index} role="group" aria-label={capitalised(name)}>
            <div className="form-card-head">
              <span className="form-card-title">{capitalised(name)}</span>
              {value.length > 0 && (
                <RowActions name={name} index={index} count={value.length} onChange={change} />
              )}
            </div>
            <div data-path={pathKey(owner, rowPath)}>
              <FormFields form={field.form} values={row as JsonObject} path={rowPath} />
            </div>
            <ProblemList
              problems={owner.problems.filter(
                (problem) => problem.path?.length === rowPath.length && isInside(problem.path, rowPath),
              )}
            />
          </div>
        );
      })}
      {value.length > shown && (
        <Button onClick={() => setAsked(shown + PAGE)}>Show more ({value.length - shown} left)</Button>
      )}
      <Button
        className="add-button"
        size="small"
        icon={<Plus />}
        disabled={value.length >= (field.max ?? Infinity)}
        onClick={() =>
          change("Add", (stored) => [...(stored.length < rows.length ? [{}] : stored), {}], rows.length)
        }
      >
        Add {field.item}
      </Button>
    </Field>
  );
}
