// `npm run bench [-- NAME...]`: runs bench/NAME.bench.ts, or all of them, and prints each one's table.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { NODE_BUILD } from "../vite.node.config.ts";
import { BUILT } from "./built.ts";
import { REAL_FLOWS } from "./real-flows.ts";

const ENDING = ".bench.ts";

const known = readdirSync("bench")
  .filter((file) => file.endsWith(ENDING))
  .map((file) => file.slice(0, -ENDING.length));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark called ${unknown}. Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

// The benchmarks are bundled as the product is, because tsx wraps every closure in a call that names it.
rmSync(BUILT, { recursive: true, force: true });
const outDir = join(BUILT, "bench");
mkdirSync(BUILT, { recursive: true });
// As in the package. Without it Node parses every file twice, to detect ES modules.
writeFileSync(join(BUILT, "package.json"), '{ "type": "module" }');
await build({
  ...NODE_BUILD,
  configFile: false,
  build: { ...NODE_BUILD.build, outDir, ssr: "bench/run-one.ts" },
});

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
if (!existsSync(REAL_FLOWS)) console.log(`${REAL_FLOWS} is absent, so only generated flows are measured.\n`);
for (const name of asked.length > 0 ? asked : known) {
  console.log(`## ${name}\n`);
  // One process each, so that none inherits another's heap or JIT state.
  const command = ["--expose-gc", join(outDir, "run-one.js"), name];
  if (spawnSync(process.execPath, command, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
console.log(`The run took ${Math.round(process.uptime())} s.`);
