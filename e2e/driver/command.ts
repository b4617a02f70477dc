import { spawnSync } from "node:child_process";

export interface Ran {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built CLI with `input` on stdin. */
export function callboard(args: readonly string[], input = ""): Ran {
  return spawnSync(process.execPath, ["dist/cli/main.js", ...args], {
    input,
    encoding: "utf8",
    maxBuffer: 1e9,
  });
}
