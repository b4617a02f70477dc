// Lets every npm script work on a fresh clone. With nothing to install, it takes half a second and no network.
// `--for-build` leaves out the dev dependencies, which only the checks need and which double the download.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { npm, ROOT } from "./npm.mjs";

// --omit=dev would also uninstall them, from someone who runs the tests.
const omitDev = process.argv.includes("--for-build") && !existsSync(join(ROOT, "node_modules/vitest"));

npm(
  [
    "install",
    omitDev ? "--omit=dev" : "--include=dev",
    "--no-save",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  ],
  "Check the connection to your npm registry, then try again.",
);
