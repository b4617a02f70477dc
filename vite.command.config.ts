import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { BUNDLED, NODE_BUILD } from "./vite.library.config.ts";

const example = (name: string): string => resolve(`public/examples/${name}.callboard.json`);
const [LINE, OTHER] = [example("dental-line"), example("after-hours-callbacks")];

/** Between them, these run most of the code that a command waits for. */
const REHEARSAL = [
  ...["retell", "elevenlabs", "vapi", "pipecat"].flatMap((to) => [
    ["export", LINE, "--to", to, "--draft", "-o", to],
    ["diff", to, OTHER],
  ]),
  ["report", "retell", "-o", "report.html"],
  ["check", LINE],
  ["tools", LINE],
  ["explore", OTHER],
  ["test", LINE],
  ["run", LINE],
];

const commandFiles: Plugin = {
  name: "command-files",
  generateBundle() {
    const emit = (fileName: string, source: string): string =>
      this.emitFile({ type: "asset", fileName, source });
    emit("package.json", '{ "type": "commonjs" }\n');
    emit("sandbox-process.js", readFileSync("runtime/sandbox/sandbox-process.js", "utf8"));
  },
  writeBundle({ dir = "" }) {
    const cwd = mkdtempSync(join(tmpdir(), "callboard-build-"));
    const keep = [resolve("scripts/keep-bytecode.mjs"), resolve(dir, "main.js")];
    for (const args of REHEARSAL) {
      const { status, stderr } = spawnSync(process.execPath, [...keep, ...args], { cwd, encoding: "utf8" });
      // 1 speaks of the flow, not of the command.
      if (status !== 0 && status !== 1) this.error(`callboard ${args.join(" ")} failed: ${stderr}`);
    }
    rmSync(cwd, { recursive: true });
  },
};

// The command line. It is CommonJS, as only a script can be given V8's bytecode.
export default defineConfig({
  ...NODE_BUILD,
  plugins: [commandFiles],
  ssr: { noExternal: [...BUNDLED, "commander", "hono", "@hono/node-server", "yaml"] },
  build: {
    ...NODE_BUILD.build,
    outDir: "dist/cli",
    emptyOutDir: true,
    minify: true,
    rolldownOptions: {
      input: ["cli/main.ts", "cli/program.ts"],
      output: {
        format: "cjs",
        dynamicImportInCjs: false,
        entryFileNames: "[name].js",
        chunkFileNames: "[name]-[hash].js",
      },
    },
  },
});
