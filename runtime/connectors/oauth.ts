import { parseTemplate } from "../../expression-lang/index.ts";
import { valueAt, type Json } from "../../utils/json.ts";
import type { ApiToolConfig } from "../../nodes/api-tool/form.ts";
import { asText, jsonOrText } from "../../utils/json-text.ts";
import { Fault, statusFault } from "../connector.ts";
import { urlFor } from "./addressing.ts";
import { guardedFetch } from "../http/guarded-fetch.ts";
import { fill, type Use } from "./library-connector.ts";
import { textOf } from "./read-response.ts";

// RFC 6749: the refresh token grant (section 6) and the client credentials grant (section 4.4).

interface Grant {
  url: string;
  clientId: string;
  clientSecret: string;
  refreshToken: string;
  scope: string;
}

interface Token {
  value: string;
  expires: number;
  /** The refresh token for next time, which the provider may have rotated. */
  refreshToken: string;
}

const EARLY_MILLISECONDS = 30_000;
const SIGN_IN_MILLISECONDS = 20_000;

/** Keyed by the whole grant, so that only a request with the same secrets gets a cached token. Concurrent calls share one refresh. */
const tokens = new Map<string, Promise<Token>>();

export function basic({ vault }: Pick<Use<object>, "vault">, user: string, password: string): string {
  return `Basic ${vault.hide(Buffer.from(`${user}:${password}`).toString("base64"))}`;
}

async function signIn(
  use: Use<ApiToolConfig>,
  { url, clientId, clientSecret, refreshToken, scope }: Grant,
): Promise<Token> {
  const post = (more: Record<string, string>, headers?: Record<string, string>): Promise<Response> => {
    const fields = {
      grant_type: refreshToken ? "refresh_token" : "client_credentials",
      refresh_token: refreshToken,
      scope,
      ...more,
    };
    return guardedFetch(use.fetch)(url, {
      method: "POST",
      headers: { Accept: "application/json", ...headers },
      body: new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== "")),
      // Not the call's signal: aborting could lose the only copy of a rotated refresh token.
      signal: AbortSignal.timeout(SIGN_IN_MILLISECONDS),
    });
  };
  // The RFC requires providers to accept client credentials by Basic auth, but some accept them only in the body.
  let response = clientSecret
    ? await post(
        {},
        { Authorization: basic(use, encodeURIComponent(clientId), encodeURIComponent(clientSecret)) },
      )
    : undefined;
  if (!response || response.status === 400 || response.status === 401) {
    await response?.body?.cancel();
    response = await post({ client_id: clientId, client_secret: clientSecret });
  }
  const body = jsonOrText(await textOf(response));
  const read = (key: string): string => asText(valueAt(body, [key]) as Json);
  if (response.status === 429 || response.status >= 500)
    throw statusFault("The OAuth provider", response.status, "");
  if (read("access_token") === "")
    throw new Fault(
      "refused",
      `The OAuth provider gave no token (${response.status}). ${read("error")} ${read("error_description")}`,
    );
  const lasts = Number(read("expires_in")) * 1000 || Infinity;
  return {
    value: read("access_token"),
    expires: Date.now() + lasts - EARLY_MILLISECONDS,
    refreshToken: read("refresh_token") || refreshToken,
  };
}

/** An unexpired access token, other than the one that the service has just `refused`. */
export async function accessToken(use: Use<ApiToolConfig>, refused?: string): Promise<string> {
  const { config, vault } = use;
  const grant: Grant = {
    url: urlFor(use, config.tokenUrl).href,
    clientId: fill(use, config.clientId).trim(),
    clientSecret: fill(use, config.clientSecret).trim(),
    refreshToken: fill(use, config.refreshToken).trim(),
    scope: config.scope,
  };
  const key = JSON.stringify(grant);
  const cached = tokens.get(key);
  const last = await cached?.catch(() => undefined);
  if (last && last.expires > Date.now() && last.value !== refused) return vault.hide(last.value);
  if (tokens.get(key) === cached) {
    const refreshToken = vault.hide(last?.refreshToken ?? grant.refreshToken);
    const fresh = signIn(use, { ...grant, refreshToken }).then((token) => {
      const [part, ...more] = parseTemplate(config.refreshToken.trim());
      if (token.refreshToken !== refreshToken && part?.type === "secret" && more.length === 0) {
        vault.renew(part.name, token.refreshToken);
        tokens.set(JSON.stringify({ ...grant, refreshToken: token.refreshToken }), fresh);
      }
      return token;
    });
    tokens.set(key, fresh);
    // A failed refresh must not drop a rotated refresh token that only this cache holds.
    fresh.catch(() => last && tokens.set(key, Promise.resolve({ ...last, expires: 0 })));
  }
  return vault.hide((await (tokens.get(key) as Promise<Token>)).value);
}
