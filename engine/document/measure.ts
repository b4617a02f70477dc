import { WeakCache } from "../../utils/weak-cache.ts";

/** The size of a value in a saved file, which is indented by two spaces. */
export interface Measure {
  bytes: number;
  lines: number;
  values: number;
  nesting: number;
}

const measures = new WeakCache<object, Measure>();

function bytesOf(value: unknown): number {
  const json = JSON.stringify(value ?? null);
  return /[^ -~]/.test(json) ? new TextEncoder().encode(json).length : json.length;
}

function measureContainer(value: object): Measure {
  const sum = { bytes: 2, lines: 1, values: 1, nesting: 1 };
  const add = (member: unknown, keyBytes: number): void => {
    const { bytes, lines, values, nesting } = measure(member);
    // Its property name, the indent of each of its lines, a comma and a line break.
    sum.bytes += keyBytes + bytes + 2 * lines + 2;
    sum.lines += lines;
    sum.values += values;
    sum.nesting = Math.max(sum.nesting, nesting + 1);
  };
  if (Array.isArray(value)) for (const item of value) add(item, 0);
  else
    for (const [key, member] of Object.entries(value))
      if (member !== undefined) add(member, bytesOf(key) + 2);
  if (sum.lines > 1) sum.lines++;
  return sum;
}

/** Memoised per subtree, so after an edit only the changed path is measured again. */
export function measure(value: unknown): Measure {
  return typeof value === "object" && value !== null
    ? measures.get(value, measureContainer)
    : { bytes: bytesOf(value), lines: 1, values: 1, nesting: 0 };
}
