import { type Path, valueAt, withValueAt, updateValueAt } from "../../utils/json.ts";
import { fitsField } from "../kinds/config.ts";
import type { Form } from "../kinds/field.ts";

/**
 * Updates one value of a config. An unset list or group is first filled with its initial value, so that the rest of
 * it is kept.
 */
export function updateConfig(
  form: Form,
  stored: unknown,
  path: Path,
  update: (before: unknown) => unknown,
): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return update(stored);
  const field = form[key];
  const given = valueAt(stored, [key]);
  const before = !field || fitsField(field, given) ? given : field.initial;
  const [index, ...inRow] = rest;
  let after: unknown;
  if (field?.type === "group") after = updateConfig(field.form, before, rest, update);
  else if (field?.type === "list" && index !== undefined)
    after = updateValueAt(before, [index], (row) => updateConfig(field.form, row, inRow, update));
  else after = updateValueAt(before, rest, update);
  return after === before ? stored : withValueAt(stored, [key], after);
}
