import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { defineConfig } from "@playwright/test";
import { findChromium, QUIET_FLAGS } from "./scripts/chromium.mjs";

async function freePort(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return String(port);
}

// Each worker reloads this file, and reads the port from the environment.
const port = (process.env.E2E_PORT ??= await freePort());
const runningServer = process.env.E2E_URL;
const baseURL = runningServer || `http://127.0.0.1:${port}`;

export default defineConfig({
  testDir: "e2e",
  outputDir: process.env.E2E_OUT || "test-results",
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous, so that a busy machine fails nothing: speed is measured by `npm run bench`.
  timeout: 240_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 45_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: await findChromium(), args: QUIET_FLAGS },
  },
  webServer: runningServer
    ? undefined
    : {
        command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort`,
        url: baseURL,
        timeout: 120_000,
        // Vite releases its lock on SIGINT. After the default SIGKILL, the lock can refuse the next run.
        gracefulShutdown: { signal: "SIGINT", timeout: 10_000 },
      },
});
