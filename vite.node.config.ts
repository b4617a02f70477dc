import { defineConfig, type UserConfig } from "vite";

/** Shared with the benchmarks, which are bundled as the product is. */
export const NODE_BUILD = {
  publicDir: false,
  logLevel: "warn",
  // Bundled because Node loads one file much faster than the hundreds that these have. Never add xstate:
  // users pass our implementations to their own copy of it.
  ssr: { noExternal: ["jsonc-parser", "libphonenumber-js", "lucide", "luxon", "zod"] },
  // The CommonJS build of jsonc-parser hides its imports from bundlers.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  build: { ssr: true, target: "node20" },
} satisfies UserConfig;

// The command and the two libraries, with shared chunks. This empties dist/, so it runs before the editor's build.
export default defineConfig({
  ...NODE_BUILD,
  build: {
    ...NODE_BUILD.build,
    rolldownOptions: {
      input: {
        "cli/main": "cli/main.ts",
        "runtime/index": "runtime/index.ts",
        "livekit/index": "runtime/livekit/index.ts",
        "chunks/sandbox-process": "runtime/sandbox/sandbox-process.js",
      },
      // Optional peers, which need not be installed to build.
      external: [/^@livekit\//, "livekit-server-sdk"],
      output: { entryFileNames: "[name].js", chunkFileNames: "chunks/[name]-[hash].js" },
    },
  },
});
