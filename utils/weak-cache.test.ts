import { expect, test } from "vitest";
import { memoizeLast, WeakCache } from "./weak-cache.ts";

test("a result is reused for the same key and equal inputs", () => {
  const cache = new WeakCache();
  const key = {};
  const get = (of, ...inputs) => cache.get(of, (...all) => ({ all }), ...inputs);
  const first = get(key, { list: [1, { a: undefined }] });
  expect(get(key, { list: [1, { a: undefined }] })).toBe(first);
  expect(get({}, { list: [1, { a: undefined }] })).not.toBe(first);
  expect(get(key, 2).all).toEqual([key, 2]);
});

test.each([
  [{ a: 1 }, { a: 1, b: 2 }],
  [{ a: undefined }, { b: undefined }],
  [[1], [1, 2]],
  [[], {}],
  [{}, null],
  [new Set([1]), new Set([2])],
])("%o and %o are different inputs", (one, other) => {
  const wrap = memoizeLast((input) => ({ input }));
  for (const input of [one, other, one]) expect(wrap(input).input).toBe(input);
});
