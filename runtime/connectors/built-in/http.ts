import { setTimeout as sleep } from "node:timers/promises";
import { templateVariables } from "../../../expression-lang/index.ts";
import type { Json } from "../../../utils/json.ts";
import { changesSomething, type ApiToolConfig } from "../../../nodes/api-tool/form.ts";
import { fillJson } from "../../../nodes/api-tool/json-body.ts";
import { asText } from "../../../utils/json-text.ts";
import { Fault } from "../../connector.ts";
import { addQuery, headersFor, setHeader, urlFor } from "../addressing.ts";
import { guardedFetch } from "../../http/guarded-fetch.ts";
import { fill, libraryConnector, type Use } from "../library-connector.ts";
import { accessToken, basic } from "../oauth.ts";
import { readResponse } from "../read-response.ts";

const PASSING_STATUSES = [429, 502, 503, 504];
const LONGEST_PAUSE_SECONDS = 2;

/** The arguments that no URL, query or header template uses. */
function unplaced({ config, invocation }: Use<ApiToolConfig>): [string, Json | undefined][] {
  const templates = [config.url, ...[...config.query, ...config.headers].map(({ value }) => value)];
  const placed = new Set(templates.flatMap(templateVariables).map(({ name }) => name));
  return Object.entries(invocation.arguments).filter(([name]) => !placed.has(name));
}

function bodyFor(use: Use<ApiToolConfig>): string | undefined {
  const { method, body, wrapIn } = use.config;
  if (method === "GET") return undefined;
  if (body.trim() !== "") {
    const filled = fillJson(body, use.valueOf);
    if (!filled.ok) throw new Fault("error", filled.message);
    return filled.value;
  }
  if (wrapIn !== "") return JSON.stringify({ [wrapIn]: use.invocation.arguments });
  const rest = unplaced(use);
  return method === "DELETE" && rest.length === 0 ? undefined : JSON.stringify(Object.fromEntries(rest));
}

function authorise(use: Use<ApiToolConfig>, headers: Headers): void {
  const { auth, token, keyHeader, username, password } = use.config;
  if (auth === "bearer")
    setHeader(
      headers,
      "Authorization",
      `Bearer ${fill(use, token)
        .trim()
        .replace(/^Bearer\s+/i, "")}`,
    );
  if (auth === "api-key") setHeader(headers, keyHeader, fill(use, token));
  if (auth === "basic")
    setHeader(headers, "Authorization", basic(use, fill(use, username), fill(use, password)));
}

/** Seconds to wait before the one retry, if the failure is transient and the wait is short. */
function pauseAfter({ status, headers }: Response): number | undefined {
  const seconds = Number(headers.get("retry-after") ?? (status === 429 ? NaN : 0.2));
  return PASSING_STATUSES.includes(status) && seconds <= LONGEST_PAUSE_SECONDS ? seconds : undefined;
}

async function exchange(use: Use<ApiToolConfig>, signal: AbortSignal): Promise<Json> {
  const { config, vault } = use;
  const { method } = config;
  const url = urlFor(use, config.url, config.query);
  for (const [name, value] of method === "GET" ? unplaced(use) : []) {
    for (const one of Array.isArray(value) ? (value as Json[]) : [value]) addQuery(url, name, asText(one));
  }
  const body = bodyFor(use);
  const headers = headersFor(use, config.headers);
  if (body !== undefined && !headers.has("Content-Type")) headers.set("Content-Type", "application/json");
  authorise(use, headers);

  const guarded = guardedFetch(use.fetch, { mayLeaveFor: (next) => vault.scrub(next) === next });
  const send = (token?: string): Promise<Response> => {
    if (token !== undefined) setHeader(headers, "Authorization", `Bearer ${token}`);
    return guarded(url, { method, headers, body, signal });
  };
  const token = config.auth === "oauth" ? await accessToken(use) : undefined;
  let response = await send(token);
  // A 401 had no effect, so even a non-idempotent request can be retried.
  if (response.status === 401 && token !== undefined) {
    await response.body?.cancel();
    response = await send(await accessToken(use, token));
  }
  const pause = changesSomething(config) ? undefined : pauseAfter(response);
  if (pause !== undefined) {
    await response.body?.cancel();
    await sleep(pause * 1000, undefined, { signal });
    response = await send();
  }
  return readResponse(url.host, response);
}

export const connector = libraryConnector<ApiToolConfig>(async (use) => {
  const { timeoutSeconds } = use.config;
  if (timeoutSeconds <= 0) return exchange(use, use.signal);
  const own = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  return exchange(use, AbortSignal.any([use.signal, own])).catch((error: unknown) => {
    throw own.aborted ? new Fault("timeout", `There was no answer within ${timeoutSeconds} s.`) : error;
  });
});
