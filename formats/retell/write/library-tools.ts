import type { JsonObject } from "../../../utils/json.ts";
import { findLibraryItem } from "../../../engine/document/lookup.ts";
import type { Attachment, LibraryItem, Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { javascriptCode } from "../../../nodes/javascript-code/kind.ts";
import { mcpServer } from "../../../nodes/mcp-server/kind.ts";
import { form as useForm, type Config as UseConfig } from "../../../nodes/use-tool/form.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { retellInfo } from "../source-info.ts";
import { runsOnlyAfterCall } from "./instead-of-tools.ts";
import { itemId, requestTool, responseVariables, restoreTool } from "./requests.ts";
import type { FlowWriter } from "./flow-writer.ts";
import { whatsAppCode } from "./whatsapp.ts";
import { milliseconds, type RetellWriter } from "./writer.ts";

/** Gathers what the tools that one step offers become. */
export interface Toolbox {
  flow: FlowWriter;
  step: Step;
  /** Whether the step can list the flow's tools by id, in `ids`. */
  byId: boolean;
  ids: string[];
  inline: JsonObject[];
  /** Destinations with links of their own, which only a node can have. */
  edges: JsonObject[];
}

export function reportUnknownItem(writer: RetellWriter, step: Step, item: LibraryItem | undefined): void {
  const label = writer.ctx.catalog.libraryKinds.get(item?.kind ?? "")?.label ?? "tool";
  writer.report.unsupported(
    step,
    `Retell cannot run the ${label} ${item?.name ?? "that it uses"}. Use an API tool instead.`,
  );
}

export function reportKnowledge(writer: RetellWriter, step: Step, { name }: LibraryItem): void {
  writer.report.approximated(
    step,
    `The documents of ${name} are not in the file, and Retell searches them at every turn.`,
  );
  writer.instructions.add(
    `Upload the documents of ${name} as a knowledge base in Retell, and attach it to the agent.`,
  );
}

export function reportUse(writer: RetellWriter, step: Step, item: LibraryItem, use: UseConfig): void {
  if (use.failureTo !== "")
    writer.report.approximated(step, `Retell does not put the reason for a failure in ${use.failureTo}.`);
  if (item.kind === "mcp-server" && use.arguments.length > 0)
    writer.report.approximated(step, "Retell's model supplies every argument of an MCP tool.");
}

export function codeFields(writer: RetellWriter, step: Step, item: LibraryItem, use: UseConfig): JsonObject {
  if (item.kind === "whatsapp") {
    const response_variables = responseVariables(writer, use.responseFields);
    return { type: "code", code: whatsAppCode(writer, step, item), response_variables };
  }
  const config = readConfig(javascriptCode.form, item.config);
  if (config.arguments.length > 0)
    writer.report.unsupported(
      step,
      `Retell's code takes no arguments. Make ${item.name} read variables from dv instead.`,
    );
  return {
    type: "code",
    code: config.code,
    timeout_ms: milliseconds(Math.max(5, config.timeoutSeconds)),
    response_variables: responseVariables(writer, [...config.responseFields, ...use.responseFields]),
  };
}

export function libraryTools(box: Toolbox, holder: Step, attachment: Attachment): JsonObject[] {
  const { flow, byId } = box;
  const { writer } = flow;
  const use = readConfig(useForm, attachment.config);
  const item = findLibraryItem(writer.project, use.item);
  if (item) reportUse(writer, holder, item, use);
  switch (item?.kind) {
    case "api-tool": {
      const { tool, early, notes } = requestTool(writer, item, use);
      for (const [fidelity, note] of notes) writer.report.add(holder, fidelity, `${item.name}: ${note}`);
      const isPlain = use.arguments.length + use.responseFields.length + early.length === 0;
      const { description, whenToUse, sayWhileRunning } = attachment;
      const hasOwnWords = description || whenToUse || sayWhileRunning;
      if (byId && isPlain && !hasOwnWords && retellInfo(attachment)?.role !== "inline") {
        if (!retellInfo(attachment) || retellInfo(item)?.home === undefined) flow.usedItems.add(item);
        box.ids.push(itemId(item));
        return [];
      }
      const restored = restoreTool(writer, item, tool);
      if (early.length === 0) return [restored];
      const name = toolName(`prepare_${textOf(tool.name)}`);
      const purpose = `Call this just before ${textOf(tool.name)}.`;
      box.inline.push({ type: "extract_dynamic_variable", name, description: purpose, variables: early });
      return [{ ...restored, description: `${textOf(tool.description)} Call ${name} first.`.trim() }];
    }
    case "whatsapp":
    case "javascript-code": {
      const description = textOf(item.config.description) || (retellInfo(item) ? "" : item.name);
      return [{ ...codeFields(writer, holder, item, use), name: toolName(item.name), description }];
    }
    case "mcp-server": {
      if (!retellInfo(attachment)) flow.usedItems.add(item);
      const listed = readConfig(mcpServer.form, item.config).tools;
      const picked =
        use.tool === ""
          ? listed
          : [listed.find(({ name }) => name === use.tool) ?? { name: use.tool, description: "" }];
      const response_variables = responseVariables(writer, use.responseFields);
      return picked.map(({ name, description }) => ({
        type: "mcp",
        name,
        description,
        mcp_id: itemId(item),
        response_variables,
      }));
    }
    case "knowledge-base":
      reportKnowledge(writer, holder, item);
      return [];
    default:
      if (!runsOnlyAfterCall(item)) reportUnknownItem(writer, holder, item);
      return [];
  }
}
