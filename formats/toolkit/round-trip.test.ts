import { expect, test } from "vitest";
import { applyPatch, measurePatch, withPassthrough } from "./round-trip.ts";

const RULES = { rowKeys: ["id"], linkKeys: [], isAtomic: () => false };

test("a measured patch reproduces the original, and gives way to later edits", () => {
  const written = { name: "a", timeout: 30, rows: [{ id: "x" }] };
  const original = { name: "a ", music: "jazz", rows: [{ id: "x", note: 1 }, { id: "unmodelled" }] };
  const patch = measurePatch(written, original, RULES);
  expect(applyPatch(written, patch, RULES.rowKeys)).toEqual(original);
  expect(
    applyPatch({ name: "b", timeout: 5, rows: [{ id: "new" }, { id: "x" }] }, patch, RULES.rowKeys),
  ).toEqual({
    name: "b",
    timeout: 5,
    music: "jazz",
    rows: [{ id: "new" }, { id: "x", note: 1 }, { id: "unmodelled" }],
  });
  expect(measurePatch(written, { ...written }, RULES)).toBeUndefined();
});

test.each([
  [
    "fills in what is not written",
    { a: 1, b: { c: [2] } },
    { a: undefined, d: 3 },
    { a: 1, b: { c: [2] }, d: 3 },
  ],
  ["merges objects", { a: { b: 1, c: 1 } }, { a: { c: 2 } }, { a: { b: 1, c: 2 } }],
  ["gives way to a written list or null", { a: [1], b: { c: 1 } }, { a: [2], b: null }, { a: [2], b: null }],
  ["drops an object left with no field", { a: {} }, { a: { b: undefined }, c: {} }, { c: {} }],
])("passthrough %s", (_, passthrough, written, merged) => {
  expect(withPassthrough(passthrough, written)).toStrictEqual(merged);
});
