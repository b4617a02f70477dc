import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { loopsAmong } from "../engine/checks/cycles.ts";

function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) return /^(node_modules|dist|\..*)$/.test(entry.name) ? [] : sourcesIn(path);
    return /\.(tsx?|m?js)$/.test(path) ? [path] : [];
  });
}

/** The two folders, with one parent, that an import leads between. A folder and its own subfolders are one unit. */
function siblings(from, to) {
  const [a, b] = [from, to].map((path) => path.split("/").slice(0, -1));
  const depth = a.findIndex((name, at) => name !== b[at]);
  return depth >= 0 && depth < b.length ? [[a, b].map((path) => path.slice(0, depth + 1).join("/"))] : [];
}

test("no folders import one another in a cycle, counting types, dynamic imports and tests", () => {
  const edges = sourcesIn(".").flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/(?:from |import\(?\s*)"(\.[^"]*)"/g)].flatMap(([, path]) =>
      siblings(file, posix.join(posix.dirname(file), path)),
    ),
  );
  expect(edges).toContainEqual(["engine/machine", "engine/kinds"]);
  const imported = (folder) => edges.flatMap(([from, to]) => (from === folder ? [to] : []));
  expect(loopsAmong([...new Set(edges.flat())], imported)).toEqual([]);
});
