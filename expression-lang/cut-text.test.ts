import { expect, test } from "vitest";
import { cutText } from "../utils/text.ts";

test.each([
  ["abc", 3, "abc"],
  ["abcd", 3, "abc"],
  ["ab😀", 3, "ab"],
  ["a😀b", 3, "a😀"],
])("%s cut to %i is %s", (text, length, cut) => {
  expect(cutText(text, length)).toBe(cut);
});
