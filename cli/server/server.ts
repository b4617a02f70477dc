import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { FILE_LIMITS } from "../../engine/document/limits.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { ownPagesOnly, requireToken, safeHeaders } from "./access.ts";
import { apiRoutes } from "./api.ts";
import type { ServedFile } from "./served-file.ts";

/** IndexedDB is per origin, so a stable port keeps the user's projects visible. */
export const DEFAULT_PORT = 4848;
const PORTS_TO_TRY = 20;

export interface ServerOptions {
  /** The folder of the built editor. */
  editor: string;
  file?: ServedFile;
  /** Tried in order. */
  ports: readonly number[];
}

export interface RunningServer {
  port: number;
  url: string;
  close(): Promise<void>;
}

export function portsFor(chosen: number | undefined): number[] {
  return chosen === undefined
    ? Array.from({ length: PORTS_TO_TRY }, (_, index) => DEFAULT_PORT + index)
    : [chosen];
}

function createApp({ editor, file }: ServerOptions): Hono {
  const token = randomBytes(24).toString("hex");
  const app = new Hono();
  app.use(safeHeaders, ownPagesOnly);
  const tooLarge = { message: `That is larger than the limit of ${FILE_LIMITS.characters / 1e6} MB.` };
  app.use(
    "/api/*",
    requireToken(token),
    bodyLimit({ maxSize: FILE_LIMITS.characters, onError: (context) => context.json(tooLarge, 413) }),
  );
  app.route("/api", apiRoutes(file));
  app.on("GET", ["/", "/index.html"], async (context) => {
    const page = await readFile(join(editor, "index.html"), "utf8");
    return context.html(page.replace("</head>", `<meta name="callboard-token" content="${token}"></head>`));
  });
  app.get("*", serveStatic({ root: editor }));
  app.notFound((context) => context.json({ message: "There is nothing at this address." }, 404));
  app.onError((error, context) =>
    error instanceof HTTPException
      ? context.json({ message: error.message }, error.status)
      : context.json({ message: `The local server failed: ${error.message}` }, 500),
  );
  return app;
}

function running(server: Server): RunningServer {
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://127.0.0.1:${port}/`,
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

export async function startServer(options: ServerOptions): Promise<Result<RunningServer>> {
  const listener = getRequestListener(createApp(options).fetch, { overrideGlobalObjects: false });
  for (const port of options.ports) {
    const server = createServer((request, response) => void listener(request, response));
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return succeed(running(server));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== "EADDRINUSE")
        return fail(`Port ${port} cannot be used (${message}). Choose another with --port.`);
    }
  }
  const [first, ...rest] = options.ports;
  const taken = rest.length > 0 ? `Ports ${first} to ${rest.at(-1)} are` : `Port ${first} is`;
  return fail(`${taken} already in use. Choose another with --port.`);
}
