import type { OwnedTool } from "../toolkit/export/flat-flow.ts";
import type { ExportContext } from "../toolkit/export/context.ts";
import type { JsonObject } from "../../utils/json.ts";
import type { Attachment, Step } from "../../engine/document/project.ts";
import { transferForm } from "../../nodes/transfer/form.ts";
import { sourceInfo } from "../toolkit/source-info.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { objectOf, textOf } from "../../utils/loose-json.ts";
import { lacksBriefing, lacksTool } from "../toolkit/export/losses.ts";
import { describeTool, transferOf } from "../toolkit/export/steps.ts";
import { soleVariable } from "../toolkit/export/variables.ts";
import { plainRequest } from "../toolkit/export/plain-request.ts";
import { UniqueNames } from "../../utils/unique-names.ts";
import { ELEVENLABS, SYSTEM_TOOLS } from "./dialect.ts";
import { writeWebhook } from "./write-webhook.ts";

export function systemTool(name: string, description: string, params: JsonObject = {}): JsonObject {
  return { type: "system", name, description, params: { system_tool_type: name, ...params } };
}

/** Webhook tools live in the workspace, so each is a file of its own and a placeholder for its id. */
export class Tools {
  /** By the name in the placeholder. */
  readonly webhooks = new Map<string, JsonObject>();
  readonly #byContent = new Map<string, string>();
  readonly #names = new UniqueNames([], "_");
  readonly #out: ExportContext;

  constructor(out: ExportContext) {
    this.#out = out;
  }

  #define(owner: Step, tool?: Attachment): JsonObject | undefined {
    const request = plainRequest(this.#out, owner, tool);
    if ((tool ?? owner).config.failureTo)
      this.#out.report.approximated(owner, "The reason for a failure is not kept.");
    return request && writeWebhook(this.#out, owner, request, tool);
  }

  /** For a Use a tool step, or such an attachment of `owner`. */
  idOf(owner: Step, tool?: Attachment): string[] {
    const written = this.#define(owner, tool);
    if (!written) return [];
    const content = JSON.stringify(written);
    const name = this.#byContent.get(content) ?? this.#names.take(textOf(written.name));
    this.#byContent.set(content, name);
    this.webhooks.set(name, written);
    this.#out.report.rewritten(owner, `${name} becomes a workspace tool, to create from its own file.`);
    return [`ID_OF_${name}`];
  }

  /** `inline` has the tools that an imported file held in full, which are exported inline again. */
  attached(tools: readonly OwnedTool[]): {
    ids: string[];
    inline: JsonObject[];
    system: Record<string, JsonObject>;
  } {
    const { report, variables } = this.#out;
    const ids: string[] = [];
    const inline: JsonObject[] = [];
    const system: Record<string, JsonObject> = {};
    for (const { owner, tool } of tools) {
      const name = [...SYSTEM_TOOLS].find(([, kind]) => kind === tool.kind)?.[0];
      if (tool.sayWhileRunning)
        report.approximated(owner, "What a tool says while it runs is left to the model.");
      if (name) {
        const { mode, text } = objectOf(tool.config.action === "message" ? tool.config.message : undefined);
        if (mode === "prompt")
          report.approximated(owner, "A voicemail message must be exact words, so it hangs up without one.");
        if (textOf(objectOf(tool.config.line).text))
          report.approximated(owner, "The model words the goodbye of End call.");
        const params = mode === "fixed" ? { voicemail_message: variables.text(textOf(text)) } : {};
        system[name] = withPassthrough(
          sourceInfo(tool, ELEVENLABS),
          systemTool(name, describeTool(tool), params),
        );
      } else if (tool.kind === "use-tool" && sourceInfo(tool, ELEVENLABS).inline)
        inline.push(...[this.#define(owner, tool) ?? []].flat());
      else if (tool.kind === "use-tool") ids.push(...this.idOf(owner, tool));
      else if (tool.kind === "current-time")
        report.approximated(
          owner,
          "The agent is told the time in its own zone, with no tool to ask in another.",
        );
      else if (tool.kind !== "switch-language") lacksTool(this.#out, owner, tool);
    }
    return { ids, inline, system };
  }
}

/** The fields that a phone step and a row of the transfer tool share. `waits` asks for a type that returns to the agent on failure. */
export function transferFields(out: ExportContext, step: Step, waits: boolean): JsonObject {
  const { project, report, variables } = out;
  const { config, destination } = transferOf(project, step);
  const address = destination?.type === "model" ? "" : (destination?.live ?? "");
  const variable = destination?.type === "variable" ? soleVariable(address) : undefined;
  if (destination?.type === "model" || (destination?.type === "variable" && !variable))
    report.unsupported(step, "ElevenLabs dials a fixed number, or one variable.");
  if (variable) report.approximated(step, "The number in the variable is not held to the allowed numbers.");
  if (config.mode === "agentic") {
    report.unsupported(step, "ElevenLabs has no transfer agent. Make it a warm transfer, as a draft does.");
    lacksBriefing(out, step);
  }
  if (config.ringSeconds !== transferForm.ringSeconds.initial)
    report.approximated(step, "Its ring time is left out.");

  const passthrough = objectOf(sourceInfo(step, ELEVENLABS).node);
  const isSip =
    destination?.type === "sip" ||
    textOf(objectOf(passthrough.transfer_destination).type) === "sip_uri_dynamic_variable";
  const usual = waits ? "conference" : isSip ? "sip_refer" : "blind";
  const cold =
    passthrough.transfer_type && passthrough.transfer_type !== "conference"
      ? passthrough.transfer_type
      : usual;
  const type = config.mode === "cold" ? cold : "conference";
  if (type === "conference" && !sourceInfo(step, ELEVENLABS).node)
    report.approximated(
      step,
      "It is a conference transfer, in which the model words a message to the destination.",
    );
  return {
    ...passthrough,
    transfer_destination: {
      type: `${isSip ? "sip_uri" : "phone"}${variable ? "_dynamic_variable" : ""}`,
      [isSip ? "sip_uri" : "phone_number"]: variable ? variables.use(variable) : address,
    },
    transfer_type: type,
    ...(destination?.extension && { post_dial_digits: { type: "static", value: destination.extension } }),
  };
}
