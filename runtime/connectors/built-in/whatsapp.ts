import { isE164 } from "../../../engine/checks/address.ts";
import { valueAt, type Json } from "../../../utils/json.ts";
import { asText, jsonOrText } from "../../../utils/json-text.ts";
import { GRAPH_VERSION, WHATSAPP_HOST, type WhatsAppConfig } from "../../../nodes/whatsapp/kind.ts";
import { Fault, statusFault } from "../../connector.ts";
import { guardedFetch } from "../../http/guarded-fetch.ts";
import { fill, libraryConnector } from "../library-connector.ts";
import { postJson, textOf } from "../read-response.ts";

// The Cloud API returns status 400 for most errors, and distinguishes them by these codes.
const EXPIRED_TOKEN = 190;
const RATE_LIMITS = [4, 80_007, 130_429, 131_048, 131_056];

export const connector = libraryConnector<WhatsAppConfig>(async (use) => {
  const { config } = use;
  // A secret may be used only as the token, never in a message that a recipient would see.
  const plain = (template: string): string =>
    fill({ valueOf: (part) => (part.type === "secret" ? null : use.valueOf(part)) }, template);
  const to = (use.state.context.setup.mode === "live" ? plain(config.to) : config.testNumber).replace(
    /[\s().-]/g,
    "",
  );
  if (!isE164(to))
    throw new Fault(
      "error",
      `Nothing was sent, because "${to}" is not a full phone number such as +14155550132.`,
    );
  const parameters = config.parameters.map(({ name, value }, index) => {
    // WhatsApp refuses a value that is empty, or holds a line break, a tab or a run of spaces.
    const text = plain(value).replace(/\s+/g, " ").trim();
    if (text === "")
      throw new Fault("error", `Nothing was sent, because value ${index + 1} of the template is empty.`);
    return { type: "text", text, ...(name && { parameter_name: name }) };
  });
  const template = {
    name: config.template,
    language: { code: config.language },
    ...(parameters.length > 0 && { components: [{ type: "body", parameters }] }),
  };
  const response = await guardedFetch(use.fetch)(
    `https://${WHATSAPP_HOST}/${GRAPH_VERSION}/${encodeURIComponent(config.phoneNumberId.trim())}/messages`,
    postJson(
      { messaging_product: "whatsapp", to, type: "template", template },
      { Authorization: `Bearer ${fill(use, config.token).trim()}` },
      use.signal,
    ),
  );
  const body = jsonOrText(await textOf(response));
  const read = (...path: (string | number)[]): string => asText(valueAt(body, path) as Json);
  if (!response.ok) {
    const code = Number(read("error", "code"));
    const status = code === EXPIRED_TOKEN ? 401 : RATE_LIMITS.includes(code) ? 429 : response.status;
    throw statusFault(
      "WhatsApp",
      status,
      `${read("error", "message")} ${read("error", "error_data", "details")}`,
    );
  }
  if (read("messages", 0, "id") === "")
    throw new Fault("unreadable", "WhatsApp did not confirm the message.");
  return { sent: true, id: read("messages", 0, "id") };
});
