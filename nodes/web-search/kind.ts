import { Search } from "lucide";
import { defineKind } from "../../engine/kinds/kind.ts";
import { excerpt } from "../../utils/text.ts";
import { finish, wait } from "../../engine/call/move.ts";
import { pageText } from "../retrieve-webpage/page-text.ts";
import { showHint, withHint } from "../thinking-hint/hint.ts";
import { SEARCH_TYPES, WEB_SEARCH, WEB_SEARCH_OUTCOMES, type WebSearchPayload } from "./service.ts";

export const webSearch = defineKind({
  kind: "web-search",
  label: "Web search",
  description: "Lets the agent search the web. Live calls need the secret SERPER_API_KEY.",
  icon: Search,
  colour: "pink",
  group: "Web",
  form: {},
  tool: {
    reserves: ["web_search"],
    offer: (_config, { channel }) => [
      withHint(channel, "Searching the web…", {
        name: "web_search",
        description: "Search the web for current information.",
        parameters: {
          type: "object",
          properties: {
            query: { type: "string", description: "What to search for. Operators such as site: work." },
            type: { type: "string", enum: SEARCH_TYPES },
          },
          required: ["query", "type"],
        },
        lenient: ["type"],
        examples: [{ query: "weather this weekend", type: "search" }],
      }),
    ],
  },
  services: [
    { id: WEB_SEARCH, repeatable: true, builtIn: { label: "Web search", sends: "Sends queries to Serper" } },
  ],
  behaviour: {
    searching: {
      enter(call, { tool }) {
        const { query, type, thinking_hint: hint } = tool?.arguments ?? {};
        const payload: WebSearchPayload = {
          query: (query as string).trim(),
          type: SEARCH_TYPES.find((known) => known === type) ?? "search",
        };
        if (payload.query === "") return finish("refused", "Nothing was searched for: query was empty.");
        showHint(call, hint);
        const question = `What does the search for “${excerpt(payload.query, 60)}” give?`;
        return wait({
          type: "outside",
          service: WEB_SEARCH,
          question,
          payload,
          outcomes: WEB_SEARCH_OUTCOMES,
        });
      },
      answered(_call, { answer: { outcome, data } }) {
        if (outcome === "not_configured") return finish(outcome, "web_search is not configured");
        if (outcome === "nothing") return finish(outcome, "The search found nothing.");
        return outcome === "found" && data
          ? finish(outcome, pageText(data))
          : finish("failed", "The search failed.");
      },
    },
  },
});
