// `npm test`: every check, the quickest first.
import { requireChromium } from "./chromium.mjs";
import { npm } from "./npm.mjs";

await requireChromium();
for (const check of ["lint", "format:check", "types", "test:unit", "build", "test:e2e"]) npm(["run", check]);
