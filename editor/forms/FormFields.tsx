import { createContext, type ReactElement, useContext } from "react";
import type { JsonObject, Path } from "../../utils/json.ts";
import { fieldApplies, type Mount } from "../../engine/kinds/config.ts";
import type { Field as AnyField, Form } from "../../engine/kinds/field.ts";
import { CollapsibleFields } from "../fields/CollapsibleFields.tsx";
import { FieldView } from "./FieldView.tsx";

export const MountContext = createContext<Mount>("step");

interface Props {
  form: Form;
  /** With defaults filled in. */
  values: JsonObject;
  path: Path;
}

/** One level of a form: the main fields, then the advanced ones in a collapsible section. */
export function FormFields({ form, values, path }: Props): ReactElement {
  const mount = useContext(MountContext);
  const shown = Object.entries(form).filter(
    ([, field]) => !field.hidden && fieldApplies(field, values, mount),
  );
  const advanced = shown.filter(([, field]) => field.advanced);
  const changed = advanced.filter(
    ([key, field]) => JSON.stringify(values[key]) !== JSON.stringify(field.initial),
  );
  const draw = (fields: [string, AnyField][]): ReactElement[] =>
    fields.map(([key, field]) => (
      <FieldView
        key={key}
        field={field}
        value={values[key]}
        path={[...path, key]}
        beside={{ form, values }}
      />
    ));
  return (
    <div className="form-fields">
      {draw(shown.filter(([, field]) => !field.advanced))}
      {advanced.length > 0 && (
        <CollapsibleFields
          title="More settings"
          hint={changed.length > 0 ? `${changed.length} changed` : undefined}
          paths={advanced.map(([key]) => [...path, key])}
        >
          <div className="form-fields">{draw(advanced)}</div>
        </CollapsibleFields>
      )}
    </div>
  );
}
