import { addVendorOnlyParts } from "../toolkit/source-info.ts";
import { addMissingTools } from "../toolkit/import/missing-parts.ts";
import { addDestination, dialTarget, offerTransfer } from "../toolkit/import/destinations.ts";
import { hasPlaceholder } from "../../expression-lang/index.ts";
import { isJsonObject, withValueAt, type JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { fixedLine, type ProjectBuilder } from "../toolkit/import/builder.ts";
import { at, without, listOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { ELEVENLABS, PROMPT, SYSTEM_TOOLS } from "./dialect.ts";
import { isDefinedTool, readWebhook } from "./read-webhook.ts";

/** From a phone node, or from a row of the transfer tool. */
export function readTransfer(builder: ProjectBuilder, id: string, given: JsonObject): Step {
  const target = objectOf(given.transfer_destination);
  const written = textOf(target.phone_number ?? target.sip_uri ?? given.phone_number);
  const address =
    textOf(target.type).endsWith("dynamic_variable") && !hasPlaceholder(written) ? `{{${written}}}` : written;
  const digits = objectOf(given.post_dial_digits);
  const extension =
    digits.type === "static" && /^\d+$/.test(textOf(digits.value)) ? textOf(digits.value) : "";
  const destination = addDestination(builder, address, dialTarget(builder.template(address), extension));
  const config = {
    destination: destination.id,
    mode: (given.transfer_type ?? "conference") === "conference" ? "warm" : "cold",
  };
  const node = without(
    given,
    "condition",
    "phone_number",
    "transfer_destination.phone_number",
    "transfer_destination.sip_uri",
    ...(extension ? ["post_dial_digits"] : []),
  );
  return builder.add(id, "transfer", `Transfer to ${destination.name}`, config, { node });
}

/** Attaches the tools that Callboard has too, and returns `holder` without them. */
export function readTools(builder: ProjectBuilder, step: Step, holder: JsonObject): JsonObject {
  const listed = objectsOf(at(holder, `${PROMPT}.tools`));
  const nameOf = (tool: JsonObject): string => textOf(at(tool, "params.system_tool_type") ?? tool.name);
  const isModelled = (name: string): boolean => SYSTEM_TOOLS.has(name) || name === "transfer_to_number";
  // The API lists each system tool twice: among all tools, and by its name.
  const system = new Map([
    ...listed.filter(({ type }) => type === "system").map((tool) => [nameOf(tool), tool] as const),
    ...Object.entries(objectOf(at(holder, `${PROMPT}.built_in_tools`))).flatMap(([name, tool]) =>
      isJsonObject(tool) ? [[name, tool] as const] : [],
    ),
  ]);
  const destinations: string[] = [];
  for (const [name, tool] of system) {
    const kind = SYSTEM_TOOLS.get(name);
    const message = builder.template(at(tool, "params.voicemail_message"));
    const config = message ? { action: "message", message: fixedLine(message) } : {};
    const origin = { [ELEVENLABS.id]: without(tool, "description", "params.voicemail_message") };
    const description = textOf(tool.description) || undefined;
    if (kind) (step.tools ??= []).push({ id: name, kind, config, description, origin });
    for (const row of name === "transfer_to_number" ? objectsOf(at(tool, "params.transfers")) : []) {
      const transfer = readTransfer(builder, builder.freshId(`${step.id}-transfer`), row);
      destinations.push(offerTransfer(builder, step, transfer, builder.template(row.condition)));
    }
  }
  if (destinations.length > 0)
    (step.tools ??= []).push({
      id: "transfer_to_number",
      kind: "transfer-tool",
      config: { destinations },
      description: textOf(system.get("transfer_to_number")?.description) || undefined,
    });

  const defined = listed.filter(isDefinedTool);
  for (const [index, tool] of defined.entries())
    (step.tools ??= []).push({
      id: `tool-${index + 1}`,
      kind: "use-tool",
      config: { item: readWebhook(builder, tool).id },
      origin: { [ELEVENLABS.id]: { inline: true } },
    });

  const others = listed.filter((tool) =>
    tool.type === "system" ? !isModelled(nameOf(tool)) : !isDefinedTool(tool),
  );
  // The API gives an agent's tools twice, by id and in full.
  const ids = [holder.additional_tool_ids, defined.length > 0 ? [] : at(holder, `${PROMPT}.tool_ids`)];
  addMissingTools(builder, step, ids.flatMap(listOf));
  const elsewhere = [
    ...[...system.keys()].filter((name) => !isModelled(name) && name !== "language_detection"),
    ...others.filter(({ type }) => type !== "system").map(({ name }) => textOf(name)),
    ...[holder.additional_knowledge_base, at(holder, `${PROMPT}.knowledge_base`)].flatMap((rows) =>
      objectsOf(rows).map(({ name }) => textOf(name)),
    ),
  ];
  addVendorOnlyParts(step, ELEVENLABS, elsewhere);
  const staying = elsewhere.filter((name) => name !== "transfer_to_agent");
  if (staying.length > 0)
    builder.notes.add(
      `${step.name} uses tools or documents that stay in ElevenLabs, so simulated calls do not offer them: ${staying.join(", ")}. To use one here, make the tool in the Library, or put the document's text in a Knowledge base there.`,
    );
  const rest = without(
    holder,
    ...[...system.keys()].filter(isModelled).map((name) => `${PROMPT}.built_in_tools.${name}`),
  );
  return listed.length > 0 ? withValueAt(rest, `${PROMPT}.tools`.split("."), others) : rest;
}
