import { objectOf } from "../../utils/loose-json.ts";
import {
  canonicalJson,
  defined,
  isJsonObject,
  type Json,
  type JsonObject,
  mapValues,
  own,
  type Path,
  valueAt,
} from "../../utils/json.ts";

// Restores the fields of an imported file that we do not model, by patching what an exporter writes.
// An importer stores either a measured patch (`measurePatch`), which reproduces the file exactly, or the
// unmodelled fields themselves (passthrough), which are a patch that only adds. The stored shapes are file format.

/** Replaces, adds or removes one value, unless it has been edited since the import. */
type Swap = {
  /** The fingerprint of what was written at import time. Absent if nothing was. */
  was?: string;
  is?: Json;
  /** Instead of `is`: the path of a written text that the original repeats here, so that both follow an edit. */
  sameAs?: Path;
};
/** Patches an object, unless its `type` has been edited. `is` stands in where nothing is written. */
type Inside = { inside: RoundTripPatch; type?: string; is?: Json };
/** A list: the keys of the rows written at import time, and the original's rows in order. */
type Rows = { written: string[]; rows: ({ key: string; change?: Change } | { is: Json })[] };
type Change = Swap | Inside | Rows;
export type RoundTripPatch = { readonly [key: string]: Change };

/** How a vendor's JSON is matched up. Stored patches depend on `rowKeys`. */
export interface PatchRules {
  /** The fields that identify a row of a list, in order of preference. */
  rowKeys: readonly string[];
  /** Fields that repeat a link's target, and so must follow it however short the id is. */
  linkKeys: readonly string[];
  /** Whether an object's fields only make sense together, so that an edit to one drops the patch for all. */
  isAtomic(value: JsonObject): boolean;
}

/** Shorter texts that are equal may be so by chance. */
const SHORTEST_COPY = 12;

function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

function fingerprint(value: Json | undefined): string | undefined {
  if (value === undefined) return undefined;
  const text = canonicalJson(value);
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 8191 + text.charCodeAt(at)) % 1_000_000_000_039;
  return hash.toString(36);
}

