import { type ReactElement, useId, useMemo } from "react";
import type { JsonObject, Path } from "../../utils/json.ts";
import { updateConfig } from "../../engine/edits/config.ts";
import { type Mount, readConfig } from "../../engine/kinds/config.ts";
import type { Form } from "../../engine/kinds/field.ts";
import { edit } from "../state/document.ts";
import { FormFields, MountContext } from "./FormFields.tsx";
import { type Owner, OwnerContext, pathKey, useOwner } from "./owner.ts";

interface Props {
  form: Form;
  /** As stored: a missing value shows as its field's initial one. */
  values: object;
  mount?: Mount;
  /** Where `values` lie in the step or other owner around the form. */
  path?: Path;
  /** Makes the form stand alone, for values that are not in the project. */
  onChange?(values: JsonObject): void;
}

/** The controls for any form that a kind declares. */
export function FormView({ form, values, mount = "step", path = [], onChange }: Props): ReactElement {
  const id = useId();
  const around = useOwner();
  const key = pathKey(around, path);
  const alone = onChange && values;
  // A new owner would redraw every field at each key.
  const owner = useMemo(
    (): Owner => ({
      ...(onChange ? { id, problems: [] } : around),
      update(label, at, update, options = {}) {
        const change = (stored: unknown): unknown =>
          updateConfig(form, stored, at.slice(path.length), update);
        if (!onChange) return around.update(label, path, change, { field: at, ...options });
        onChange(change(alone) as JsonObject);
        if (options.also) edit(label, options.also);
      },
    }),
    // oxlint-disable-next-line exhaustive-deps -- the key stands for the path
    [id, around, form, key, onChange, alone],
  );
  return (
    <OwnerContext value={owner}>
      <MountContext value={mount}>
        <FormFields form={form} values={readConfig(form, values) as JsonObject} path={path} />
      </MountContext>
    </OwnerContext>
  );
}
