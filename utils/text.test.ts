import { expect, test } from "vitest";
import { counted, cutText, unitAfter } from "./text.ts";

test("only one of a thing is singular", () => {
  expect([0, 1, 1.5, 4.9999, 2000].map((count) => counted(count, "second"))).toEqual([
    "0 seconds",
    "1 second",
    "1.5 seconds",
    "4.9999 seconds",
    "2,000 seconds",
  ]);
  expect([1, 2].map((count) => counted(count, "try", "tries"))).toEqual(["1 try", "2 tries"]);
  expect([1, 2].map((count) => unitAfter(count, "days ahead"))).toEqual(["day ahead", "days ahead"]);
});

test.each([
  ["abc", 3, "abc"],
  ["abcd", 3, "abc"],
  ["ab😀", 3, "ab"],
  ["a😀b", 3, "a😀"],
])("%s cut to %i is %s", (text, length, cut) => {
  expect(cutText(text, length)).toBe(cut);
});
