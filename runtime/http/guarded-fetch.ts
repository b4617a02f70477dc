import { Fault } from "../connector.ts";

/** Set on every connector request. The local server refuses these, so a tool cannot read its token or approve a host. */
export const CONNECTOR_HEADER = "X-Callboard-Connector";
const LARGEST_RESPONSE = 1_000_000;
const REDIRECTS = 5;

export interface Guards {
  bytes?: number;
  /** Whether to follow a cross-origin redirect to this URL. It is then fetched with no headers and no body. */
  mayLeaveFor?(url: string): boolean;
}

function limited(response: Response, bytes: number): Response {
  let read = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      read += chunk.length;
      if (read > bytes)
        throw new Fault("unreadable", `The reply is larger than the limit of ${bytes / 1e6} MB.`);
      controller.enqueue(chunk);
    },
  });
  return response.body ? new Response(response.body.pipeThrough(counter), response) : response;
}

/** A `fetch` that limits the response's size, and sends no headers or body across a cross-origin redirect. */
export function guardedFetch(
  send: typeof fetch,
  { bytes = LARGEST_RESPONSE, mayLeaveFor }: Guards = {},
): typeof fetch {
  return async (input, first = {}) => {
    let url = new URL(input instanceof Request ? input.url : input);
    let init = first;
    for (let hop = 0; hop <= REDIRECTS; hop++) {
      const { host } = url;
      const headers = new Headers(init.headers);
      headers.set(CONNECTOR_HEADER, "1");
      const response = await send(url, { ...init, headers, redirect: "manual" }).catch((error: Error) => {
        first.signal?.throwIfAborted();
        const { code, message } = (error.cause ?? error) as NodeJS.ErrnoException;
        throw new Fault("error", `${host} could not be reached (${code ?? message}).`);
      });
      const { status } = response;
      const location = [301, 302, 303, 307, 308].includes(status) ? response.headers.get("location") : null;
      if (location === null) return limited(response, bytes);
      await response.body?.cancel();
      const next = new URL(location, url);
      // Follows the Fetch standard, so that a redirected POST is not repeated.
      if (status === 303 || (status < 303 && init.method === "POST"))
        init = { ...init, method: "GET", body: undefined };
      if (next.origin !== url.origin) {
        const plain = (init.method ?? "GET") === "GET" && [url.protocol, "https:"].includes(next.protocol);
        if (!plain || !mayLeaveFor?.(next.href))
          throw new Fault(
            "error",
            `${host} redirected to ${next.host}, where the request may not go. Use that address if you trust it.`,
          );
        init = { signal: init.signal };
      }
      url = next;
    }
    throw new Fault("error", `The address redirected more than ${REDIRECTS} times.`);
  };
}
