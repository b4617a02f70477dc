import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Json } from "../../../utils/json.ts";
import { hostOf } from "../../../nodes/api-tool/address.ts";
import type { McpServerConfig, McpToolRow } from "../../../nodes/mcp-server/kind.ts";
import { jsonOrText } from "../../../utils/json-text.ts";
import { Fault, statusFault } from "../../connector.ts";
import type { Vault } from "../../secrets/vault.ts";
import { headersFor, urlFor } from "../addressing.ts";
import { guardedFetch } from "../../http/guarded-fetch.ts";
import { libraryConnector, type Use } from "../library-connector.ts";

const MOST_TOOLS = 500;
/** Only overrides the SDK's default timeout of 60 s. The abort signal enforces the real one. */
const NO_TIMEOUT = 3_600_000;
/** The statuses that, by the specification, mean that a server uses the older HTTP+SSE transport. */
const OLDER_SERVER = [400, 404, 405];

type Visit = Pick<Use<McpServerConfig>, "config" | "valueOf" | "fetch" | "signal">;

/** Opens a new MCP session for each use, so that no server-side state leaks between calls. */
async function inSession<T>(
  visit: Visit,
  work: (client: Client, options: { signal: AbortSignal; timeout: number }) => Promise<T>,
): Promise<T> {
  const url = urlFor(visit, visit.config.url, visit.config.query);
  const settings = {
    fetch: guardedFetch(visit.fetch),
    requestInit: { headers: Object.fromEntries(headersFor(visit, visit.config.headers)) },
  };
  const options = { signal: visit.signal, timeout: NO_TIMEOUT };
  const transport = new StreamableHTTPClientTransport(url, settings);
  let client = new Client({ name: "callboard", version: "1" });
  const close = (): void => void client.close();
  visit.signal.addEventListener("abort", close);
  try {
    await client.connect(transport, options).catch(async (error: unknown) => {
      if (!(error instanceof StreamableHTTPError && OLDER_SERVER.includes(error.code ?? 0))) throw error;
      client = new Client({ name: "callboard", version: "1" });
      await client.connect(new SSEClientTransport(url, settings), options).catch(() => Promise.reject(error));
    });
    // An event stream that breaks off is reported only here. Its request would otherwise hang.
    const broken = new Promise<never>((_resolve, reject) => {
      client.onerror = (error) =>
        /larger than the limit/.test(error.message) && reject(new Fault("unreadable", error.message));
    });
    return await Promise.race([work(client, options), broken]);
  } catch (error) {
    if (error instanceof Fault) throw error;
    const { message } = error as Error;
    if (error instanceof StreamableHTTPError && (error.code ?? 0) >= 400)
      throw statusFault(url.host, error.code ?? 0, "");
    throw new Fault("error", `The MCP server at ${url.host} failed: ${message}`);
  } finally {
    visit.signal.removeEventListener("abort", close);
    // Ends the session in the background, without waiting long for a server that ignores it.
    const timer = setTimeout(close, 2000).unref();
    void transport
      .terminateSession()
      .catch(() => undefined)
      .finally(() => {
        clearTimeout(timer);
        close();
      });
  }
}

export const connector = libraryConnector<McpServerConfig>((use) =>
  inSession(use, async (client, options) => {
    const { tool: name, arguments: given } = use.invocation;
    const { content, structuredContent, isError } = (await client.callTool(
      { name, arguments: given },
      undefined,
      options,
    )) as CallToolResult;
    const text = content
      .map((part) =>
        part.type === "text"
          ? part.text
          : part.type === "resource" && "text" in part.resource
            ? part.resource.text
            : `(${part.type} left out)`,
      )
      .join("\n");
    if (isError) throw new Fault("error", text || "The tool reported an error.");
    return (structuredContent as Json | undefined) ?? jsonOrText(text);
  }),
);

/** Every tool that a server lists, over all its pages. */
export function discoverTools(
  config: McpServerConfig,
  vault: Vault,
  send: typeof fetch,
  signal: AbortSignal,
): Promise<McpToolRow[]> {
  const valueOf: Visit["valueOf"] = ({ type, name }) =>
    type === "secret" ? vault.reveal(name, hostOf(config.url)) : null;
  return inSession({ config, valueOf, fetch: send, signal }, async (client, options) => {
    const rows: McpToolRow[] = [];
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ cursor }, options);
      for (const { name, description = "", inputSchema, annotations } of page.tools)
        rows.push({
          name,
          description,
          parameters: inputSchema as Json,
          readOnly: annotations?.readOnlyHint === true,
          sample: "",
        });
      if (rows.length > MOST_TOOLS)
        throw new Fault("unreadable", `The server lists more than ${MOST_TOOLS} tools.`);
      cursor = page.nextCursor;
    } while (cursor);
    return rows;
  });
}
