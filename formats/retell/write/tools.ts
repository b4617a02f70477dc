import { transferOf } from "../../toolkit/export/steps.ts";
import { lacksTool } from "../../toolkit/export/losses.ts";
import { type JsonObject, own } from "../../../utils/json.ts";
import { findDestination, findStep, flowOfStep, linkedStep } from "../../../engine/document/lookup.ts";
import type { Attachment, Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import { end } from "../../../nodes/end/kind.ts";
import { extract } from "../../../nodes/extract/kind.ts";
import { sendText } from "../../../nodes/send-text/kind.ts";
import { sendTones } from "../../../nodes/send-tones/kind.ts";
import { transferTool } from "../../../nodes/transfer-tool/kind.ts";
import { updateState } from "../../../nodes/update-state/kind.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { retellInfo } from "../source-info.ts";
import { updateCode } from "./code.ts";
import { libraryTools, type Toolbox } from "./library-tools.ts";
import { extracted, reportCode } from "./routing.ts";
import type { FlowWriter } from "./flow-writer.ts";
import { swapFields, transferFields, worksAsTool } from "./transfers.ts";
import { milliseconds, type RetellWriter } from "./writer.ts";

/** Tools that Retell has no counterpart for, and how it gets by without. */
const APPROXIMATED: Readonly<Record<string, string>> = {
  "switch-language": "Retell follows the caller's language by itself, in one voice.",
  "pause-and-listen": "A rule in the prompt lets it stay silent, and Retell may still remind the caller.",
  "thinking-hint": "Retell shows no thinking hint, so it is left out.",
  keypad: "Retell gives keypresses to the model as the caller's reply, without the tool's limits.",
};

export function reportRecipient(writer: RetellWriter, step: Step, to: string): void {
  if (to.trim() !== "" && writer.text(to.trim()) !== "{{user_number}}")
    writer.report.unsupported(step, "Retell sends a text only to the caller's own number.");
}

function destinationTools(box: Toolbox, holder: Step, attachment: Attachment): JsonObject[] {
  const { flow, step } = box;
  const { writer } = flow;
  const { project } = writer;
  const config = readConfig(transferTool.form, attachment.config);
  return config.destinations.flatMap((id) => {
    const destination = findDestination(project, id);
    const named = destination?.type === "agent" ? findStep(project, destination.live) : undefined;
    const target = linkedStep(project, holder, `to:${id}`) ?? named;
    if (!destination || !target || target === flow.agent) return [];
    const when = writer.text(destination.whenToUse);
    if (worksAsTool(target)) {
      flow.inlined.add(target);
      const fields =
        target.kind === "agent"
          ? swapFields(writer, target, destination.carryOver)
          : {
              ...transferFields(writer, target),
              ...writer.toolSpeaking(transferOf(project, target).config.announcement),
            };
      const description =
        retellInfo(attachment) && when === "" ? undefined : `Transfer to ${destination.name}. ${when}`.trim();
      const name =
        config.destinations.length === 1 ? config.toolName : toolName(`transfer to ${destination.name}`);
      return [{ ...fields, name, description }];
    }
    if (flowOfStep(project, target.id) !== flowOfStep(project, step.id)) {
      writer.report.approximated(
        step,
        `Retell cannot leave a component for ${writer.nameOf(target)}, so ${destination.name} is not offered here.`,
      );
      return [];
    }
    writer.report.rewritten(holder, `Picking ${destination.name} is a condition in words.`);
    const words = [
      `The caller should be transferred to ${destination.name}.`,
      when,
      writer.text(attachment.whenToUse ?? ""),
    ];
    box.edges.push(flow.edge(step, `to-${id}`, words.filter(Boolean).join(" "), flow.entry(target, true)));
    return [];
  });
}

function toolsFor(box: Toolbox, holder: Step, attachment: Attachment): JsonObject[] {
  const { writer } = box.flow;
  const { kind, config } = attachment;
  switch (kind) {
    case "use-tool":
      return libraryTools(box, holder, attachment);
    case "transfer-tool":
      return destinationTools(box, holder, attachment);
    case "end": {
      const { toolName: name, line } = readConfig(end.form, config);
      return [{ type: "end_call", name, ...writer.toolSpeaking(line) }];
    }
    case "bridge":
    case "cancel":
      return [{ type: `${kind}_transfer`, name: `${kind}_transfer` }];
    case "send-tones": {
      const { toolName: name, delaySeconds } = readConfig(sendTones.form, config);
      return [{ type: "press_digit", name, delay_ms: milliseconds(delaySeconds) }];
    }
    case "send-text": {
      const { toolName: name, message, to } = readConfig(sendText.form, config);
      reportRecipient(writer, holder, to);
      const text = writer.text(message.text);
      const sms_content =
        message.mode === "fixed" ? { type: "predefined", text } : { type: "inferred", prompt: text };
      return [{ type: "send_sms", name, sms_content }];
    }
    case "extract":
    case "set-variable": {
      const { toolName: name, variables } = readConfig(extract.form, config);
      const description = "Record these details once the caller has given them.";
      return [
        { type: "extract_dynamic_variable", name, description, variables: extracted(writer, variables) },
      ];
    }
    case "update-state": {
      const { updates } = readConfig(updateState.form, config);
      const generated = updateCode(updates, writer.flag("update_failed"), writer.variables);
      reportCode(writer, holder, generated);
      writer.report.rewritten(holder, "Its Update state tool is code.");
      if (generated.questions.length > 0)
        writer.report.unsupported(
          holder,
          "A Retell tool cannot both ask the model and run code. Use an Update state step.",
        );
      const description = `Update what is known about this conversation: ${updates.map(({ variable }) => variable).join(", ")}.`;
      return [{ type: "code", name: "update_state", description, ...generated.fields }];
    }
    case "voicemail":
      // It is written as a setting of the agent.
      return [];
    case "current-time":
      writer.report.rewritten(holder, "The time is in the prompt instead of a tool.");
      return [];
    default: {
      const note = own(APPROXIMATED, kind);
      if (note) writer.report.approximated(holder, note);
      else lacksTool(writer, holder, attachment);
      return [];
    }
  }
}

/** The tools that `holders` have switched on, as `step` offers them. */
export function toolboxOf(flow: FlowWriter, step: Step, holders: readonly Step[], byId: boolean): Toolbox {
  const { writer } = flow;
  const box: Toolbox = { flow, step, byId, ids: [], inline: [], edges: [] };
  const names = new UniqueNames([], "_");
  const held = holders.flatMap((holder) =>
    (holder.tools ?? []).map((attachment) => ({ holder, attachment })),
  );
  for (const { holder, attachment } of held) {
    const { kind, off, description, whenToUse, sayWhileRunning = "" } = attachment;
    const isReplaced =
      holder !== step &&
      !writer.ctx.catalog.kinds.get(kind)?.tool?.repeatable &&
      step.tools?.some((other) => other.kind === kind && !other.off);
    if (off || isReplaced) continue;
    const tools = toolsFor(box, holder, attachment);
    for (const tool of tools) {
      const custom = description?.trim() ? writer.text(description) : undefined;
      const words = kind === "transfer-tool" ? [custom, tool.description] : [custom ?? tool.description];
      const line: Line = {
        mode: "fixed",
        text: tool.type === "press_digit" || tool.type === "extract_dynamic_variable" ? "" : sayWhileRunning,
      };
      const joined = [...words, writer.text(whenToUse ?? "")].filter(Boolean).map(textOf).join("\n");
      const fields = {
        ...tool,
        name: names.take(textOf(tool.name)),
        description: joined || tool.description,
        ...writer.toolSpeaking(line),
      };
      box.inline.push(writer.restore(tools.length === 1 ? retellInfo(attachment) : undefined, fields));
    }
  }
  return box;
}
