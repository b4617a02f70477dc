import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as z from "zod";
import { loopback, sendJson, type Loopback } from "../http/loopback.testing.ts";

const said = (text: string): { content: { type: "text"; text: string }[] } => ({
  content: [{ type: "text", text }],
});

/** A real MCP server, from the SDK, that requires `apiKey` if one is given. */
export function shopServer(apiKey?: string): Promise<Loopback> {
  return loopback(async ({ headers, body }, response) => {
    if (apiKey && headers.authorization !== `Bearer ${apiKey}`) return sendJson(response, {}, 401);
    const server = new McpServer({ name: "shop", version: "1" });
    const annotations = { readOnlyHint: true };
    server.registerTool(
      "stock.check",
      { description: "How many are in stock", inputSchema: { sku: z.string() }, annotations },
      ({ sku }) => said(JSON.stringify({ sku, left: 4 })),
    );
    server.registerTool("refund", { description: "Refund an order" }, () => ({
      ...said("Refunds are closed"),
      isError: true,
    }));
    server.registerTool("web_search", { annotations }, () => said("x".repeat(1_100_000)));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    return transport.handleRequest(response.req, response, body ? JSON.parse(body) : undefined);
  });
}
