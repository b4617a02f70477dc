import { expect, test } from "vitest";
import { callWithTools, contextWithTools, tool } from "./tool-call.testing.ts";
import { checkProject } from "../engine/checks/check-project.ts";
import { hasErrors } from "../engine/document/problem.ts";
import { findStep } from "../engine/document/lookup.ts";
import { reservedToolNames } from "../engine/kinds/catalog.ts";
import { agentOf } from "../engine/kinds/traits.ts";
import { offeredTools } from "../engine/kinds/offered-tools.ts";
import { catalog } from "./index.ts";

const api = (name) => ({
  id: name,
  kind: "api-tool",
  name,
  config: { url: "https://example.com/", description: "Finds it." },
});
const use = (item, more = {}) => tool("use-tool", { item }, { id: item, ...more });
function offer(tools, library = []) {
  const ctx = contextWithTools(tools, { library });
  const agent = agentOf(ctx, findStep(ctx.project, "desk"));
  return offeredTools(ctx, { agent, channel: "phone", direction: "inbound", throughFlow: true, facts: {} });
}
const names = (tools, library) => offer(tools, library).offered.map(({ name }) => name);
const RESERVED = [...reservedToolNames(catalog)];

test("every tool is off until it is switched on", () =>
  expect([names([]), names([tool("web-search", {}, { off: true })])]).toEqual([[], []]));

test("the order is the designer's own tools, the time, then other built-ins", () =>
  expect(
    names(
      [tool("end"), use("orders"), tool("web-search"), tool("current-time"), use("stock")],
      [api("orders"), api("stock")],
    ),
  ).toEqual(["orders", "stock", "get_current_time", "end_call", "web_search"]));

test("the built-in names are reserved", () =>
  expect(RESERVED).toEqual(
    expect.arrayContaining([
      "update_contact",
      "lookup_contact",
      "switch_language",
      "check_callback_availability",
      "book_callback",
      "pause_recording",
      "resume_recording",
      "get_current_time",
      "web_search",
      "retrieve_webpage",
      "continue_on_phone",
      "set_thinking_hint",
      "bridge_transfer",
      "cancel_transfer",
    ]),
  ));

test.each(RESERVED)("a custom tool cannot be called %s, even while that tool is off", (name) => {
  expect(names([use(name)], [api(name)])).toEqual([]);
  expect(hasErrors(checkProject(contextWithTools([], { library: [api(name)] })))).toBe(true);
});

test("an MCP tool with a built-in name is left out, and the server's others stay", () => {
  const server = {
    id: "crm",
    kind: "mcp-server",
    name: "CRM",
    config: { url: "https://example.com/mcp", tools: [{ name: "lookup_contact" }, { name: "find_order" }] },
  };
  expect(offer([use("crm")], [server])).toMatchObject({
    offered: [{ name: "find_order" }],
    withheld: [{ label: "lookup_contact" }],
  });
});

test("a description replaces the default, and a note is appended", () => {
  const described = (more) => offer([tool("web-search", {}, more)]).offered[0].description;
  expect(described({ description: "Mine.", whenToUse: "For news." })).toBe("Mine.\n\nFor news.");
  expect(described({ description: " ", whenToUse: "For news." })).toBe(`${described({})}\n\nFor news.`);
});

test("a line is said as the tool starts, which then has the project's 15 seconds", () => {
  const call = callWithTools([tool("web-search", {}, { sayWhileRunning: "Let me see." })]).useTool(
    "web_search",
    { query: "a" },
  );
  expect([call.spoken.at(-1), call.request.deadline - call.state.context.now]).toEqual([
    "Let me see.",
    15_000,
  ]);
});
