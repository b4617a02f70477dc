import type { ReactElement } from "react";
import type { JsonObject, Path } from "../../utils/json.ts";
import { updateConfig } from "../../engine/edits/config.ts";
import { type Mount, readConfig } from "../../engine/kinds/config.ts";
import type { Form } from "../../engine/kinds/field.ts";
import { FormFields, MountContext } from "./FormFields.tsx";
import { type Owner, OwnerContext, useOwner } from "../fields/owner.ts";

interface Props {
  form: Form;
  /** As stored: a missing value shows as its field's initial one. */
  values: object;
  mount?: Mount;
  /** The path of `values` within the enclosing owner. */
  path: Path;
}

/** The controls for any form that a kind declares. */
export function FormView({ form, values, mount = "step", path }: Props): ReactElement {
  const around = useOwner();
  const owner: Owner = {
    ...around,
    update(label, at, update, options = {}) {
      const change = (stored: unknown): unknown => updateConfig(form, stored, at.slice(path.length), update);
      around.update(label, path, change, { field: at, ...options });
    },
  };
  return (
    <OwnerContext value={owner}>
      <MountContext value={mount}>
        <FormFields form={form} values={readConfig(form, values) as JsonObject} path={path} />
      </MountContext>
    </OwnerContext>
  );
}
