import { IANAZone } from "luxon";
import { isJsonObject, type Json, type JsonObject } from "../../../utils/json.ts";
import type { Flow, Settings, Step } from "../../../engine/document/project.ts";
import { addVendorOnlyParts } from "../../toolkit/source-info.ts";
import { clamp, listOf, numberOf, objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import type { FileInfo } from "../source-info.ts";
import { DEFAULT_SECONDS, DEFAULT_ZONE, RETELL } from "../dialect.ts";
import type { RetellBody } from "../recognise.ts";
import { readFlow } from "./flow.ts";
import { readPrompts } from "./prompts.ts";
import { secondsOf, type RetellReader } from "./reader.ts";

function settingsKeyOf({ wrapper }: RetellBody): string | undefined {
  return isJsonObject(wrapper?.envelope.agent) ? "agent" : undefined;
}

/** The voice, language and timers around a flow. A bare flow has none. */
export function agentSettingsOf(found: RetellBody): JsonObject {
  const key = settingsKeyOf(found);
  return objectOf(key ? found.wrapper?.envelope[key] : found.wrapper?.envelope);
}

export function zoneOf({ timezone }: JsonObject): string {
  return IANAZone.isValidZone(textOf(timezone)) ? textOf(timezone) : DEFAULT_ZONE;
}

export function projectSettings(given: JsonObject): Partial<Settings> {
  const remindAfterSeconds = secondsOf(given.reminder_trigger_ms, DEFAULT_SECONDS.reminder, 1, 7200);
  const reminders = clamp(Math.round(numberOf(given.reminder_max_count) ?? 1), 0, 100);
  const silence = secondsOf(given.end_call_after_silence_ms, DEFAULT_SECONDS.silence, 1, 86_400);
  return {
    timezone: zoneOf(given),
    longestCallSeconds: secondsOf(given.max_call_duration_ms, DEFAULT_SECONDS.call, 10, 86_400),
    silence: {
      remindAfterSeconds,
      reminders,
      giveUpAfterSeconds: clamp(silence - reminders * remindAfterSeconds, 1, 7200),
    },
  };
}

export function startConfig(body: JsonObject, settings: JsonObject): JsonObject {
  if (body.start_speaker !== "user" && body.begin_message !== "") return {};
  // With no wait set, Retell waits until its silence timeout.
  const wait = body.begin_after_user_silence_ms ?? settings.end_call_after_silence_ms;
  return { speaksFirst: "caller", waitSeconds: secondsOf(wait, DEFAULT_SECONDS.silence, 1, 7200) };
}

export function fileInfo(reader: RetellReader, found: RetellBody, file: Json): FileInfo {
  const { body, wrapper, index } = found;
  const info: FileInfo = { type: found.type as FileInfo["type"], body: {} };
  if (found.type !== "component") reader.originals.set(info.body, body);
  if (wrapper) {
    const settingsKey = settingsKeyOf(found);
    info.wrapper = { key: wrapper.key, ...(settingsKey && { settingsKey }) };
    reader.originals.set(info.wrapper, wrapper.envelope);
  }
  if (index === undefined) return info;
  const list = listOf(file);
  info.list = { before: list.slice(0, index), after: list.slice(index + 1) };
  if (list.length > 1)
    reader.notes.add(
      `The file lists ${list.length} entries. Entry ${index + 1} is shown, as the first one's latest version. The others are kept for exporting to Retell.`,
    );
  return info;
}

function addVoicemail(reader: RetellReader, agent: Step): void {
  const action = objectOf(objectOf(reader.settings.voicemail_option).action);
  const leavesMessage =
    (action.type === "prompt" || action.type === "static_text") && textOf(action.text) !== "";
  if (!leavesMessage && action.type !== "hangup") return;
  const config = leavesMessage ? { action: "message", message: reader.line(action) } : {};
  agent.tools = [...(agent.tools ?? []), { id: "voicemail", kind: "voicemail", config }];
}

/** Fills in an Agent step from a file, and adds the steps that follow it to `flow`. */
export function readAgent(reader: RetellReader, flow: Flow, agent: Step, { type, body }: RetellBody): void {
  const { settings } = reader;
  const { language } = settings;
  const languages = (Array.isArray(language) ? listOf(language) : [language]).map(textOf).filter(Boolean);
  agent.name = textOf(settings.agent_name) || agent.name;
  agent.config = {
    ...agent.config,
    prompt: reader.template(type === "llm" ? body.general_prompt : body.global_prompt),
    // An agent swap hands over the whole conversation.
    carryOver: "everything",
    ...(textOf(settings.voice_id) && { voice: textOf(settings.voice_id) }),
    ...(language === "multi"
      ? { anyLanguage: true }
      : { languages: [...new Set(languages)].map((code) => ({ language: code })) }),
    ...((body.is_transfer_cf === true || body.is_transfer_llm === true) && { isTransferAgent: true }),
    ...(settings.channel === "chat" && { channels: ["chat"] }),
    ...(settings.interruption_sensitivity === 0 && { interruptible: false }),
    ...(textOf(body.s2s_model) && { realtime: true }),
  };
  reader.variables.defaults(body.default_dynamic_variables);
  (type === "llm" ? readPrompts : readFlow)(reader, reader.scope(flow, agent.id), agent, body);
  addVoicemail(reader, agent);
  const holders = [body, ...objectsOf(body.nodes)];
  if (holders.every(({ knowledge_base_ids }) => listOf(knowledge_base_ids).length === 0)) return;
  addVendorOnlyParts(agent, RETELL, ["its knowledge bases"]);
  reader.notes.add(
    "The file refers to knowledge bases in Retell. They are kept for the way back, and test calls do not use them. To use their documents here, put the text in a Knowledge base in the Library.",
  );
}
