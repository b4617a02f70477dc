import { readdirSync, readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { catalog } from "../../nodes/index.ts";
import { contextOf, step } from "../../nodes/scripted-call.testing.ts";
import { projectJsonSchema } from "../../engine/kinds/json-schema.ts";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const published = read("public/callboard.schema.json");
const fits = new Ajv2020({ strict: false, validateFormats: false }).compile(published);

test("the published schema is current (npm run generate)", () => {
  expect(published).toEqual(JSON.parse(JSON.stringify(projectJsonSchema(catalog))));
});

test.each(readdirSync("public/examples"))("%s fits it", (name) => {
  fits(read(`public/examples/${name}`));
  expect(fits.errors).toBeNull();
});

test("it knows each kind's settings, and allows unknown kinds", () => {
  expect(fits(contextOf([step("a", "transfer", { mode: "lukewarm" })]).project)).toBe(false);
  expect(
    fits(
      contextOf([step("a", "agent", {}, {}, { tools: [{ id: "t", kind: "end", config: { line: 1 } }] })])
        .project,
    ),
  ).toBe(false);
  expect(fits(contextOf([step("a", "hologram", { mode: "lukewarm" })]).project)).toBe(true);
});
