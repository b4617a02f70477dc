import { expect, test } from "vitest";
import { readArguments, sampleArguments } from "./tool-arguments.ts";

const address = {
  type: "object",
  properties: {
    zip: { type: "string", minLength: 9 },
    floor: { type: "integer", minimum: 2 },
    kind: { enum: ["home", "work"] },
    email: { type: "string", format: "email", pattern: "^a" },
  },
  required: ["zip", "floor"],
};
const toolWith = (properties, more = {}) => ({
  name: "book",
  description: "",
  parameters: { type: "object", properties, required: Object.keys(properties), ...more },
});
const book = toolWith({ address, stops: { type: "array", items: address, minItems: 1 } });
const HOME = { zip: "787010000", floor: 3 };

test.each([
  [{ address: { floor: 3 } }, 'address does not fit. It does not have required property "zip".'],
  [{ address: { ...HOME, zip: 78701 } }, "address.zip must be text."],
  [{ address: { ...HOME, floor: 2.5 } }, "address.floor must be a whole number."],
  [{ address: { ...HOME, floor: 1 } }, "address.floor does not fit. 1 is less than 2."],
  [{ stops: [HOME, { ...HOME, kind: "shop" }] }, 'stops[1].kind must be one of "home", "work".'],
  [{ address: "home" }, "address must be an object."],
  [{ address: null }, "it needs address."],
])("%j is refused: %s", (wrong, message) => {
  const read = readArguments(book, { address: HOME, stops: [HOME], ...wrong });
  expect(read.message).toBe(`book was not run: ${message}`);
});

test("a null for an optional field leaves it out, and a format or pattern is left to the service", () => {
  const given = { address: { ...HOME, kind: null }, stops: [{ ...HOME, email: "none" }] };
  expect(readArguments(book, given).value).toEqual({ address: HOME, stops: given.stops });
});

test("references are followed, and a schema with slips in it refuses nothing that is sound", () => {
  const referring = toolWith({ to: { $ref: "#/$defs/address" } }, { $defs: { address } });
  expect([{}, HOME].map((to) => readArguments(referring, { to }).ok)).toEqual([false, true]);
  const slips = { a: { type: "String", required: true }, b: { enum: [] }, c: { $ref: "#/gone" } };
  expect(readArguments(toolWith(slips), { a: "x", b: "y", c: "z" }).ok).toBe(true);
});

test("sample arguments fit at every depth", () => {
  const sample = sampleArguments(book);
  expect(sample.stops).toEqual([{ zip: "examplexx", floor: 2 }]);
  expect(readArguments(book, sample).value).toEqual(sample);
});
