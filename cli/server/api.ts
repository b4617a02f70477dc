import { Hono } from "hono";
import { SecretFile } from "../../runtime/secrets/secret-file.ts";
import { fileRoutes } from "./file-routes.ts";
import { liveRoutes } from "./live-routes.ts";
import { secretRoutes } from "./secret-routes.ts";
import type { ServedFile } from "./served-file.ts";

/** Everything under /api. Each route requires the token, and reports a failure as `{message}`. */
export function apiRoutes(file: ServedFile | undefined): Hono {
  const api = new Hono();
  api.route("/file", fileRoutes(file));
  const secrets = new SecretFile();
  api.route("/secrets", secretRoutes(secrets));
  api.route("/live", liveRoutes(secrets));
  return api;
}
