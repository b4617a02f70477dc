import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { describe, expect, test } from "vitest";
import { contextOf, ScriptedCall, step } from "../../nodes/scripted-call.testing.ts";
import { builtInConnectors } from "../built-in-connectors.ts";
import { modelEndpoint } from "../model/endpoint.testing.ts";
import { openModel } from "../model/model.ts";
import { fixedSecrets, Vault } from "../secrets/vault.ts";
import { runAfterCall } from "../use-item.ts";
import { answerLive, callWith, closing, sentTo, serve } from "../library.testing.ts";
import { sendJson } from "../http/loopback.testing.ts";
import { shopServer } from "./mcp-server.testing.ts";
import { discoverTools } from "./built-in/mcp.ts";

describe("MCP", () => {
  async function shop(value = "mcp-key-123") {
    const server = await closing(shopServer("mcp-key-123"));
    const secrets = fixedSecrets({ key: { value, hosts: [server.url] } });
    const config = {
      url: server.url,
      query: [],
      headers: [{ name: "Authorization", value: "Bearer {{vars.key}}" }],
    };
    const tools = await discoverTools(config, new Vault(secrets), fetch, AbortSignal.timeout(20_000));
    return { config: { ...config, tools }, secrets };
  }

  test("discovered tools are offered under callable names, less a reserved one, and run", async () => {
    const { config, secrets } = await shop();
    const call = callWith("mcp-server", config);
    expect(call.view.tools.map(({ name }) => name)).toEqual(["stock_check", "refund"]);
    expect((await answerLive(call.useTool("stock_check", { sku: "A1" }), { secrets })).data).toEqual({
      sku: "A1",
      left: 4,
    });
    await answerLive(call.useTool("refund"), { secrets });
    expect(call.result).toBe("refund failed. Refunds are closed");
  });

  test("a simulated call runs only tools that look something up", async () => {
    const { config, secrets } = await shop();
    const simulated = () => callWith("mcp-server", config, { mode: "simulation" });
    expect(await answerLive(simulated().useTool("refund"), { secrets })).toBeUndefined();
    expect((await answerLive(simulated().useTool("stock_check", { sku: "A" }), { secrets })).outcome).toBe(
      "done",
    );
  });

  test("a server of the older event stream transport is reached too", async () => {
    let transport;
    const server = await serve(async ({ method, url, body }, response) => {
      if (method === "GET") {
        const older = new McpServer({ name: "old", version: "1" });
        older.registerTool("ping", {}, () => ({ content: [] }));
        await older.connect((transport = new SSEServerTransport("/messages", response)));
      } else if (url.startsWith("/messages"))
        await transport.handlePostMessage(response.req, response, JSON.parse(body));
      else response.writeHead(405).end();
    });
    const config = { url: server.url, query: [], headers: [] };
    expect(
      await discoverTools(config, new Vault(fixedSecrets({})), fetch, AbortSignal.timeout(20_000)),
    ).toMatchObject([{ name: "ping", readOnly: false }]);
  });

  test("a refused key and a huge reply are plain errors", async () => {
    await expect(shop("wrong")).rejects.toThrow("refused the key");
    const { config, secrets } = await shop();
    const library = [{ id: "m", kind: "mcp-server", name: "Shop", config }];
    const call = new ScriptedCall(
      contextOf([step("Use", "use-tool", { item: "m", tool: "web_search" })], { library }),
    );
    expect((await answerLive(call, { secrets })).error).toContain("larger than the limit");
  });
});

describe("WhatsApp", () => {
  const config = {
    phoneNumberId: "106540",
    token: "{{vars.wa}}",
    template: "order",
    parameters: [{ value: "{{name}}" }],
  };
  const secrets = fixedSecrets({ wa: { value: "EAAG-token", hosts: ["graph.facebook.com"] } });
  const send = (graph, more, mode) =>
    answerLive(
      callWith(
        "whatsapp",
        { ...config, ...more },
        { mode, callerNumber: "+14155550132", variables: { name: "Ann\nLee" } },
      ).useTool("tool"),
      { secrets, fetch: sentTo(graph, "graph.facebook.com") },
    );

  test("a template goes to the caller in production, and only to the test number otherwise", async () => {
    const graph = await serve(() => ({ messaging_product: "whatsapp", messages: [{ id: "wamid.1" }] }));
    expect(await send(graph, {}, "simulation")).toBeUndefined();
    await send(graph, { testNumber: "+14155550100" }, "simulation");
    expect((await send(graph, { testNumber: "+14155550100" }, "live")).data).toEqual({
      sent: true,
      id: "wamid.1",
    });
    expect(graph.received.map(({ body }) => JSON.parse(body).to)).toEqual(["+14155550100", "+14155550132"]);
    expect(graph.received[1]).toMatchObject({
      url: "/v24.0/106540/messages",
      headers: { authorization: "Bearer EAAG-token" },
    });
    expect(JSON.parse(graph.received[1].body).template).toEqual({
      name: "order",
      language: { code: "en_US" },
      components: [{ type: "body", parameters: [{ type: "text", text: "Ann Lee" }] }],
    });
  });

  test.each([
    [190, "refused"],
    [130429, "rate-limited"],
    [132001, "error"],
  ])("code %i is %s, and is not retried", async (code, outcome) => {
    const graph = await serve((_request, response) =>
      sendJson(response, { error: { message: "No", code } }, 400),
    );
    expect((await send(graph, {}, "live")).outcome).toBe(outcome);
    expect(graph.received).toHaveLength(1);
  });
});

