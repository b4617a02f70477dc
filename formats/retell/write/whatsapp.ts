import { parseTemplate } from "../../../expression-lang/index.ts";
import type { LibraryItem, Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { GRAPH_VERSION, whatsapp, WHATSAPP_HOST } from "../../../nodes/whatsapp/kind.ts";
import type { RetellWriter } from "./writer.ts";

/** A script that sends the template, with the same checks as our own connector. */
export function whatsAppCode(writer: RetellWriter, step: Step, item: LibraryItem): string {
  const config = readConfig(whatsapp.form, item.config);
  const quoted = (text: string): string => JSON.stringify(text);
  // Secrets are dropped, so that none can reach a recipient.
  const filled = (template: string): string => {
    const parts = parseTemplate(template).flatMap((part) => {
      if (part.type === "secret") return [];
      return part.type === "text" ? quoted(part.text) : `dv[${quoted(writer.variables.nameOf(part.name))}]`;
    });
    return `[${parts.join(", ")}].join("")`;
  };
  const isTest = writer.numbers === "test";
  if (isTest && config.testNumber === "")
    writer.report.unsupported(step, `${item.name} has no test number, so a test export cannot send it.`);
  writer.report.rewritten(step, `${item.name} is code that calls WhatsApp.`);
  const values = config.parameters.map(
    ({ name, value }) => `value(${filled(value)}${name && `, ${quoted(name)}`})`,
  );
  const url = `https://${WHATSAPP_HOST}/${GRAPH_VERSION}/${encodeURIComponent(config.phoneNumberId.trim())}/messages`;
  return `const to = ${filled(isTest ? config.testNumber : config.to)}.replace(/[\\s().-]/g, "");
const value = (text, parameter_name) => ({ type: "text", text: text.replace(/\\s+/g, " ").trim(), parameter_name });
const parameters = [${values.join(", ")}];
if (!/^\\+[1-9]\\d{6,14}$/.test(to)) throw new Error("Nothing was sent: there is no full phone number.");
if (parameters.some(({ text }) => text === "")) throw new Error("Nothing was sent: a value is empty.");
const template = { name: ${quoted(config.template)}, language: { code: ${quoted(config.language)} } };
if (parameters.length > 0) template.components = [{ type: "body", parameters }];
const response = await fetch(${quoted(url)}, {
  method: "POST",
  headers: { Authorization: ${quoted(`Bearer ${config.token.trim()}`)}, "Content-Type": "application/json" },
  body: JSON.stringify({ messaging_product: "whatsapp", to, type: "template", template }),
});
if (!response.ok) throw new Error("WhatsApp refused the message.");
return { sent: true, id: (await response.json()).messages[0].id };`;
}
