import { expect, it } from "vitest";
import { matchesShortcut } from "./keystrokes.ts";

const press = (key, code, held = {}) => ({
  key,
  code,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...held,
});

it.each([
  ["Mod+Z", press("z", "KeyZ", { ctrlKey: true }), true],
  ["Mod+Z", press("z", "KeyZ", { metaKey: true }), true],
  ["Mod+Z", press("z", "KeyZ"), false],
  ["Mod+Z", press("Z", "KeyZ", { ctrlKey: true, shiftKey: true }), false],
  ["Mod+Z", press("я", "KeyZ", { ctrlKey: true }), true],
  ["Mod+Z", press("y", "KeyZ", { ctrlKey: true }), false],
  ["?", press("?", "Slash", { shiftKey: true }), true],
  ["Mod++", press("+", "Equal", { ctrlKey: true, shiftKey: true }), true],
  ["Shift+1", press("!", "Digit1", { shiftKey: true }), true],
  ["Alt+P", press("π", "KeyP", { altKey: true }), true],
  ["Space", press(" ", "Space"), true],
])("matches %s against %o: %s", (shortcut, pressed, matches) => {
  expect(matchesShortcut(pressed, shortcut)).toBe(matches);
});
