import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { CONTENT_POLICY } from "./cli/server/content-policy.ts";
import type { Template } from "./editor/projects/templates.ts";
import type { Project } from "./engine/document/project.ts";

const EXAMPLES = join(import.meta.dirname, "public/examples");

/** Only in the build: the dev server needs an inline script. */
const contentPolicy: Plugin = {
  name: "content-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: CONTENT_POLICY },
      injectTo: "head-prepend",
    },
  ],
};

function templateIndex(): string {
  const files = existsSync(EXAMPLES)
    ? readdirSync(EXAMPLES).filter((file) => file.endsWith(".callboard.json"))
    : [];
  const templates = files.sort().map((file): Template => {
    const {
      name,
      description = "",
      flows,
    } = JSON.parse(readFileSync(join(EXAMPLES, file), "utf8")) as Project;
    const kinds = flows.flatMap((flow) => flow.steps.map((step) => step.kind));
    return { file, name, description, steps: kinds.length, kinds: [...new Set(kinds)] };
  });
  return JSON.stringify(templates);
}

/** Lists public/examples as examples/index.json, so that a new template is one new file. */
const templates: Plugin = {
  name: "templates",
  configureServer(server) {
    server.middlewares.use("/examples/index.json", (_request, response) => response.end(templateIndex()));
  },
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "examples/index.json", source: templateIndex() });
  },
};

export default defineConfig({
  // Relative, so that the site works under any path.
  base: "./",
  plugins: [react(), contentPolicy, templates],
  worker: { format: "es" },
  build: {
    outDir: "dist/editor",
    target: "es2023",
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // Monaco is one large chunk, loaded on demand.
    chunkSizeWarningLimit: 4000,
    rolldownOptions: {
      // Libraries mark files for React's server and compiler, neither of which is used here.
      onLog: (level, log, show) => (log.code === "MODULE_LEVEL_DIRECTIVE" ? undefined : show(level, log)),
    },
  },
});
