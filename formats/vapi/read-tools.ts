import { addVendorOnlyParts } from "../toolkit/source-info.ts";
import { addMissingTools } from "../toolkit/import/missing-parts.ts";
import { addDestination, dialTarget, offerTransfer } from "../toolkit/import/destinations.ts";
import type { Json, JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import { fixedLine, type ProjectBuilder } from "../toolkit/import/builder.ts";
import { at, without, clamp, numberOf, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { AGENTIC_MODE, PLAIN_TOOLS, VAPI } from "./dialect.ts";
import { startMessage, systemPrompt, withoutStartMessage, withoutWords } from "./read-parts.ts";
import { isRequestTool, readRequestTool } from "./read-request.ts";

/** One destination of a transferCall tool. */
export function readTransfer(builder: ProjectBuilder, id: string, given: JsonObject, tool: JsonObject): Step {
  const plan = objectOf(given.transferPlan);
  const written = textOf(plan.mode);
  const mode = written === AGENTIC_MODE ? "agentic" : written.startsWith("warm") ? "warm" : "cold";
  const address = textOf(given.number ?? given.sipUri);
  const target = dialTarget(builder.template(address), textOf(given.extension));
  const destination = addDestination(builder, textOf(given.name) || address, target);
  const assistant = objectOf(plan.transferAssistant);
  const config = {
    destination: destination.id,
    mode,
    announcement: fixedLine(builder.template(given.message) || startMessage(builder, tool)),
    privateMessage: written.endsWith("message") ? fixedLine(builder.template(plan.message)) : undefined,
    briefingSeconds:
      mode === "agentic" ? clamp(numberOf(assistant.maxDurationSeconds) ?? 120, 1, 3600) : undefined,
  };
  const rest = without(
    given,
    "type",
    "number",
    "sipUri",
    "extension",
    "description",
    "name",
    "transferPlan.transferAssistant",
    ...(textOf(given.message) ? ["message"] : []),
  );
  const step = builder.add(id, "transfer", `Transfer to ${destination.name}`, config, {
    destination: rest,
    mode,
  });
  if (at(plan, "fallbackPlan.endCallEnabled") !== false)
    step.links.failed = builder.addImplied(`${id}-failed`, "end", "Hang up").id;
  if (mode === "agentic") {
    const agent = {
      isTransferAgent: true,
      prompt: systemPrompt(builder, assistant.model),
      greeting: fixedLine(builder.template(assistant.firstMessage)),
    };
    const name = textOf(assistant.name) || "Transfer agent";
    const info = { assistant: withoutWords(assistant) };
    step.links.briefing = builder.addImplied(`${id}-briefing`, "agent", name, agent, info).id;
  }
  return step;
}

/** Attaches the tools that Callboard has too, and returns the others. `server` is the assistant's. */
export function readTools(
  builder: ProjectBuilder,
  step: Step,
  tools: readonly JsonObject[],
  server: Json | undefined,
): JsonObject[] {
  const others: JsonObject[] = [];
  const destinations: string[] = [];
  const dialling: JsonObject[] = [];
  const attach = (kind: string, config: JsonObject, more: object | false = {}): void => {
    (step.tools ??= []).push({ id: `${kind}-${step.tools.length + 1}`, kind, config, ...more });
  };
  for (const tool of tools) {
    const kind = PLAIN_TOOLS.get(textOf(tool.type));
    const dialled = objectsOf(tool.destinations).filter(({ type }) => type === "number" || type === "sip");
    const said = startMessage(builder, tool);
    if (kind && !step.tools?.some((attached) => attached.kind === kind)) {
      const config =
        kind === "end"
          ? { line: fixedLine(said) }
          : kind === "voicemail" && said
            ? { action: "message", message: fixedLine(said) }
            : {};
      attach(kind, config, { origin: { vapi: withoutStartMessage(tool) } });
    } else if (isRequestTool(tool))
      attach("use-tool", readRequestTool(builder, tool, server), { sayWhileRunning: said || undefined });
    else if (tool.type === "transferCall" && dialled.length > 0) {
      for (const given of dialled) {
        const transfer = readTransfer(builder, builder.freshId(`${step.id}-transfer`), given, tool);
        destinations.push(offerTransfer(builder, step, transfer, builder.template(given.description)));
      }
      dialling.push(tool);
    } else others.push(tool);
  }
  const [first, second] = dialling;
  const info = { name: at(first, "function.name"), rejectionPlan: first?.rejectionPlan };
  if (first) attach("transfer-tool", { destinations }, !second && { origin: { vapi: info } });
  if (dialling.some(({ rejectionPlan }) => rejectionPlan))
    builder.notes.add(
      `The rules that refuse a transfer by ${step.name} are ${second ? "left out, here and in an export" : "kept for Vapi. Simulated calls leave them out"}.`,
    );
  return others;
}

export function noteToolsElsewhere(
  builder: ProjectBuilder,
  step: Step,
  tools: readonly JsonObject[],
  ids: readonly Json[],
): void {
  const names = tools.map((tool) => textOf(at(tool, "function.name") ?? tool.type));
  addMissingTools(builder, step, ids);
  for (const name of names) addVendorOnlyParts(step, VAPI, [`the tool ${name}`]);
  if (names.length > 0)
    builder.notes.add(
      `${step.name} uses tools that stay in Vapi, so simulated calls do not offer them: ${names.join(", ")}.`,
    );
}
