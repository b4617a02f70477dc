// `npm test`: installs a browser if there is none, then runs every check, the quickest first.
import { existsSync } from "node:fs";
import { findChromium } from "./chromium.mjs";
import { npm } from "./npm.mjs";

const chromium = await findChromium();
if (chromium === undefined) {
  npm(
    ["exec", "--", "playwright", "install", "--no-shell", "chromium"],
    "Install Chromium with your system's package manager, or set CHROMIUM_PATH to one.",
  );
} else if (!existsSync(chromium)) {
  console.error(`There is no browser at ${chromium}. Correct CHROMIUM_PATH, or unset it.`);
  process.exit(2);
}

for (const check of ["lint", "format:check", "types", "test:unit", "build", "test:e2e"]) npm(["run", check]);
