import { isJsonObject, valueAt, type Json } from "../../../utils/json.ts";
import { asText } from "../../../utils/json-text.ts";
import type { WebSearchPayload } from "../../../nodes/web-search/service.ts";
import { Fault, type Connector } from "../../connector.ts";
import { SERVICE_KEYS } from "../../secrets/service-keys.ts";
import { guardedFetch } from "../../http/guarded-fetch.ts";
import { postJson, readResponse } from "../read-response.ts";

const MOST_RESULTS = 10;

export const connector: Connector = async ({ payload }, { vault, fetch }, signal) => {
  if (!vault.has("SERPER_API_KEY")) return { outcome: "not_configured" };
  const { query, type } = payload as WebSearchPayload;
  const host = SERVICE_KEYS.SERPER_API_KEY;
  const request = postJson({ q: query }, { "X-API-KEY": vault.reveal("SERPER_API_KEY", [host]) }, signal);
  const body = await readResponse(
    "Serper",
    await guardedFetch(fetch)(`https://${host}/${encodeURIComponent(type)}`, request),
  );
  const listed = valueAt(body, [type === "search" ? "organic" : type]);
  if (!Array.isArray(listed)) throw new Fault("unreadable", "Serper's reply held no list of results.");
  const results = [valueAt(body, ["answerBox"]), ...(listed as Json[])]
    .filter(isJsonObject)
    .slice(0, MOST_RESULTS)
    .map(({ title, link, imageUrl, answer, snippet, price, date, source }) => ({
      title: asText(title),
      url: asText(type === "images" ? imageUrl : link),
      snippet: [answer, snippet, price, date, source].map(asText).filter(Boolean).join(" · "),
    }));
  return results.length > 0 ? { outcome: "found", data: { results } } : { outcome: "nothing" };
};
