import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { npm } from "./npm.mjs";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Turns off the browser's background requests, so that tests need no network. */
export const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** @returns {Promise<string | undefined>} CHROMIUM_PATH, else one on the PATH, else Playwright's own. */
export async function findChromium() {
  const { CHROMIUM_PATH, PATH = "" } = process.env;
  if (CHROMIUM_PATH) return CHROMIUM_PATH;
  const onPath = PROGRAMS.flatMap((program) => PATH.split(delimiter).map((folder) => join(folder, program)));
  const { chromium } = await import("@playwright/test");
  return [...onPath, chromium.executablePath()].find(existsSync);
}

/** @returns {Promise<string | undefined>} As `findChromium`, but first downloads Playwright's own if there is none. */
export async function requireChromium() {
  const found = await findChromium();
  if (found === undefined)
    npm(
      ["exec", "--", "playwright", "install", "--no-shell", "chromium"],
      "Install Chromium with your system's package manager, or set CHROMIUM_PATH to one.",
    );
  else if (!existsSync(found)) {
    console.error(`There is no browser at ${found}. Correct CHROMIUM_PATH, or unset it.`);
    process.exit(2);
  }
  return found ?? findChromium();
}
