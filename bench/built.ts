import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

/** Emptied at the start of a run. It is under node_modules so that what is built there finds its packages. */
export const BUILT = resolve("node_modules/.cache/callboard-bench");

async function buildOnce(folder: string, configFile: string, root = "."): Promise<string> {
  const outDir = join(BUILT, folder);
  if (existsSync(outDir)) return outDir;
  const { build } = await import("vite");
  await build({ configFile: resolve(configFile), root: resolve(root), logLevel: "error", build: { outDir } });
  return outDir;
}

/** The folder of the production editor, with the stock React Flow page at stock/. */
export async function builtSite(): Promise<string> {
  const site = await buildOnce("dist/editor", "vite.config.ts");
  await buildOnce("dist/editor/stock", "vite.config.ts", "bench/stock-canvas");
  return site;
}

/** The production `callboard` command. */
export async function builtCommand(): Promise<string> {
  return join(await buildOnce("dist/cli", "vite.command.config.ts"), "main.js");
}
