import { agentConfig } from "../toolkit/export/steps.ts";
import { runtimeExporter } from "../toolkit/export/exporter.ts";
import { projectVariables } from "../../engine/kinds/variable-scope.ts";
import { type JsonObject, recordOf } from "../../utils/json.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { counted } from "../../utils/text.ts";
import { silenceRule } from "../../engine/document/silence-rule.ts";
import { start } from "../../nodes/start/kind.ts";
import { sourceInfo, settingsAsImported } from "../toolkit/source-info.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { at, without, clamp, listOf, objectOf } from "../../utils/loose-json.ts";
import { jsonFile, type Written } from "../format.ts";
import { flatten } from "../toolkit/export/flatten.ts";
import { reportFlatFlowLosses, reportUnsetVariables } from "../toolkit/export/losses.ts";
import { toolsAt, type FlatFlow } from "../toolkit/export/flat-flow.ts";
import { ELEVENLABS, PROMPT } from "./dialect.ts";
import { NodeWriter } from "./write-nodes.ts";
import { StepWriter } from "./write-steps.ts";
import { systemTool } from "./write-tools.ts";
import type { ExportContext } from "../toolkit/export/context.ts";

const PRESETS = "conversation_config.language_presets";

function timers({ project, report }: ExportContext, { first }: FlatFlow, greets: boolean): JsonObject {
  const opening = readConfig(start.form, first?.step.config ?? {});
  const waitsAsImported = sourceInfo(first?.step, ELEVENLABS).speaksFirst === opening.speaksFirst;
  const wait =
    greets || waitsAsImported ? undefined : opening.speaksFirst === "caller" ? opening.waitSeconds : 1;
  if (first && wait === 1 && opening.speaksFirst === "agent")
    report.approximated(
      first.step,
      "With no fixed greeting from an agent to open the call, it waits a second for the caller.",
    );
  if (settingsAsImported(project, ELEVENLABS)) return { turn: { initial_wait_time: wait } };

  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = silenceRule(project.settings);
  const remind = clamp(remindAfterSeconds, 1, 30);
  if (first && (remind !== remindAfterSeconds || giveUpAfterSeconds > remind))
    report.approximated(
      first.step,
      `A silent caller is reminded every ${counted(remind, "second")} until the call ends.`,
    );
  return {
    turn: {
      turn_timeout: remind,
      silence_end_call_timeout: remindAfterSeconds * reminders + giveUpAfterSeconds,
      initial_wait_time: wait,
    },
    conversation: { max_duration_seconds: Math.round(project.settings.longestCallSeconds) },
  };
}

function write(out: ExportContext): Omit<Written, "report"> {
  const { ctx, project, report, variables } = out;
  const flow = flatten(ctx, report);
  const writer = new NodeWriter(out, flow);
  const steps = new StepWriter(out, flow, writer);
  steps.writeAll();

  const { firstAgent: agent } = flow;
  const passthrough = objectOf(sourceInfo(project, ELEVENLABS).agent);
  const config = agentConfig(agent);
  const { ids, inline, system } = writer.tools.attached(
    agent && writer.oneAgent ? toolsAt({ step: agent }) : [],
  );
  const [language, ...further] = config.languages.map((row) => row.language);
  if (further.length > 0) system.language_detection = systemTool("language_detection", "");
  if (agent && !config.interruptible) report.approximated(agent, "The caller can talk over it.");
  const presets = further.map(
    (code) => [code, objectOf(at(passthrough, PRESETS))[code] ?? { overrides: {} }] as const,
  );
  const initial = variables.initialValues();
  const zoneAsImported = settingsAsImported(project, ELEVENLABS) && config.timezone === "";
  // A language that has been removed must not come back.
  const stale = Object.keys(objectOf(at(passthrough, PRESETS))).filter(
    (code) => code !== language && !further.includes(code),
  );
  const body = withPassthrough(without(passthrough, ...stale.map((code) => `${PRESETS}.${code}`)), {
    name: project.name,
    conversation_config: {
      agent: {
        first_message: writer.greeter ? variables.text(config.greeting.text) : "",
        language,
        prompt: {
          prompt: variables.text(config.prompt),
          timezone: zoneAsImported ? undefined : config.timezone || project.settings.timezone,
          tool_ids: ids.length > 0 ? [...listOf(at(passthrough, `${PROMPT}.tool_ids`)), ...ids] : undefined,
          tools: inline.length > 0 ? [...inline, ...listOf(at(passthrough, `${PROMPT}.tools`))] : undefined,
          built_in_tools: recordOf(Object.entries(system)),
        },
        dynamic_variables: initial && { dynamic_variable_placeholders: initial },
      },
      tts: { voice_id: config.voice || undefined },
      language_presets: recordOf(presets),
      ...timers(out, flow, writer.greeter !== undefined),
    },
    workflow: steps.graph.finish(),
  });
  reportFlatFlowLosses(out, flow);
  reportUnsetVariables(out, flow);

  const webhooks = [...writer.tools.webhooks];
  const instructions = [
    ...webhooks.map(
      ([name]) =>
        `Create the tool in the file ending -tool-${name} (POST /v1/convai/tools), and put its id in place of ID_OF_${name}.`,
    ),
    "Create the agent from the main file (POST /v1/convai/agents/create).",
  ];
  if (inline.length > 0 && listOf(at(passthrough, `${PROMPT}.tool_ids`)).length > 0)
    instructions.push(
      "The file has the agent's tools in full and by id, as it came. Make any change to one in the workspace too.",
    );
  const known = projectVariables(ctx);
  const inputs = [...new Set(variables.used())].filter(
    (name) => !name.startsWith("system__") && !known.get(name)?.setBy.length,
  );
  if (inputs.length > 0)
    instructions.push(`Pass these as dynamic variables when a call starts: ${inputs.join(", ")}.`);
  const files = [
    jsonFile("", body),
    ...webhooks.map(([name, tool]) => jsonFile(`-tool-${name}`, { tool_config: tool })),
  ];
  return { files, instructions };
}

export const elevenLabsExporter = runtimeExporter(ELEVENLABS, write);
