import { own, type Json, type JsonObject, type Path } from "../../utils/json.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import { valueSchema, type ConfigOf, type Field, type Form } from "./field.ts";

/** Whether a stored value has the shape that its field holds. */
export function fitsField(field: Field, value: unknown): boolean {
  return value !== undefined && valueSchema(field).safeParse(value).success;
}

const configs = new WeakCache<Form, WeakCache<object, object>>();

function withDefaults(form: Form, stored: object): object {
  const config: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(form)) {
    const given = own(stored as JsonObject, key);
    const value = fitsField(field, given) ? given : field.initial;
    if (field.type === "list") config[key] = (value as object[]).map((row) => readConfig(field.form, row));
    else if (field.type === "group") config[key] = readConfig(field.form, value as object);
    else config[key] = value;
  }
  return config;
}

/** The stored config, with the form's initial value for each field that is missing or has the wrong shape. */
export function readConfig<F extends Form>(form: F, stored: object): ConfigOf<F> {
  const byStored = configs.get(form, () => new WeakCache());
  return byStored.get(stored, () => withDefaults(form, stored)) as ConfigOf<F>;
}

export type Mount = "step" | "tool" | "library";

/** Whether a field is in effect, given its siblings' values and how the kind is mounted. */
export function fieldApplies(field: Field, siblings: object, mount: Mount): boolean {
  if (field.only && field.only !== mount) return false;
  return !field.showIf || field.showIf.is.includes((siblings as JsonObject)[field.showIf.key] ?? null);
}

export interface FieldValue {
  field: Field;
  /** With defaults filled in. */
  value: Json;
  path: Path;
  siblings: JsonObject;
  /** False while the field or an ancestor is disabled by `showIf` or `only`. */
  applies: boolean;
  /** A value was stored, but it has the wrong shape. */
  misshapen: boolean;
}

/** Every field of a form with its value, rows and groups included. */
export function fieldValues(
  form: Form,
  stored: object,
  mount: Mount,
  base: Path = [],
  active = true,
): FieldValue[] {
  const siblings = readConfig(form, stored) as JsonObject;
  const values: FieldValue[] = [];
  for (const key in form) {
    const field = form[key] as Field;
    const path = [...base, key];
    const given = own(stored as JsonObject, key);
    const fits = fitsField(field, given);
    const applies = active && fieldApplies(field, siblings, mount);
    const misshapen = !fits && given !== undefined;
    values.push({ field, value: siblings[key] ?? null, path, siblings, applies, misshapen });
    const inner: unknown = fits ? given : field.initial;
    if (field.type === "group")
      values.push(...fieldValues(field.form, inner as object, mount, path, applies));
    if (field.type !== "list") continue;
    for (const [index, row] of (inner as object[]).entries())
      for (const value of fieldValues(field.form, row, mount, path.concat(index), applies))
        values.push(value);
  }
  return values;
}
