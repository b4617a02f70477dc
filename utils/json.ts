export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

/** Keys and list positions that lead to one value inside another. */
export type Path = readonly (string | number)[];

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_, inner: unknown) =>
    isJsonObject(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

/** Structural equality of arrays and plain objects. Anything else, such as a Map, compares by identity. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isEqual(item, b[index]));
  if (!isPlainObject(a) || !isPlainObject(b)) return false;
  for (const key in a) if (!Object.hasOwn(b, key) || !isEqual(a[key], b[key])) return false;
  return Object.keys(a).length === Object.keys(b).length;
}

function isPlainObject(value: unknown): value is JsonObject {
  return isJsonObject(value) && Object.getPrototypeOf(value) === Object.prototype;
}

/** Reads an own property. Use it for keys that a user chose, such as `constructor`. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== "object" || value === null) return undefined;
    value = own(value as Record<string, unknown>, String(key));
  }
  return value;
}

/** A copy of `root` with one value replaced, or removed by `undefined`. Everything off the path is shared. */
export function withValueAt<T>(root: T, path: Path, value: unknown): T {
  const [key, ...rest] = path;
  if (key === undefined) return value as T;
  const before = valueAt(root, [key]);
  const after = withValueAt(before, rest, value);
  if (after === before) return root;
  if (typeof key === "number") {
    const list: unknown[] = Array.isArray(root) ? root : [];
    return (after === undefined ? list.toSpliced(key, 1) : list.toSpliced(key, 1, after)) as T;
  }
  const copy: Record<string, unknown> = { ...(isJsonObject(root) ? root : {}), [key]: after };
  if (after === undefined) delete copy[key];
  return copy as T;
}

export function updateValueAt<T>(root: T, path: Path, update: (before: unknown) => unknown): T {
  return withValueAt(root, path, update(valueAt(root, path)));
}

/** Deep equality, whatever the order of keys. */
export function isSame(one: Json = null, other: Json = null): boolean {
  return canonicalJson(one) === canonicalJson(other);
}

/** The object without its undefined fields. */
export function defined(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

export function unlessEmpty<T>(list: readonly T[]): readonly T[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** `Object.fromEntries`, but undefined when there are none. */
export function recordOf(entries: readonly (readonly [string, Json | undefined])[]): JsonObject | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function mapValues<T extends Json | undefined>(
  object: JsonObject,
  change: (value: Json | undefined, key: string) => T,
): Record<string, T> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** A copy with every string changed. `key` is the nearest key above the string. */
export function mapTexts(value: Json, change: (text: string, key: string) => string, key = ""): Json {
  if (typeof value === "string") return change(value, key);
  if (Array.isArray(value)) return value.map((item: Json) => mapTexts(item, change, key));
  if (!isJsonObject(value)) return value;
  return mapValues(value, (inner, name) => inner && mapTexts(inner, change, name));
}
