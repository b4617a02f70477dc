import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT } from "./built.ts";

export const OUT = ["-o", join(BUILT, "out.json")];
// Extra certificates slow every start of Node, which would flatter each ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, CALLBOARD_CONFIG_DIR: join(BUILT, "config") };

export function written(name: string, text: string): string {
  writeFileSync(join(BUILT, name), text);
  return join(BUILT, name);
}

/** Runs Node until it ends or says that it is serving. Gives the wall time, and what it wrote to standard error. */
export async function runNode(args: readonly string[]): Promise<{ ms: number; errors: string }> {
  const start = performance.now();
  const child = spawn(process.execPath, args, { env });
  let serving: number | undefined;
  let errors = "";
  // Only `secrets set` reads it.
  child.stdin.on("error", () => {}).end("a value");
  child.stderr.on("data", (text: Buffer) => (errors += text.toString()));
  child.stdout.on("data", (text: Buffer) => {
    if (!text.includes("Callboard is running")) return;
    serving = performance.now();
    child.kill();
  });
  const [status] = (await once(child, "close")) as [number];
  // 1 says that the flow has errors, which published flows may.
  if (status > 1) throw new Error(`${args.join(" ")}: ${errors}`);
  return { ms: (serving ?? performance.now()) - start, errors };
}
