import { onePerVariable } from "../../toolkit/import/library.ts";
import { type Json, type JsonObject, unlessEmpty } from "../../../utils/json.ts";
import type { Attachment, Step } from "../../../engine/document/project.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { listOf, objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { DEFAULT_SECONDS } from "../dialect.ts";
import { findServer, findTool, readCode, readRequestTool, responseFieldsOf } from "./library.ts";
import { secondsOf, type FlowScope, type RetellReader } from "./reader.ts";
import { readTransfer, swapTarget } from "./transfers.ts";
import { addDestination } from "../../toolkit/import/destinations.ts";

export const TEMPLATE_TEXT = "Ask the caller to send their details by text.";

/** Rows for Extract or Collect, from Retell's variables or from the properties of a JSON Schema. */
export function extractionRows(reader: RetellReader, variables: readonly JsonObject[]): JsonObject[] {
  const rows = variables
    .filter(({ name }) => textOf(name).trim() !== "")
    .map((given) => {
      const allowed = listOf(given.type === "enum" ? given.choices : given.enum).map(textOf);
      const row = reader.variables.extractionRow(textOf(given.name), { ...given, enum: allowed });
      reader.variables.assign(textOf(given.name), row.type);
      return { ...row, choices: unlessEmpty(row.choices) };
    });
  return onePerVariable(rows);
}

type Read = Pick<Attachment, "kind" | "config"> & { describesItself?: boolean };

function readTool(reader: RetellReader, scope: FlowScope, step: Step, tool: JsonObject): Read | undefined {
  const name = toolName(textOf(tool.name));
  const named = (kind: string, config: JsonObject): Read => ({ kind, config: { ...config, toolName: name } });
  switch (tool.type) {
    case "end_call":
      return named("end", { line: reader.lineWhileRunning(tool) });
    case "bridge_transfer":
      return { kind: "bridge", config: {} };
    case "cancel_transfer":
      return { kind: "cancel", config: {} };
    case "press_digit":
      return named("send-tones", {
        delaySeconds: secondsOf(tool.delay_ms, DEFAULT_SECONDS.digitDelay, 0, 5),
      });
    case "extract_dynamic_variable": {
      const variables = extractionRows(reader, objectsOf(tool.variables));
      return variables.length > 0 ? named("extract", { variables }) : undefined;
    }
    case "send_sms": {
      const { type, text, prompt } = objectOf(tool.sms_content);
      const words = type === "template" ? TEMPLATE_TEXT : reader.template(text ?? prompt);
      return named("send-text", { message: { mode: text === undefined ? "prompt" : "fixed", text: words } });
    }
    case "transfer_call": {
      const read = readTransfer(reader, scope, tool, true);
      const transfer = { id: `${step.id}-${name}`, kind: "transfer", name: textOf(tool.name), ...read };
      const destination = textOf(read.config.destination);
      step.links[`to:${destination}`] = reader.addStep(scope.flow, transfer, { role: "inline" }).id;
      return named("transfer-tool", { destinations: [destination] });
    }
    case "agent_swap": {
      const target = { type: "agent", live: swapTarget(reader, textOf(tool.agent_id)) } as const;
      return named("transfer-tool", { destinations: [addDestination(reader, name, target).id] });
    }
    case "mcp": {
      const server = findServer(scope, tool, textOf(tool.name));
      const responseFields = responseFieldsOf(reader, tool);
      return (
        server && { kind: "use-tool", config: { item: server.id, tool: textOf(tool.name), responseFields } }
      );
    }
    default: {
      // States repeat a tool word for word, and the library holds it once.
      const item = reader.once(["tool", tool], () =>
        tool.type === "code" ? readCode(reader, tool) : readRequestTool(reader, tool, { role: "inline" }),
      );
      return item && { kind: "use-tool", config: { item: item.id }, describesItself: true };
    }
  }
}

/** Switches on the tools of a node, state or agent: those named by id, then those that it holds itself. */
export function readTools(
  reader: RetellReader,
  scope: FlowScope,
  step: Step,
  inline: Json | undefined,
  byId?: Json,
): void {
  const ids = new UniqueNames(["voicemail"]);
  const skip = (name: Json | undefined): [] => {
    reader.notes.add(
      `The tool ${textOf(name) || "with no name"} of ${step.name} is not fully in the file, so test calls do not offer it. It is kept for exporting to Retell. To use it here, make it in the Library and give it to that step.`,
    );
    return [];
  };
  const listed = listOf(byId).flatMap((id): Attachment[] => {
    const item = findTool(scope, id);
    if (!item) return skip(id);
    return [
      {
        id: ids.take(item.id),
        kind: "use-tool",
        config: { item: item.id },
        origin: { retell: { role: "shared" } },
      },
    ];
  });
  const held = objectsOf(inline).flatMap((tool): Attachment[] => {
    const read = readTool(reader, scope, step, tool);
    if (!read) return skip(tool.name);
    const { kind, config, describesItself } = read;
    const description = describesItself ? "" : reader.template(tool.description);
    const line = kind === "end" || tool.type === "transfer_call" ? undefined : reader.lineWhileRunning(tool);
    return [
      {
        id: ids.take(toolName(textOf(tool.name))),
        kind,
        config,
        ...(description && { description }),
        ...(line?.mode === "fixed" && line.text && { sayWhileRunning: line.text }),
        origin: reader.origin(tool, { role: "inline" }),
      },
    ];
  });
  if (listed.length + held.length > 0) step.tools = [...listed, ...held];
}
