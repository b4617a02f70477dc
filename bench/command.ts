import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { BUILT } from "./built.ts";

// Node parses extra certificates at every start, which is the machine's cost and not the command's.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, CALLBOARD_CONFIG_DIR: join(BUILT, "config") };

/** Runs Node until it exits or starts serving. Returns the wall time and its standard error. */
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
  // Status 1 means that the flow has errors, which published flows may.
  if (status > 1) throw new Error(`${args.join(" ")}: ${errors}`);
  return { ms: (serving ?? performance.now()) - start, errors };
}
