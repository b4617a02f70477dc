import { Globe } from "lucide";
import { isJsonObject } from "../../utils/json.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { excerpt } from "../../utils/text.ts";
import { finish, wait } from "../../engine/call/move.ts";
import { showHint, withHint } from "../thinking-hint/hint.ts";
import { pageText } from "./page-text.ts";
import { RETRIEVE_WEBPAGE, RETRIEVE_WEBPAGE_OUTCOMES, type RetrieveWebpagePayload } from "./service.ts";

export const retrieveWebpage = defineKind({
  kind: "retrieve-webpage",
  label: "Retrieve a webpage",
  description: "Lets the agent read a page. Live calls need the secret FIRECRAWL_API_KEY.",
  icon: Globe,
  colour: "pink",
  group: "Web",
  form: {},
  tool: {
    reserves: ["retrieve_webpage"],
    offer: (_config, { channel }) => [
      withHint(channel, "Reading the page…", {
        name: "retrieve_webpage",
        description: "Fetch one webpage and read it as Markdown.",
        parameters: {
          type: "object",
          properties: { url: { type: "string", description: "The full address, starting with https://." } },
          required: ["url"],
        },
        examples: [{ url: "https://example.com/" }],
      }),
    ],
  },
  services: [
    {
      id: RETRIEVE_WEBPAGE,
      repeatable: true,
      builtIn: { label: "Retrieve a webpage", sends: "Sends addresses to Firecrawl" },
    },
  ],
  behaviour: {
    fetching: {
      enter(call, { tool }) {
        const { url, thinking_hint: hint } = tool?.arguments ?? {};
        const payload: RetrieveWebpagePayload = { url: (url as string).trim() };
        if (!/^https?:\/\/[^\s/?#]\S*$/i.test(payload.url))
          return finish(
            "refused",
            "Nothing was fetched: url must be a full address, such as https://example.com/page.",
          );
        showHint(call, hint);
        const question = `What does ${excerpt(payload.url, 60)} give?`;
        return wait({
          type: "outside",
          service: RETRIEVE_WEBPAGE,
          question,
          payload,
          outcomes: RETRIEVE_WEBPAGE_OUTCOMES,
        });
      },
      answered(_call, { answer: { outcome, data } }) {
        if (outcome === "not_configured") return finish(outcome, "retrieve_webpage is not configured");
        const page = isJsonObject(data) ? data.markdown : data;
        return outcome === "retrieved" && typeof page === "string"
          ? finish(outcome, pageText(page) || "The page is empty.")
          : finish("failed", "The page could not be fetched.");
      },
    },
  },
});
