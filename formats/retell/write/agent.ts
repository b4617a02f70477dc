import { agentConfig } from "../../toolkit/export/steps.ts";
import { type Json, type JsonObject, defined } from "../../../utils/json.ts";
import type { Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { agentOf } from "../../../engine/kinds/traits.ts";
import { usagesOf, variablesReadBy } from "../../../engine/kinds/usages.ts";
import { silenceRule } from "../../../engine/document/silence-rule.ts";
import type { AgentConfig } from "../../../nodes/agent/form.ts";
import { start } from "../../../nodes/start/kind.ts";
import { voicemail } from "../../../nodes/voicemail/kind.ts";
import { clamp } from "../../../utils/loose-json.ts";
import { isImported, retellInfo, type FileInfo } from "../source-info.ts";
import { flowFields } from "./flow.ts";
import { analysisData, withPause } from "./instead-of-tools.ts";
import { localeOf } from "./languages.ts";
import { fitsPrompts, promptFields } from "./prompts.ts";
import type { Region } from "./regions.ts";
import { milliseconds, type RetellWriter } from "./writer.ts";

const DEFAULT_VOICE = "retell-Cimo";
const DEFAULT_MODEL = { type: "cascading", model: "gpt-4.1" };
const BRIEFING_VARIABLES = ["original_transcript", "original_call_id", "transfer_destination"];

function promptOf(writer: RetellWriter, { agent, steps }: Region, config: AgentConfig): string {
  if (!agent) return "";
  if (isImported(agent)) return writer.text(withPause(config.prompt, agent));
  for (const step of config.isTransferAgent ? steps : []) {
    const read = usagesOf(writer.ctx.catalog, step).flatMap(variablesReadBy);
    for (const name of BRIEFING_VARIABLES.filter((variable) => read.includes(variable)))
      writer.report.approximated(
        step,
        `Retell does not say that a transfer agent is given ${name}, so it may be empty.`,
      );
  }
  // Only the first paragraph: the rest appends the transcript, through a variable that Retell lacks.
  const [builtIn = ""] = (agentOf(writer.ctx, agent)?.prompt ?? "").split("\n\n");
  // Our engine tells every agent the time, but Retell does so only through the prompt.
  return writer.text(
    `${withPause(config.prompt.trim() || builtIn, agent)}\n\nIt is now {{current_time}}.`.trim(),
  );
}

function languageOf(
  writer: RetellWriter,
  agent: Step | undefined,
  { languages, anyLanguage }: AgentConfig,
): Json {
  const locales = languages.flatMap(({ language, voice }) => {
    if (!agent || language.trim() === "") return [];
    const locale = localeOf(language) ?? (isImported(agent) ? language : undefined);
    if (!locale) writer.report.unsupported(agent, `Retell does not list the language ${language}.`);
    if (voice !== "") writer.report.approximated(agent, "Retell speaks every language in one voice.");
    return locale ?? [];
  });
  if (agent && anyLanguage && !isImported(agent))
    writer.report.approximated(agent, "Retell's multilingual setting covers ten languages, not any.");
  return anyLanguage ? "multi" : locales.length > 1 ? [...new Set(locales)] : (locales[0] ?? "en-US");
}

function voicemailOption(writer: RetellWriter, steps: readonly Step[]): JsonObject | undefined {
  const holder = steps
    .flatMap((step) => [step, ...(step.tools ?? []).filter(({ off }) => !off)])
    .find(({ kind }) => kind === "voicemail");
  if (!holder) return undefined;
  const { action, message } = readConfig(voicemail.form, holder.config);
  return { action: action === "message" ? writer.instruction(message) : { type: "hangup" } };
}

function channelOf({ channels }: AgentConfig): string {
  return channels.includes("chat") && !channels.includes("phone") ? "chat" : "phone";
}

function agentSettings(writer: RetellWriter, region: Region, config: AgentConfig): JsonObject {
  const { agent, steps, subflows } = region;
  const own = steps.filter((step) => step.kind !== "agent" || step === agent);
  const { settings, name } = writer.project;
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = silenceRule(settings);
  const longest = clamp(settings.longestCallSeconds, 60, 7200);
  if (agent && !isImported(agent)) {
    if (longest !== settings.longestCallSeconds)
      writer.report.approximated(agent, "Retell's longest call is from 1 minute to 2 hours.");
    if (config.realtime) writer.report.approximated(agent, "A Retell flow does not run on a realtime model.");
    if (config.voice !== "")
      writer.instructions.add(`Check that Retell has a voice with the id ${config.voice}, or pick another.`);
  }
  return defined({
    agent_id: "",
    agent_name: agent ? writer.nameOf(agent) : name,
    channel: channelOf(config) === "chat" ? "chat" : "voice",
    voice_id: config.voice || DEFAULT_VOICE,
    language: languageOf(writer, agent, config),
    timezone: config.timezone.trim() || settings.timezone,
    interruption_sensitivity: config.interruptible ? undefined : 0,
    reminder_trigger_ms: milliseconds(remindAfterSeconds),
    reminder_max_count: reminders,
    end_call_after_silence_ms: milliseconds(
      Math.max(10, reminders * remindAfterSeconds + giveUpAfterSeconds),
    ),
    max_call_duration_ms: milliseconds(longest),
    voicemail_option: voicemailOption(writer, own),
    post_call_analysis_data: analysisData(writer, [...own, ...subflows.flatMap((flow) => flow.steps)]),
  });
}

export function inList(file: FileInfo | undefined, value: JsonObject): Json {
  return file?.list ? [...file.list.before, value, ...file.list.after] : value;
}

/** One agent's file: in the wrapper that it came in, or else in the one that the dashboard imports. */
export function agentFile(writer: RetellWriter, region: Region): Json {
  const { agent, isMain, steps } = region;
  const config = agentConfig(agent);
  const file = retellInfo(agent)?.file;
  const asPrompts = agent && file?.type === "llm" && fitsPrompts(writer, region);
  const keepsForm = asPrompts || file?.type === "flow";
  if (agent && file?.type === "llm" && !asPrompts)
    writer.report.approximated(
      agent,
      "Retell's prompt agents cannot hold these steps, so it is now a conversation flow, on the default model.",
    );

  const opening = readConfig(
    start.form,
    (isMain && steps.find(({ kind }) => kind === "start")?.config) || {},
  );
  const callerFirst = opening.speaksFirst === "caller";
  const prompt = promptOf(writer, region, config);
  const common = {
    start_speaker: callerFirst ? "user" : "agent",
    begin_after_user_silence_ms: callerFirst ? milliseconds(opening.waitSeconds) : undefined,
    default_dynamic_variables: writer.variables.defaults(agent?.id, channelOf(config)),
  };
  const isTransfer = config.isTransferAgent || undefined;
  const body = writer.restore(
    keepsForm ? file?.body : undefined,
    asPrompts
      ? {
          general_prompt: prompt,
          ...common,
          is_transfer_llm: isTransfer,
          ...promptFields(writer, region, agent),
        }
      : {
          global_prompt: prompt,
          model_choice: DEFAULT_MODEL,
          ...common,
          is_transfer_cf: isTransfer,
          ...flowFields(writer, region),
        },
  );
  if (keepsForm && !file?.wrapper) return inList(file, body);

  const response_engine = asPrompts
    ? { type: "retell-llm", llm_id: "" }
    : { type: "conversation-flow", conversation_flow_id: "" };
  const settings = { ...agentSettings(writer, region, config), response_engine };
  const { key = "", settingsKey } = file?.wrapper ?? {};
  const envelope = {
    ...(settingsKey ? { [settingsKey]: settings } : settings),
    [keepsForm ? key : "conversationFlow"]: body,
  };
  return inList(file, writer.restore(file?.wrapper, envelope));
}
