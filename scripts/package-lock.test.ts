import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

// npm leaves out, without a word, an optional package that the registry did not offer when the lock was written.
// Then `npm ci` fails, or the package is missing on the platform that needs it.

const { packages } = JSON.parse(readFileSync(new URL("../package-lock.json", import.meta.url), "utf8"));
const installed = Object.entries(packages).filter(
  ([path, { link }]) => path.includes("node_modules/") && !link,
);

/** As Node resolves it: in the package's own node_modules, then in each one above. */
function entryFor(name, from) {
  const entry =
    packages[`${from}/node_modules/${name}`] ?? (from ? undefined : packages[`node_modules/${name}`]);
  return entry || !from
    ? entry
    : entryFor(name, from.slice(0, Math.max(0, from.lastIndexOf("/node_modules/"))));
}

test("every optional dependency has its entry", () => {
  const optional = Object.entries(packages).flatMap(([path, { optionalDependencies = {} }]) =>
    Object.keys(optionalDependencies).map((name) => [name, path]),
  );
  expect(optional.length).toBeGreaterThan(100);
  expect(optional.filter(([name, path]) => !entryFor(name, path))).toEqual([]);
});

test("every package has an integrity hash, and names no registry", () => {
  expect(
    installed.filter(([, { integrity, resolved }]) => !integrity || resolved).map(([path]) => path),
  ).toEqual([]);
});
