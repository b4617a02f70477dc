// `npm start`: installs and builds if need be, then serves the editor.
import { spawn } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { npm, ROOT } from "./npm.mjs";
import { installForBuild } from "./packages.mjs";

const COMMAND = join(ROOT, "dist/cli/main.js");
const EDITOR = join(ROOT, "dist/editor/index.html");
const SOURCES =
  /^(utils|expression-lang|engine|nodes|formats|runtime|editor|cli|public|package.*\.json|vite\..*|.*\.html)$/;

/**
 * @param {string} path
 * @returns {number} When it, or anything in it, last changed; 0 if it is missing.
 */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => lastChange(join(path, name))));
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(
    `Callboard needs Node.js 20.19 or later, and this is ${process.versions.node}. Install a newer one, then try again.`,
  );
  process.exit(2);
}

installForBuild();
const built = Math.min(lastChange(COMMAND), lastChange(EDITOR));
if (readdirSync(ROOT).some((name) => SOURCES.test(name) && lastChange(join(ROOT, name)) > built)) {
  console.log("Building Callboard…");
  npm(["run", "--silent", "build:app"]);
}

// npm moves to the package's folder, but a file's name is meant from where the user stands.
const cwd = process.env.INIT_CWD ?? ROOT;
const server = spawn(process.execPath, [COMMAND, "open", ...process.argv.slice(2)], {
  cwd,
  stdio: "inherit",
});
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
  process.on(signal, () => server.kill(signal));
server.on("exit", (status, signal) =>
  process.exit(status ?? (signal === "SIGINT" || signal === "SIGTERM" ? 0 : 1)),
);
