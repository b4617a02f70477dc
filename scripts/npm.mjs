// The scripts in this folder run before anything is installed, so they are plain JavaScript on Node alone.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs npm with inherited stdio, and exits if it fails.
 * @param {string[]} args
 * @param {string} [advice] Printed if it fails.
 * @returns {void}
 */
export function npm(args, advice = "The cause is above.") {
  // Running npm's own entry script avoids npm.cmd, which needs a shell on Windows.
  const script = process.env.npm_execpath;
  const { status, error } = script
    ? spawnSync(process.execPath, [script, ...args], { cwd: ROOT, stdio: "inherit" })
    : spawnSync("npm", args, { cwd: ROOT, stdio: "inherit" });
  if (status === 0) return;
  console.error(`\n“npm ${args.join(" ")}” failed. ${error?.message ?? advice}`);
  process.exit(status ?? 1);
}
