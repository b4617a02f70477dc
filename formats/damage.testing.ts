import type { Path } from "../utils/json.ts";

/** The path of every value inside another. */
export function pathsIn(value: unknown, path: Path = []): Path[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    return [here, ...pathsIn(inner, here)];
  });
}

/** Values to put where they do not belong. */
export const ODD: readonly unknown[] = [
  undefined,
  null,
  true,
  0,
  -1,
  1e300,
  -1e300,
  "",
  "greet",
  "start",
  "end",
  "subagent",
  "__proto__",
  "constructor",
  "{{",
  "{{ }}",
  "{{a b}}",
  [],
  [null],
  [{}],
  {},
  { type: "equation" },
  { type: "x" },
];
