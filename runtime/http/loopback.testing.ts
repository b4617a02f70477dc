import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Loopback {
  url: string;
  received: Received[];
  close(): void;
}

export function sendJson(response: ServerResponse, body: unknown, status = 200, headers: object = {}): void {
  response.writeHead(status, { "Content-Type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** A server for one test. What `reply` returns is sent as JSON, unless it has begun a reply itself or returns nothing. */
export async function loopback(
  reply: (request: Received, response: ServerResponse) => unknown,
): Promise<Loopback> {
  const received: Received[] = [];
  const server = createServer((incoming, response) => {
    void text(incoming).then(async (body) => {
      const request = {
        method: incoming.method ?? "",
        url: incoming.url ?? "",
        headers: incoming.headers,
        body,
      };
      received.push(request);
      const value: unknown = await reply(request, response);
      if (value !== undefined && !response.headersSent) sendJson(response, value);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received,
    close: () => server.close().closeAllConnections(),
  };
}
