import { lacksTool } from "../../toolkit/export/losses.ts";
import type { JsonObject } from "../../../utils/json.ts";
import {
  destinationTarget,
  findDestination,
  findStep,
  flowOfStep,
  linkedStep,
} from "../../../engine/document/lookup.ts";
import type { Attachment, Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import { end } from "../../../nodes/end/kind.ts";
import { extract } from "../../../nodes/extract/kind.ts";
import { sendText } from "../../../nodes/send-text/kind.ts";
import { sendTones } from "../../../nodes/send-tones/kind.ts";
import { transferTool } from "../../../nodes/transfer-tool/kind.ts";
import { transferForm } from "../../../nodes/transfer/form.ts";
import { updateState } from "../../../nodes/update-state/kind.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import type { Fidelity } from "../../format.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { retellInfo } from "../source-info.ts";
import { updateCode } from "./code.ts";
import { libraryTools, type Toolbox } from "./library-tools.ts";
import { extracted, reportCode } from "./routing.ts";
import { inWords, type FlowWriter } from "./flow-writer.ts";
import { swapFields, transferFields, worksAsTool } from "./transfers.ts";
import { milliseconds, type RetellWriter } from "./writer.ts";

/** Tools that need no counterpart in a node. */
const LEFT_OUT: ReadonlyMap<string, [Fidelity, string]> = new Map([
  ["voicemail", ["exact", ""]],
  ["current-time", ["rewritten", "The time is in the prompt instead of a tool."]],
  ["switch-language", ["approximated", "Retell follows the caller's language by itself, in one voice."]],
  [
    "pause-and-listen",
    ["approximated", "A rule in the prompt lets it stay silent, and Retell may still remind the caller."],
  ],
  ["thinking-hint", ["approximated", "Retell shows no thinking hint, so it is left out."]],
  [
    "keypad",
    [
      "approximated",
      "Retell gives keypresses to the model as the caller's reply, without the tool's limits.",
    ],
  ],
]);

export function reportRecipient(writer: RetellWriter, step: Step, to: string): void {
  if (to.trim() !== "" && writer.text(to.trim()) !== "{{user_number}}")
    writer.report.unsupported(step, "Retell sends a text only to the caller's own number.");
}

function destinationTools(
  flowWriter: FlowWriter,
  step: Step,
  holder: Step,
  attachment: Attachment,
  box: Toolbox,
): JsonObject[] {
  const { writer } = flowWriter;
  const { project } = writer;
  const config = readConfig(transferTool.form, attachment.config);
  return config.destinations.flatMap((id) => {
    const destination = findDestination(project, id);
    const named =
      destination?.type === "agent"
        ? findStep(project, destinationTarget(destination, writer.numbers))
        : undefined;
    const target = linkedStep(project, holder, `to:${id}`) ?? named;
    if (!destination || !target || target === flowWriter.agent) return [];
    const isOnly = config.destinations.length === 1;
    const when = writer.text(destination.whenToUse);
    if (worksAsTool(target)) {
      flowWriter.inlined.add(target);
      const fields =
        target.kind === "agent"
          ? swapFields(writer, target, destination.carryOver)
          : {
              ...transferFields(writer, target),
              ...writer.toolSpeaking(readConfig(transferForm, target.config).announcement),
            };
      const description =
        retellInfo(attachment) && when === "" ? undefined : `Transfer to ${destination.name}. ${when}`.trim();
      return [
        {
          ...fields,
          name: isOnly ? config.toolName : toolName(`transfer to ${destination.name}`),
          description,
        },
      ];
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
    box.edges.push(
      flowWriter.edge(
        step,
        `to-${id}`,
        inWords(words.filter(Boolean).join(" ")),
        flowWriter.entry(target, true),
      ),
    );
    return [];
  });
}

function toolsFor(
  flowWriter: FlowWriter,
  step: Step,
  holder: Step,
  attachment: Attachment,
  box: Toolbox,
  byId: boolean,
): JsonObject[] {
  const { writer } = flowWriter;
  const { kind, config } = attachment;
  switch (kind) {
    case "use-tool":
      return libraryTools(flowWriter, holder, attachment, box, byId);
    case "transfer-tool":
      return destinationTools(flowWriter, step, holder, attachment, box);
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
      return [
        {
          type: "send_sms",
          name,
          sms_content:
            message.mode === "fixed" ? { type: "predefined", text } : { type: "inferred", prompt: text },
        },
      ];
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
    default: {
      const verdict = LEFT_OUT.get(kind);
      if (verdict) writer.report.add(holder, ...verdict);
      else lacksTool(writer, holder, attachment);
      return [];
    }
  }
}

/** The tools that `holders` have switched on, as `step` offers them. `byId` lets it name the flow's own tools. */
export function toolboxOf(
  flowWriter: FlowWriter,
  step: Step,
  holders: readonly Step[],
  byId: boolean,
): Toolbox {
  const { writer } = flowWriter;
  const box: Toolbox = { ids: [], inline: [], edges: [] };
  const names = new UniqueNames([], "_");
  const held = holders.flatMap((holder) =>
    (holder.tools ?? []).map((attachment) => ({ holder, attachment })),
  );
  for (const { holder, attachment } of held) {
    const { kind, off, description, whenToUse, sayWhileRunning = "" } = attachment;
    const isReplaced =
      holder !== step &&
      !writer.ctx.catalog.kinds.get(kind)?.tool?.repeatable &&
      step.tools?.some((own) => own.kind === kind && !own.off);
    if (off || isReplaced) continue;
    const tools = toolsFor(flowWriter, step, holder, attachment, box, byId);
    for (const tool of tools) {
      const own = description?.trim() ? writer.text(description) : undefined;
      const words = kind === "transfer-tool" ? [own, tool.description] : [own ?? tool.description];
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
