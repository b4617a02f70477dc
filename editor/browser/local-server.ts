import { valueAt } from "../../utils/json.ts";
import type { Failure } from "../../utils/result.ts";

/** A failure's `status` is 0 when the server did not answer. */
export type Answer<T> = { ok: true; value: T } | (Failure & { status: number });

export interface LocalServer {
  /** `path` is what follows /api/. */
  fetch(path: string, init?: RequestInit): Promise<Response>;
  /** Sends JSON and reads JSON. */
  request<T>(
    method: "GET" | "POST" | "PUT" | "DELETE",
    path: string,
    body?: unknown,
    init?: RequestInit,
  ): Promise<Answer<T>>;
}

export const NOT_ANSWERING = "Callboard's local server is not answering. Start it again.";

function tokenIn(page: Document): string | undefined {
  return page.querySelector<HTMLMetaElement>('meta[name="callboard-token"]')?.content;
}

let token = typeof document === "undefined" ? undefined : tokenIn(document);

async function fetchApi(path: string, init: RequestInit = {}): Promise<Response> {
  const send = (): Promise<Response> => {
    const headers = new Headers(init.headers);
    headers.set("X-Callboard-Token", token ?? "");
    return fetch(`/api/${path}`, { ...init, headers });
  };
  const response = await send();
  if (response.status !== 401) return response;
  // The server restarted with a new token, which its page contains.
  token = tokenIn(new DOMParser().parseFromString(await (await fetch("/")).text(), "text/html"));
  return send();
}

async function request<T>(
  method: string,
  path: string,
  body?: unknown,
  init?: RequestInit,
): Promise<Answer<T>> {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetchApi(path, { ...init, method, headers, body: JSON.stringify(body) });
    const value: unknown = await response.json();
    if (response.ok) return { ok: true, value: value as T };
    return { ok: false, status: response.status, message: String(valueAt(value, ["message"])) };
  } catch {
    return { ok: false, status: 0, message: NOT_ANSWERING };
  }
}

/** The server that `callboard open` runs. There is none when the editor is a static site. */
export const localServer: LocalServer | undefined = token ? { fetch: fetchApi, request } : undefined;
