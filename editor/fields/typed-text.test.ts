import { expect, test } from "vitest";
import { guessValue, midSentence, plainText, readNumber, readTime } from "./typed-text.ts";

test.each([
  [" 12 ", 12],
  ["٣٠", 30],
  ["३०", 30],
  ["１２", 12],
  ["۱۲٫۵", 12.5],
  ["2,5", 2.5],
  ["0,125", 0.125],
  ["−4", -4],
  ["1 000", 1000],
  ["1,250.5", 1250.5],
  ["1,000,000", 1e6],
  ["“7”", 7],
  ["\u200e15\u200f", 15],
  ["10 s", 10],
  ["10 Seconds", 10],
  ["3.", 3],
  ["", undefined],
])("the number %j reads as %j", (typed, value) => {
  expect(readNumber(typed, "seconds")).toEqual({ ok: true, value });
  expect(readNumber(typed, "second")).toEqual({ ok: true, value });
});

test.each(["ten", "2 minutes", "1.2.3", "-", "0x10"])("%j is refused as a number of seconds", (typed) => {
  expect(readNumber(typed, "seconds").ok).toBe(false);
});

test("a comma that could be either kind of separator is asked about", () => {
  expect(readNumber("1,500")).toEqual({
    ok: false,
    message: "1,500 can be read two ways. Write 1500 or 1.500.",
  });
});

test.each([
  ["9", "09:00"],
  ["9am", "09:00"],
  ["5.30 PM", "17:30"],
  ["12 a.m.", "00:00"],
  ["12pm", "12:00"],
  ["17h30", "17:30"],
  ["930", "09:30"],
  ["1730", "17:30"],
  ["٠٩:٣٠", "09:30"],
  ["09:00:00", "09:00"],
  ["24:00", "24:00"],
  ["Noon", "12:00"],
  ["25", undefined],
  ["9:75", undefined],
  ["13pm", undefined],
  ["soon", undefined],
])("the time %j reads as %j", (typed, time) => {
  expect(readTime(typed)).toBe(time);
});

test("pasting leaves no quotes, spaces or direction marks around a value", () => {
  expect(plainText("\u202a “ana@example.com”\u00a0\u202c")).toBe("ana@example.com");
});

test("an abbreviation keeps its capitals inside a sentence", () => {
  expect(["API tool", "Calendar", "WhatsApp message"].map(midSentence)).toEqual([
    "API tool",
    "calendar",
    "WhatsApp message",
  ]);
});

test.each([
  ["5", 5],
  ["٥", 5],
  ["007", "007"],
  ["“5”", "5"],
  ["TRUE", true],
  [" gold ", "gold"],
  ['""', ""],
  ["it's 5", "it's 5"],
])("with no type to go by, %j is %j", (typed, value) => {
  expect(guessValue(typed)).toBe(value);
});
