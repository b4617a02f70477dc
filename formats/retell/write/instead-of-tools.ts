import { type JsonObject, unlessEmpty } from "../../../utils/json.ts";
import { findLibraryItem } from "../../../engine/document/lookup.ts";
import type { LibraryItem, Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { skill } from "../../../nodes/skill/kind.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { describeTool } from "../../toolkit/export/steps.ts";
import { variablesInJson } from "../../toolkit/export/variables.ts";
import type { RetellWriter } from "./writer.ts";

// Our tools that Retell implements as a prompt rule or an agent setting.

/** Appends the rule that implements Pause and listen: Retell does not speak a reply of NO_RESPONSE_NEEDED. */
export function withPause(prompt: string, step: Step): string {
  const tool = step.tools?.find(({ kind, off }) => kind === "pause-and-listen" && !off);
  if (!tool) return prompt;
  const when = describeTool(tool, "Do so when the caller asks for a moment.");
  return `${prompt}\n\nTo say nothing until the caller speaks again, reply with exactly NO_RESPONSE_NEEDED. ${when}`.trim();
}

export function runsOnlyAfterCall(item: LibraryItem | undefined): item is LibraryItem {
  return item?.kind === "skill" && item.config.when === "after";
}

/** The skills that run after the call, as fields of the agent's post-call analysis. */
export function analysisData(
  writer: RetellWriter,
  steps: readonly Step[],
): readonly JsonObject[] | undefined {
  const fields = new Map<LibraryItem, JsonObject>();
  for (const step of steps) {
    for (const { kind, off, config } of step.tools ?? []) {
      const item = findLibraryItem(writer.project, textOf(config.item));
      if (kind !== "use-tool" || off || !runsOnlyAfterCall(item)) continue;
      const { instructions, responseFields } = readConfig(skill.form, item.config);
      fields.set(item, { type: "string", name: toolName(item.name), description: writer.text(instructions) });
      writer.report.rewritten(step, `${item.name} is a field of Retell's post-call analysis.`);
      if (step.kind !== "agent" || responseFields.length > 0 || variablesInJson(instructions).length > 0)
        writer.report.approximated(
          step,
          `${item.name} runs after every call there, gives one text, and may not be told the variables.`,
        );
    }
  }
  return unlessEmpty([...fields.values()]);
}
