// Writes dist/types, then deletes the declarations that the package's entry points do not import.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { npm, ROOT } from "./npm.mjs";

const TYPES = join(ROOT, "dist/types");

rmSync(TYPES, { recursive: true, force: true });
npm(["exec", "--no", "--", "tsc", "-p", "tsconfig.package.json"]);

const reached = new Set(["runtime", "runtime/livekit"].map((entry) => join(TYPES, entry, "index.d.ts")));
for (const file of reached) {
  for (const [, path] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"(\.[^"]*)\.ts"/g))
    reached.add(join(dirname(file), `${path}.d.ts`));
}
for (const name of readdirSync(TYPES, { recursive: true, encoding: "utf8" })) {
  if (name.endsWith(".d.ts") && !reached.has(join(TYPES, name))) rmSync(join(TYPES, name));
}
