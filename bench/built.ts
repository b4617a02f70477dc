import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** Emptied at the start of a run. It is under node_modules so that what is built there finds its packages. */
export const BUILT = resolve("node_modules/.cache/callboard-bench");

/** Builds into `folder`, unless an earlier benchmark has left `entry` there. Returns the entry's path. */
async function buildOnce(folder: string, entry: string, configFile: string, root = "."): Promise<string> {
  const outDir = join(BUILT, folder);
  const path = join(outDir, entry);
  if (existsSync(path)) return path;
  const { build } = await import("vite");
  await build({
    configFile: resolve(configFile),
    root: resolve(root),
    logLevel: "error",
    build: { outDir, emptyOutDir: false },
  });
  return path;
}

/** The folder of the production editor, with the stock React Flow page at stock/. */
export async function builtSite(): Promise<string> {
  const page = await buildOnce("dist/editor", "index.html", "vite.config.ts");
  await buildOnce("dist/editor/stock", "index.html", "vite.config.ts", "bench/stock-canvas");
  return dirname(page);
}

/** The production `callboard` command. */
export function builtCommand(): Promise<string> {
  return buildOnce("dist", "cli/main.js", "vite.node.config.ts");
}
