import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { chromium, type Page } from "@playwright/test";
import { expect, onTestFinished } from "vitest";
import { QUIET_FLAGS, requireChromium } from "../../scripts/chromium.mjs";

const SET_BY_NPM_OR_VITEST =
  /^(npm_(command|lifecycle_.*|package_.*|config_(local_)?prefix)|INIT_CWD|FORCE_COLOR|NODE_ENV|VITEST.*)$/;

/** The environment as a user's terminal has it. */
export function terminalEnv(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !SET_BY_NPM_OR_VITEST.test(name)));
}

/** Runs a program, and fails the test unless it exits with 0. Returns its standard output. */
export function run(cwd: string, command: string, ...args: string[]): string {
  const options = { cwd, env: terminalEnv(), encoding: "utf8", input: "", maxBuffer: 1e8 } as const;
  const { status, stdout, stderr, error } = spawnSync(command, args, options);
  if (error) throw error;
  expect(status, `${command} ${args.join(" ")}\n${stdout.slice(-3000)}\n${stderr.slice(-3000)}`).toBe(0);
  return stdout;
}

/** A folder that `install` has filled, in this run or an earlier one. Put the version in its name. */
export function installed(name: string, install: (folder: string) => void): string {
  const folder = resolve("node_modules/.cache/callboard-real", name);
  const marker = join(folder, ".installed");
  if (!existsSync(marker)) {
    mkdirSync(folder, { recursive: true });
    install(folder);
    mkdirSync(marker);
  }
  return folder;
}

/** A blank page in a browser that closes with the test. */
export async function newPage(): Promise<Page> {
  const browser = await chromium.launch({ executablePath: await requireChromium(), args: QUIET_FLAGS });
  onTestFinished(() => browser.close());
  return browser.newPage({ viewport: { width: 1440, height: 900 } });
}
