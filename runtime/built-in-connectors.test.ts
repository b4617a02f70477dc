import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { BUILT_IN_SERVICES } from "./built-in-connectors.ts";

test("each built-in service has a connector's file, and each file a service", () => {
  const files = readdirSync(new URL("connectors/built-in", import.meta.url));
  expect(new Set(files)).toEqual(new Set(BUILT_IN_SERVICES.map((service) => `${service}.ts`)));
});
