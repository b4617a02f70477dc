import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { CONNECTOR_HEADER } from "../../runtime/http/guarded-fetch.ts";
import { CONTENT_POLICY } from "./content-policy.ts";

const LOOPBACK_NAMES = ["127.0.0.1", "localhost"];

/** Refuses cross-origin requests, DNS rebinding, and requests from a project's own connectors. */
export const ownPagesOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = async (context, next) => {
  const host = context.req.header("Host")?.toLowerCase() ?? "";
  const origin = context.req.header("Origin");
  // Any port, because a tunnel may forward another one.
  if (
    context.req.header(CONNECTOR_HEADER) !== undefined ||
    !LOOPBACK_NAMES.includes(host.replace(/:\d+$/, "")) ||
    (origin !== undefined && origin !== `http://${host}`)
  ) {
    const own = `http://127.0.0.1:${context.env.incoming.socket.localPort}/`;
    return context.json({ message: `Callboard answers only its own page. Open ${own}` }, 403);
  }
  return next();
};

export const safeHeaders: MiddlewareHandler = async (context, next) => {
  await next();
  context.header("Content-Security-Policy", `${CONTENT_POLICY}; frame-ancestors 'none'`);
  context.header("Cross-Origin-Resource-Policy", "same-origin");
  context.header("X-Content-Type-Options", "nosniff");
  context.header("Referrer-Policy", "same-origin");
  // Asset names are content-hashed.
  const lasting = context.res.ok && context.req.path.startsWith("/assets/");
  context.header("Cache-Control", lasting ? "max-age=31536000, immutable" : "no-store");
};

export function requireToken(token: string): MiddlewareHandler {
  const expected = Buffer.from(token);
  return async (context, next) => {
    const given = Buffer.from(context.req.header("X-Callboard-Token") ?? "");
    if (given.length === expected.length && timingSafeEqual(given, expected)) return next();
    return context.json({ message: "This page is from an earlier start of Callboard. Reload it." }, 401);
  };
}