describe("the web tools", () => {
  const agentWith = (kind) =>
    new ScriptedCall(contextOf([step("Ava", "agent", {}, {}, { tools: [{ id: "t", kind, config: {} }] })]));
  const secrets = fixedSecrets({
    SERPER_API_KEY: { value: "serper-key", hosts: ["google.serper.dev"] },
    FIRECRAWL_API_KEY: { value: "fc-key-1", hosts: ["api.firecrawl.dev"] },
  });

  test("search asks Serper, or says that it is not configured", async () => {
    const serper = await serve(() => ({
      news: [{ title: "T", link: "https://example.com/a", snippet: "S", date: "1 day ago" }],
    }));
    const call = agentWith("web-search");
    const options = { fetch: sentTo(serper, "google.serper.dev") };
    await answerLive(call.useTool("web_search", { query: "q", type: "news" }), options);
    expect(call.result).toBe("web_search is not configured");
    const { data } = await answerLive(call.useTool("web_search", { query: "q", type: "news" }), {
      ...options,
      secrets,
    });
    expect(data.results).toEqual([{ title: "T", url: "https://example.com/a", snippet: "S · 1 day ago" }]);
    expect(serper.received).toMatchObject([
      { url: "/news", body: '{"q":"q"}', headers: { "x-api-key": "serper-key" } },
    ]);
  });

  test("a page comes through Firecrawl, and an error page is a failure", async () => {
    const firecrawl = await serve(({ body }) => ({
      success: true,
      data: { markdown: "# Hi", metadata: { statusCode: body.includes("gone") ? 404 : 200 } },
    }));
    const call = agentWith("retrieve-webpage");
    const read = (url) =>
      answerLive(call.useTool("retrieve_webpage", { url }), {
        secrets,
        fetch: sentTo(firecrawl, "api.firecrawl.dev"),
      });
    await read("https://example.com/");
    expect(call.result).toBe("# Hi");
    expect(firecrawl.received[0]).toMatchObject({
      url: "/v2/scrape",
      headers: { authorization: "Bearer fc-key-1" },
    });
    expect((await read("https://example.com/gone")).error).toContain("404");
  });
});

describe("knowledge bases", () => {
  const documents = [
    {
      name: "help.md",
      text: "# Returns\nSend it back within 30 days.\n\n# Delivery\nParcels arrive in two days.\n\n# Café\nWhat do you do if you are in the shop?",
    },
    { name: "zh.txt", text: "退货期限为三十天。" },
  ];
  const ask = async (query, more = {}, options = {}) =>
    (
      await answerLive(
        callWith("knowledge-base", { documents, topK: 1, ...more }).useTool("search_tool", { query }),
        options,
      )
    ).data.passages.map(({ text }) => text.slice(0, 6));

  test.each([
    ["What do I do if I am returning it?", ["# Retu"]],
    ["deliveries", ["# Deli"]],
    ["cafe", ["# Café"]],
    ["退货", ["退货期限为三"]],
    ["warranty", []],
  ])("keywords answer %s", async (query, found) => {
    expect(await ask(query)).toEqual(found);
  });

  test("meaning embeds each document once", async () => {
    const endpoint = await closing(
      modelEndpoint(() => "", { embed: (text) => (/Parcels|shipping/.test(text) ? [1, 0] : [0.1, 5]) }),
    );
    const model = openModel({ baseUrl: endpoint.url, model: "m", embeddingModel: "e" });
    expect(await ask("shipping", { search: "meaning" }, { model })).toEqual(["# Deli"]);
    await ask("shipping", { search: "meaning" }, { model });
    expect(endpoint.received).toHaveLength(4);
  });
});

describe("skills", () => {
  test("one sees its own instructions and the conversation, and fills variables", async () => {
    const endpoint = await closing(modelEndpoint(() => '```json\n{"mood": "calm"}\n```'));
    const call = callWith("skill", {
      instructions: "Judge the mood.",
      responseFields: [{ path: "mood", variable: "mood" }],
    })
      .say("All good")
      .useTool("tool");
    await answerLive(call, { model: openModel({ baseUrl: endpoint.url, model: "m" }) });
    expect(call.variables.mood).toBe("calm");
    expect(endpoint.received[0].body).toMatch(/Judge the mood.*Caller: All good/);
    expect(endpoint.received[0].body).not.toContain("Help.");
  });

  test.each([
    ["after", 1],
    ["both", 1],
    ["during", 0],
  ])("a skill for %s the call runs %i times once it is over", async (when, times) => {
    const endpoint = await closing(modelEndpoint(() => "A summary"));
    const options = {
      model: openModel({ baseUrl: endpoint.url, model: "m" }),
      connectors: builtInConnectors(),
    };
    const call = callWith("skill", { instructions: "Sum up.", when });
    expect(await runAfterCall(call.program, call.state, options)).toEqual([]);
    call.hangUp();
    expect(await runAfterCall(call.program, call.state, options)).toEqual(
      Array(times).fill({ name: "tool", answer: { outcome: "done", data: "A summary" } }),
    );
  });
});
