// `node scripts/keep-bytecode.mjs MAIN ARGUMENT...` runs the built command, and adds what V8 compiled for it to the
// bytecode that cli/main.ts loads.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";

// Node's own status for this is 1, which a command gives for a flow with errors.
process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(2);
});

const [main = ""] = process.argv.splice(2, 1);
/** @type {typeof import("../cli/main.ts")} */
const { loaded } = createRequire(import.meta.url)(main);

process.on("exit", () => {
  // Bytecode is taken only under the flags that it was kept under, and cli/optimiser.ts may have changed this one.
  setFlagsFromString("--opt");
  for (const [path, { script }] of loaded) writeFileSync(path, script.createCachedData());
});
