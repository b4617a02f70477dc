import { isJsonObject, own, type JsonObject } from "../../utils/json.ts";

/** A run of unchanged items, or one item patched from the item at `from`. */
type ListPart = { from: number; count: number } | { from: number; patch: Patch };

/** Transforms one JSON value into another. A property whose patch is null is removed. */
export type Patch = { set: unknown } | { keys: [string, Patch | null][] } | { items: ListPart[] };

/** Skips structurally shared subtrees, so a small edit gives a small patch. */
export function diff(before: unknown, after: unknown): Patch {
  if (Array.isArray(before) && Array.isArray(after)) return { items: diffLists(before, after) };
  if (!isJsonObject(before) || !isJsonObject(after)) return { set: after };
  const afterKeys = definedKeys(after);
  const keys: [string, Patch | null][] = [];
  let kept = 0;
  for (const key of definedKeys(before)) {
    if (own(after, key) === undefined) keys.push([key, null]);
    // A per-property patch cannot express a change of order.
    else if (afterKeys[kept++] !== key) return { set: after };
    else if (before[key] !== after[key]) keys.push([key, diff(before[key], after[key])]);
  }
  for (const key of afterKeys.slice(kept)) keys.push([key, { set: after[key] }]);
  return { keys };
}

/** The property names that JSON would serialise. */
function definedKeys(value: JsonObject): string[] {
  return Object.keys(value).filter((key) => value[key] !== undefined);
}

function diffLists(before: readonly unknown[], after: readonly unknown[]): ListPart[] {
  const parts: ListPart[] = [];
  let places: Map<unknown, number> | undefined;
  let next = 0;
  for (const item of after) {
    const placeOf = (): number | undefined =>
      (places ??= new Map(before.map((each, index) => [identityOf(each), index]))).get(identityOf(item));
    const from = identityOf(before[next]) === identityOf(item) ? next : (placeOf() ?? next);
    const last = parts.at(-1);
    if (before[from] !== item) parts.push({ from, patch: diff(before[from], item) });
    else if (last && "count" in last && from === next) last.count++;
    else parts.push({ from, count: 1 });
    next = from + 1;
  }
  return parts;
}

function identityOf(item: unknown): unknown {
  return (isJsonObject(item) ? item.id : undefined) ?? item;
}

/** Throws if the patch is damaged or was made from another value. */
export function applyPatch(before: unknown, patch: Patch): unknown {
  if ("items" in patch && Array.isArray(before)) {
    return patch.items.flatMap((part): unknown[] =>
      "count" in part
        ? before.slice(part.from, part.from + part.count)
        : [applyPatch(before[part.from], part.patch)],
    );
  }
  if ("keys" in patch && isJsonObject(before)) {
    const entries = new Map<string, unknown>(Object.entries(before));
    for (const [key, change] of patch.keys) {
      if (change) entries.set(key, applyPatch(own(before, key), change));
      else entries.delete(key);
    }
    return Object.fromEntries(entries);
  }
  if ("items" in patch || "keys" in patch) throw new Error("The patch does not fit.");
  return patch.set;
}
