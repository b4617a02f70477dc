import { valueAt, type Json } from "../../../utils/json.ts";
import type { RetrieveWebpagePayload } from "../../../nodes/retrieve-webpage/service.ts";
import { asText } from "../../../utils/json-text.ts";
import { Fault, type Connector } from "../../connector.ts";
import { SERVICE_KEYS } from "../../secrets/service-keys.ts";
import { guardedFetch } from "../../http/guarded-fetch.ts";
import { postJson, readResponse } from "../read-response.ts";

export const connector: Connector = async ({ payload }, { vault, fetch }, signal) => {
  if (!vault.has("FIRECRAWL_API_KEY")) return { outcome: "not_configured" };
  const { url } = payload as RetrieveWebpagePayload;
  const host = SERVICE_KEYS.FIRECRAWL_API_KEY;
  const request = postJson(
    { url, formats: ["markdown"] },
    { Authorization: `Bearer ${vault.reveal("FIRECRAWL_API_KEY", [host])}` },
    signal,
  );
  const body = await readResponse(
    "Firecrawl",
    await guardedFetch(fetch)(`https://${host}/v2/scrape`, request),
  );
  const markdown = valueAt(body, ["data", "markdown"]);
  // Firecrawl reports success even when the page itself returned an error status.
  const status = Number(valueAt(body, ["data", "metadata", "statusCode"]));
  if (status >= 400) throw new Fault("error", `The page answered with an error (${status}).`);
  if (typeof markdown !== "string")
    throw new Fault("unreadable", `Firecrawl gave no page. ${asText(valueAt(body, ["error"]) as Json)}`);
  return { outcome: "retrieved", data: { markdown } };
};
