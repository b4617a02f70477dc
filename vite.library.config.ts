import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin, type UserConfig } from "vite";

/** The folder is shared with the editor and the command, so it is not emptied. */
const dropOldChunks: Plugin = {
  name: "drop-old-chunks",
  writeBundle({ dir = "dist" }, bundle) {
    for (const file of readdirSync(join(dir, "chunks")))
      if (!(`chunks/${file}` in bundle)) rmSync(join(dir, "chunks", file));
  },
};

/** Node starts much faster from one file than from the hundreds that these have. */
export const BUNDLED = ["jsonc-parser", "libphonenumber-js", "lucide", "luxon", "xstate", "zod"];

/** What every build for Node has. */
export const NODE_BUILD = {
  publicDir: false,
  logLevel: "warn",
  ssr: { noExternal: BUNDLED },
  // The CommonJS build of jsonc-parser hides its imports from bundlers.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  build: { ssr: true, target: "node20" },
} satisfies UserConfig;

export default defineConfig({
  ...NODE_BUILD,
  plugins: [dropOldChunks],
  build: {
    ...NODE_BUILD.build,
    outDir: "dist",
    emptyOutDir: false,
    rolldownOptions: {
      input: {
        "chunks/sandbox-process": "runtime/sandbox/sandbox-process.js",
        "runtime/index": "runtime/index.ts",
        "livekit/index": "runtime/livekit/index.ts",
      },
      // Optional peers, which need not be installed to build.
      external: [/^@livekit\//, "livekit-server-sdk"],
      output: { entryFileNames: "[name].js", chunkFileNames: "chunks/[name]-[hash].js" },
    },
  },
});
