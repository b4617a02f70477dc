// `npm start`: installs and builds if need be, then serves the editor.
import { spawn } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { npm, ROOT } from "./npm.mjs";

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

const built = Math.min(lastChange(COMMAND), lastChange(EDITOR));
const stale = readdirSync(ROOT).some((name) => SOURCES.test(name) && lastChange(join(ROOT, name)) > built);
if (stale || !existsSync(join(ROOT, "node_modules/.package-lock.json"))) {
  console.log("Installing packages and building Callboard…");
  npm(["run", "build"]);
}

// npm runs scripts in the package's folder, but a path argument is relative to where the user ran npm.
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