function keysOf(rows: readonly Json[], rowKeys: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return rows.map((row) => {
    const named = isJsonObject(row) ? rowKeys.map((key) => row[key]) : [row];
    const name = named.find((value) => typeof value === "string") ?? "";
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${counts.get(name)} ${name}`;
  });
}

/** Only through objects, and only near the top: a list index would not survive an edit. */
function pathOfText(object: JsonObject, text: string, depth = 2): Path | undefined {
  for (const [key, value] of Object.entries(object)) {
    const rest = value === text ? [] : isJsonObject(value) && depth > 1 && pathOfText(value, text, depth - 1);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** The patch that turns `written` into `original`, or undefined if they are equal. */
export function measurePatch(
  written: JsonObject,
  original: JsonObject,
  { rowKeys, linkKeys, isAtomic }: PatchRules,
): RoundTripPatch | undefined {
  const inObject = (ours: JsonObject, theirs: JsonObject): RoundTripPatch | undefined => {
    const keys = new Set([...Object.keys(theirs), ...Object.keys(ours)]);
    const changes = [...keys].flatMap((key) => {
      const change = between(own(ours, key), own(theirs, key), linkKeys.includes(key) ? 1 : SHORTEST_COPY);
      return change ? [[key, change] as const] : [];
    });
    return changes.length > 0 ? Object.fromEntries(changes) : undefined;
  };

  const inList = (ours: readonly Json[], theirs: readonly Json[]): Rows | undefined => {
    const keys = keysOf(ours, rowKeys);
    const byKey = new Map(keys.map((key, index) => [key, ours[index]]));
    const rows = keysOf(theirs, rowKeys).map((key, index): Rows["rows"][number] => {
      if (!byKey.has(key)) return { is: theirs[index] ?? null };
      const change = between(byKey.get(key), theirs[index]);
      return change ? { key, change } : { key };
    });
    const same = rows.every((row, index) => "key" in row && row.key === keys[index] && !row.change);
    return same && rows.length === keys.length ? undefined : { written: keys, rows };
  };

  const between = (
    ours: Json | undefined,
    theirs: Json | undefined,
    shortest = SHORTEST_COPY,
  ): Change | undefined => {
    if (ours === theirs) return undefined;
    if (isList(ours) && isList(theirs)) return inList(ours, theirs);
    if (isJsonObject(ours) && isJsonObject(theirs)) {
      const inside = inObject(ours, theirs);
      if (!inside) return undefined;
      if (!isAtomic(ours)) return typeof ours.type === "string" ? { inside, type: ours.type } : { inside };
    }
    const sameAs = typeof theirs === "string" && theirs.length >= shortest && pathOfText(written, theirs);
    return {
      ...(ours !== undefined && { was: fingerprint(ours) }),
      ...(sameAs ? { sameAs } : theirs !== undefined && { is: theirs }),
    };
  };

  return inObject(written, original);
}

/** `isCopy` is for a duplicate of the imported part, which must not take the original's ids. */
export function applyPatch(
  written: JsonObject,
  patch: RoundTripPatch,
  rowKeys: readonly string[] = [],
  isCopy = false,
): JsonObject {
  const inObject = (ours: JsonObject, changes: RoundTripPatch): JsonObject => {
    const fields = new Map(Object.entries(ours));
    for (const [key, change] of Object.entries(changes))
      if (!isCopy || key !== "id") fields.set(key, changed(fields.get(key), change));
    const copied = isCopy && ours === written;
    for (const [key, value] of copied ? fields : []) {
      if (isJsonObject(value) && typeof value.id === "string" && own(ours, key) === undefined)
        fields.set(key, { ...value, id: `${canonicalJson(ours.id ?? "").slice(1, -1)}-${key}` });
    }
    return defined(Object.fromEntries(fields));
  };

  const inList = (ours: readonly Json[], { written: before, rows }: Rows): Json[] => {
    const keys = keysOf(ours, rowKeys);
    const byKey = new Map(keys.map((key, index) => [key, ours[index]]));
    if (keys.length === before.length && keys.every((key, index) => key === before[index]))
      return rows.map((row) => ("key" in row ? (changed(byKey.get(row.key), row.change) ?? null) : row.is));
    const changes = new Map(rows.flatMap((row) => ("key" in row ? [[row.key, row.change] as const] : [])));
    const known = new Set(before);
    const edited = keys.map((key, index) => {
      // A new key at the index of one that has gone is that row, renamed.
      const earlier = before[index] ?? key;
      const renamed = keys.length === before.length && !known.has(key) && !byKey.has(earlier);
      return changed(ours[index], changes.get(renamed ? earlier : key)) ?? null;
    });
    return [...edited, ...rows.flatMap((row) => ("is" in row ? [row.is] : []))];
  };

  const changed = (ours: Json | undefined, change: Change | undefined): Json | undefined => {
    if (!isJsonObject(change)) return ours;
    if ("rows" in change) return isList(ours) ? inList(ours, change as Rows) : ours;
    if ("inside" in change) {
      const { inside, type, is } = change as Inside;
      if (ours === undefined) return is;
      return isJsonObject(ours) && (type === undefined || type === ours.type) ? inObject(ours, inside) : ours;
    }
    const { was, is, sameAs } = change as Swap;
    if (fingerprint(ours) === was) return sameAs ? (valueAt(written, sameAs) as Json | undefined) : is;
    return was === undefined && isList(ours) && isList(is) ? [...ours, ...is] : ours;
  };

  return inObject(written, patch);
}

function additions(passthrough: Json | undefined): RoundTripPatch {
  return mapValues(objectOf(passthrough), (is) => ({ is, inside: additions(is) }));
}

function withoutEmptied(patched: JsonObject, written: JsonObject): JsonObject {
  return defined(
    mapValues(patched, (value, key) => {
      const ours = own(written, key);
      if (!isJsonObject(ours)) return value;
      const inner = withoutEmptied(objectOf(value), ours);
      return Object.keys(inner).length === 0 && Object.keys(ours).length > 0 ? undefined : inner;
    }),
  );
}

/** A deep merge in which `written` wins. An object whose fields all end up undefined is dropped. */
export function withPassthrough(passthrough: Json | undefined, written: JsonObject): JsonObject {
  return withoutEmptied(applyPatch(written, additions(passthrough)), written);
}
