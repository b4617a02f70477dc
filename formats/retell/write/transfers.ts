import { agentConfig, lineOf, transferOf } from "../../toolkit/export/steps.ts";
import { type JsonObject, defined } from "../../../utils/json.ts";
import { findStep } from "../../../engine/document/lookup.ts";
import type { CarryOver, Destination, Step } from "../../../engine/document/project.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import type { TransferConfig } from "../../../nodes/transfer/form.ts";
import { FAILURE_IDS } from "../../../nodes/transfer/outcomes.ts";
import { clamp } from "../../../utils/loose-json.ts";
import { isImported, isPlaceholder } from "../source-info.ts";
import { inWords, type FlowWriter } from "./flow-writer.ts";
import { milliseconds, type RetellWriter } from "./writer.ts";

const LONGEST_RING = 90;

function handOffOption(writer: RetellWriter, { mode, text }: Line): JsonObject | undefined {
  if (text.trim() === "") return undefined;
  return mode === "fixed"
    ? { type: "static_message", message: writer.text(text) }
    : inWords(writer.text(text));
}

function transferOption(writer: RetellWriter, step: Step, config: TransferConfig): JsonObject {
  if (config.ringSeconds > LONGEST_RING && !isImported(step))
    writer.report.approximated(step, `Retell rings for at most ${LONGEST_RING} seconds.`);
  const transfer_ring_duration_ms = milliseconds(clamp(config.ringSeconds, 5, LONGEST_RING));
  if (config.mode === "cold") return { type: "cold_transfer", transfer_ring_duration_ms };
  const warm = {
    transfer_ring_duration_ms,
    public_handoff_option: handOffOption(writer, config.introduction),
  };
  if (config.mode === "warm")
    return defined({
      type: "warm_transfer",
      ...warm,
      private_handoff_option: handOffOption(writer, config.privateMessage),
    });
  if (!isImported(step))
    writer.report.rewritten(step, "Its transfer agent is a second Retell agent, in a file of its own.");
  const agentic_transfer_config = {
    transfer_agent: { agent_id: writer.agentId(writer.linked(step, "briefing")), agent_version: "latest" },
    transfer_timeout_ms: milliseconds(config.briefingSeconds),
    action_on_timeout: `${config.onTimeout}_transfer`,
  };
  return defined({ type: "agentic_warm_transfer", ...warm, agentic_transfer_config });
}

function dialled(writer: RetellWriter, step: Step, destination: Destination | undefined): JsonObject {
  const target = destination ? writer.text(destination.live) : "";
  const isOpen = destination?.type === "model" || destination?.type === "variable";
  if (isOpen && !isImported(step))
    writer.report.approximated(
      step,
      "Retell dials whatever number it is given, and does not know the allowed numbers.",
    );
  const hasTestNumber = writer.numbers === "test" && destination?.test.trim();
  if (destination?.type === "model" && !hasTestNumber) return { type: "inferred", prompt: target };
  return defined({
    type: "predefined",
    number: target,
    extension: writer.text(destination?.extension ?? "") || undefined,
  });
}

export function agentSwap(agent_id: string): JsonObject {
  return { type: "agent_swap", agent_id, post_call_analysis_setting: "both_agents" };
}

/** The fields that a swap node and a swap tool share. */
export function swapFields(writer: RetellWriter, receiver: Step, carryOver?: CarryOver): JsonObject {
  if (!isImported(receiver)) {
    writer.report.rewritten(receiver, "It is a Retell agent of its own, which a hand-off swaps to.");
    if ((carryOver ?? agentConfig(receiver).carryOver) !== "everything")
      writer.report.approximated(receiver, "Retell always hands over the whole conversation.");
  }
  const { all, beforeAgent } = writer.regions;
  const takesCalls = (agent: Step | undefined): boolean => agentConfig(agent).channels.includes("phone");
  if (takesCalls(receiver) !== takesCalls(all[0]?.agent) && !isPlaceholder(receiver))
    writer.report.approximated(
      receiver,
      "A Retell agent is for voice or for chat, and this one differs from the first.",
    );
  if (receiver === all[0]?.agent && beforeAgent.size > 1)
    writer.report.approximated(receiver, "A hand-off back to it begins again at the steps after Start.");
  return agentSwap(writer.agentId(receiver));
}

/** What a Transfer step does, as fields that a node and a tool share. */
export function transferFields(writer: RetellWriter, step: Step): JsonObject {
  const { project } = writer;
  const { config, destination } = transferOf(project, step);
  if (writer.variables.isRead(config.outcomeVariable) && !isImported(step))
    writer.report.approximated(
      step,
      `Retell does not say how a transfer ended, so ${config.outcomeVariable} is never set.`,
    );
  const after = writer.linked(step, "connected");
  if (destination?.type === "agent") {
    const receiver = after ?? findStep(project, destination.live);
    if (receiver?.kind === "agent") return swapFields(writer, receiver, destination.carryOver);
    writer.report.unsupported(step, "Its hand-off leads to no agent.");
    return agentSwap("");
  }
  if (after && (after.kind !== "end" || lineOf(after).text !== ""))
    writer.report.approximated(
      step,
      "Retell's flow stops once a transfer connects, so the steps after Connected never run.",
    );
  return {
    type: "transfer_call",
    transfer_destination: dialled(writer, step, destination),
    transfer_option: transferOption(writer, step, config),
  };
}

export function failureEdge(flow: FlowWriter, step: Step, to: string | undefined): JsonObject {
  return flow.edge(step, "failed", "Transfer failed", to);
}

export function transferNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  const linked = (exit: string): Step | undefined => writer.linked(step, exit);
  const targets = new Set(FAILURE_IDS.map((exit) => linked(exit) ?? linked("failed")));
  const exit = targets.size === 1 || !linked("failed") ? (FAILURE_IDS.find(linked) ?? "failed") : "failed";
  if (targets.size > 1) {
    const name = writer.nameOf(linked(exit) as Step);
    writer.report.approximated(step, `Retell has one exit for every failure, so they all lead to ${name}.`);
  }
  return {
    ...transferFields(writer, step),
    ...writer.speaking(transferOf(writer.project, step).config.announcement),
    edge: failureEdge(flow, step, flow.afterFailure(step, exit)),
  };
}

/** Whether the step can be written as a Retell tool, which always returns to the agent on failure. */
export function worksAsTool(step: Step): boolean {
  return (
    step.kind === "agent" ||
    (step.kind === "transfer" && Object.keys(step.links).every((exit) => exit === "briefing"))
  );
}
