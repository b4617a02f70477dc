import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test as base } from "@playwright/test";
import { startServer, type RunningServer } from "../../cli/server/server.ts";

interface Served {
  url: string;
  path: string;
  read(): string;
  write(text: string): void;
  stop(): Promise<void>;
  /** At the same address, with a new token. */
  restart(): Promise<unknown>;
}

/** `serve` runs the local server on a file, as `callboard open FILE` does. E2E_SITE names another build. */
export const test = base.extend<{ serve: (text: string, native?: boolean) => Promise<Served> }>({
  serve: async ({ context: _context }, provide, { outputDir }) => {
    const path = `${outputDir}/line.callboard.json`;
    const editor = process.env.E2E_SITE ?? "dist/editor";
    let server: RunningServer | undefined;
    async function stop(): Promise<void> {
      await server?.close();
      server = undefined;
    }
    await provide(async (text, native = true) => {
      async function start(port: number): Promise<RunningServer> {
        const started = await startServer({ editor, file: { path, native }, ports: [port] });
        if (!started.ok) throw new Error(started.message);
        return (server = started.value);
      }
      // Isolates the test from the developer's own secrets.
      process.env.CALLBOARD_CONFIG_DIR = `${outputDir}/config`;
      mkdirSync(outputDir, { recursive: true });
      writeFileSync(path, text);
      const { url, port } = await start(0);
      return {
        url,
        path,
        stop,
        read: () => readFileSync(path, "utf8"),
        write: (next) => writeFileSync(path, next),
        restart: () => start(port),
      };
    });
    await stop();
  },
});
