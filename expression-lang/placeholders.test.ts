import { expect, test } from "vitest";
import {
  hasPlaceholder,
  isSecretName,
  openPlaceholder,
  placeholdersIn,
  printPlaceholder,
  replacePlaceholders,
  secretPlaceholder,
  secretsIn,
  solePlaceholder,
  withoutHalfTyped,
} from "./index.ts";

test.each(["key", "SHOP_KEY", "shop-key", "shop.eu.key", "2fa", "if", "clé", "कुंजी"])(
  "the secret %s can be stored, found, completed and typed",
  (name) => {
    const written = secretPlaceholder(name);
    expect(isSecretName(name)).toBe(true);
    expect(secretsIn(`Bearer ${written} {{ vars.${name} }} {{${name}}}`)).toEqual([name]);
    expect(openPlaceholder(written, 2)).toEqual({ search: "", from: 0, to: written.length });
    for (let length = 1; length < written.length; length++)
      expect(withoutHalfTyped(`Bearer ${written.slice(0, length)}`)).toBe("Bearer ");
    expect(withoutHalfTyped(written)).toBe(written);
  },
);

test("a reference is found even if no secret can be stored under its name", () => {
  const names = ["my key", "a/b", "x".repeat(101)];
  expect(secretsIn(names.map(secretPlaceholder).join())).toEqual(names);
  expect([...names, ""].filter(isSecretName)).toEqual([]);
  expect(secretsIn("{{vars.}} {{vars}} vars.key {{vars.key}")).toEqual([]);
});

test("text in single braces is no placeholder, finished or not", () => {
  expect(withoutHalfTyped("{abc123}")).toBe("{abc123}");
  expect(["{a}", "{{a}", "{{", "{{a}}"].filter(hasPlaceholder)).toEqual(["{{a}}"]);
});

test("nested placeholders are one, or the innermost alone", () => {
  const text = "At {{time_{{ zone }}}}, {{name}}";
  const names = (nested) => placeholdersIn(text, { nested }).map(({ name }) => name);
  expect([names(true), names(false)]).toEqual([
    ["time_{{ zone }}", "name"],
    ["zone", "name"],
  ]);
});

test("a replacement is not parsed again", () => {
  expect(replacePlaceholders('{"a":{{ a }}} {{ vars.k }}', (part) => `$&${printPlaceholder(part)}`)).toBe(
    '{"a":$&{{a}}} $&{{vars.k}}',
  );
});

test.each([
  ["{{ a }}", "a"],
  ["{{a}}{{b}}", undefined],
  ["{{a}} ", undefined],
  ["a", undefined],
])("the sole placeholder of %j is %s", (text, name) => {
  expect(solePlaceholder(text)?.name).toBe(name);
});

test.each([
  ["Hi {{|", { search: "", from: 3, to: 5 }],
  ["Hi {{ na| there", { search: "na", from: 3, to: 8 }],
  ["Hi {{na|me}} there", { search: "na", from: 3, to: 11 }],
  ['{"id":{{|}', { search: "", from: 6, to: 8 }],
  ["Hi {{name}}|", undefined],
  ["Hi {|", undefined],
])("with the caret at %j", (marked, found) => {
  expect(openPlaceholder(marked.replace("|", ""), marked.indexOf("|"))).toEqual(found);
});
