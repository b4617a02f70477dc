import {
  canonicalJson,
  isJsonObject,
  own,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from "../../utils/json.ts";

// The way back to an imported file. A residue is what an original has beyond what exporting its imported
// part writes. Laid over a later export, it restores each field that has not been edited since.

/** One value replaced, added or removed. */
type Swap = {
  /** The fingerprint of what was written, or absent if nothing was. */
  was?: string;
  is?: Json;
  /** In place of `is`, for a text that the original holds twice. */
  sameAs?: Path;
};
/** An object's fields belong to its `type`, so they are dropped when that is edited. */
type Inside = { inside: RoundTripPatch; type?: string };
/** The original's rows in order, each one that was written (by its key) or one that was not. */
type Rows = { written: string[]; rows: ({ key: string; change?: Change } | { is: Json })[] };
type Change = Swap | Inside | Rows;
export type RoundTripPatch = { readonly [key: string]: Change };

/** Whether an object's fields only make sense together, so that an edit to one drops the residue of all. */
export type IsWhole = (value: JsonObject) => boolean;

const ROW_KEYS = ["id", "tool_id", "name", "destination_state_name"];
const SHORTEST_COPY = 12;
/** Some files name an edge's step under this key, so it follows the link however short the id is. */
const LINK_COPY = "destination";

function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function isSame(one: Json = null, other: Json = null): boolean {
  return canonicalJson(one) === canonicalJson(other);
}

function fingerprint(value: Json | undefined): string | undefined {
  if (value === undefined) return undefined;
  const text = canonicalJson(value);
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 8191 + text.charCodeAt(at)) % 1_000_000_000_039;
  return hash.toString(36);
}

function keysOf(rows: readonly Json[]): string[] {
  const counts = new Map<string, number>();
  return rows.map((row) => {
    const named = isJsonObject(row) ? ROW_KEYS.map((key) => row[key]) : [row];
    const name = named.find((value) => typeof value === "string") ?? "";
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${counts.get(name)} ${name}`;
  });
}

/** Only through objects, and only near the top: a place in a list would not survive an edit. */
function pathOfText(object: JsonObject, text: string, depth = 2): Path | undefined {
  for (const [key, value] of Object.entries(object)) {
    const rest = value === text ? [] : isJsonObject(value) && depth > 1 && pathOfText(value, text, depth - 1);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

export function residueOf(
  written: JsonObject,
  original: JsonObject,
  isWhole: IsWhole,
): RoundTripPatch | undefined {
  const inObject = (ours: JsonObject, theirs: JsonObject): RoundTripPatch | undefined => {
    const keys = new Set([...Object.keys(theirs), ...Object.keys(ours)]);
    const changes = [...keys].flatMap((key) => {
      const change = between(own(ours, key), own(theirs, key), key === LINK_COPY ? 1 : SHORTEST_COPY);
      return change ? [[key, change] as const] : [];
    });
    return changes.length > 0 ? Object.fromEntries(changes) : undefined;
  };

  const inList = (ours: readonly Json[], theirs: readonly Json[]): Rows | undefined => {
    const keys = keysOf(ours);
    const byKey = new Map(keys.map((key, index) => [key, ours[index]]));
    const rows = keysOf(theirs).map((key, index): Rows["rows"][number] => {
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
      if (!isWhole(ours)) return typeof ours.type === "string" ? { inside, type: ours.type } : { inside };
    }
    const sameAs = typeof theirs === "string" && theirs.length >= shortest && pathOfText(written, theirs);
    return {
      ...(ours !== undefined && { was: fingerprint(ours) }),
      ...(sameAs ? { sameAs } : theirs !== undefined && { is: theirs }),
    };
  };

  return inObject(written, original);
}

/** `keepIds` leaves every `id` as written, for a part that is a copy of the imported one. */
export function withResidue(written: JsonObject, residue: RoundTripPatch, keepIds = false): JsonObject {
  const inObject = (ours: JsonObject, changes: RoundTripPatch): JsonObject => {
    const fields = new Map(Object.entries(ours));
    for (const [key, change] of Object.entries(changes))
      if (!keepIds || key !== "id") fields.set(key, changed(fields.get(key), change));
    const copied = keepIds && ours === written;
    for (const [key, value] of copied ? fields : []) {
      if (isJsonObject(value) && typeof value.id === "string" && own(ours, key) === undefined)
        fields.set(key, { ...value, id: `${canonicalJson(ours.id ?? "").slice(1, -1)}-${key}` });
    }
    return Object.fromEntries([...fields].filter(([, value]) => value !== undefined));
  };

  const inList = (ours: readonly Json[], { written: before, rows }: Rows): Json[] => {
    const keys = keysOf(ours);
    const byKey = new Map(keys.map((key, index) => [key, ours[index]]));
    if (keys.length === before.length && keys.every((key, index) => key === before[index]))
      return rows.map((row) => ("key" in row ? (changed(byKey.get(row.key), row.change) ?? null) : row.is));
    const changes = new Map(rows.flatMap((row) => ("key" in row ? [[row.key, row.change] as const] : [])));
    const known = new Set(before);
    const edited = keys.map((key, index) => {
      // A new key in the place of one that has gone is that row, renamed.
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
      const { inside, type } = change as Inside;
      return isJsonObject(ours) && (type === undefined || type === ours.type) ? inObject(ours, inside) : ours;
    }
    const { was, is, sameAs } = change as Swap;
    if (fingerprint(ours) === was) return sameAs ? (valueAt(written, sameAs) as Json | undefined) : is;
    return was === undefined && isList(ours) && isList(is) ? [...ours, ...is] : ours;
  };

  return inObject(written, residue);
}
