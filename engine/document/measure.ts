import { valueAt } from "../../utils/json.ts";
import { replacedIn } from "./replaced.ts";

/** What a value takes in a saved file, which is indented by two spaces. */
export interface Measure {
  bytes: number;
  lines: number;
  values: number;
  nesting: number;
}

/** Parts this near the top are remembered, so measuring after an edit costs only what it changed. */
const REMEMBERED_DEPTH = 4;
const measures = new WeakMap<object, Measure>();

/** Text that JSON writes as it is, a byte for each character. */
const PLAIN = /^[ !#-[\]-~]*$/;

function bytesOf(value: unknown): number {
  if (typeof value === "string" && PLAIN.test(value)) return value.length + 2;
  const json = JSON.stringify(value ?? null);
  return /[^ -~]/.test(json) ? new TextEncoder().encode(json).length : json.length;
}

function measurePart(part: unknown, before: unknown, depth: number): Measure {
  return typeof part === "object" && part !== null
    ? measure(part, before, depth + 1)
    : { bytes: bytesOf(part), lines: 1, values: 1, nesting: 0 };
}

/** `times` is -1 to take a part away. */
function add(sum: Measure, part: Measure, nameBytes: number, times = 1): void {
  // Its name, its indent, and a comma and a line break.
  sum.bytes += times * (nameBytes + part.bytes + 2 * part.lines + 2);
  sum.lines += times * part.lines;
  sum.values += times * part.values;
  sum.nesting = Math.max(sum.nesting, part.nesting + 1);
}

/** From the measure of the list that it replaces, so that one changed step costs the same in a flow of any size. */
function measureChanges(
  list: readonly unknown[],
  before: readonly unknown[],
  depth: number,
): Measure | undefined {
  const known = measures.get(before);
  const pairs = known && replacedIn(list, before);
  if (!known || !pairs) return undefined;
  const sum = { ...known };
  for (const [item, old] of pairs) {
    const [was, is] = [measurePart(old, undefined, depth), measurePart(item, old, depth)];
    if (is.nesting < was.nesting) return undefined;
    add(sum, was, 0, -1);
    add(sum, is, 0);
  }
  return sum;
}

function measureWhole(value: object, before: unknown, depth: number): Measure {
  const sum = { bytes: 2, lines: 1, values: 1, nesting: 1 };
  if (Array.isArray(value)) for (const item of value) add(sum, measurePart(item, undefined, depth), 0);
  else
    for (const [key, inner] of Object.entries(value))
      if (inner !== undefined)
        add(sum, measurePart(inner, before && valueAt(before, [key]), depth), bytesOf(key) + 2);
  if (sum.lines > 1) sum.lines++;
  return sum;
}

/** `before` is what the value was before an edit. It changes only how long measuring takes. */
export function measure(value: object, before?: unknown, depth = 0): Measure {
  const known = measures.get(value);
  if (known) return known;
  const changed =
    Array.isArray(value) && Array.isArray(before) ? measureChanges(value, before, depth) : undefined;
  const sum = changed ?? measureWhole(value, before, depth);
  if (depth <= REMEMBERED_DEPTH) measures.set(value, sum);
  return sum;
}
