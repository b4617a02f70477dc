import { lineOf } from "../../toolkit/export/steps.ts";
import { type JsonObject, own } from "../../../utils/json.ts";
import { findFlow, findLibraryItem, flowOfStep, mainFlow } from "../../../engine/document/lookup.ts";
import type { Step } from "../../../engine/document/project.ts";
import { kindOf } from "../../../engine/kinds/catalog.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { extract } from "../../../nodes/extract/kind.ts";
import { say } from "../../../nodes/say/kind.ts";
import { standIn } from "../../../nodes/stand-in/kind.ts";
import { updateState } from "../../../nodes/update-state/kind.ts";
import { form as useForm } from "../../../nodes/use-tool/form.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import { isImported, retellInfo } from "../source-info.ts";
import { updateCode } from "./code.ts";
import { isTrue } from "./equations.ts";
import { keypadNode, openingHoursNode, pressDigitNode, smsNode, voicemailNode } from "./phone-steps.ts";
import { itemId, requestTool, responseVariables, restoreTool } from "./requests.ts";
import { askingFirst, decision, extracted, reportCode, routing } from "./routing.ts";
import { hasOpening, type FlowWriter } from "./flow-writer.ts";
import { movingOn, talkNode } from "./talk.ts";
import { codeFields, reportKnowledge, reportUnknownItem, reportUse } from "./library-tools.ts";
import { agentSwap, failureEdge, swapFields, transferNode } from "./transfers.ts";

/** A branch in the place of an unsupported step, so that a draft's links stay connected. */
function passingThrough(flow: FlowWriter, step: Step): JsonObject {
  const exit = Object.keys(step.links).find((id) => id !== "failed") ?? "";
  if (step.conditions?.length) return { type: "branch", ...routing(flow, step) };
  return { type: "branch", else_edge: flow.elseVia(step, exit) };
}

function lastWords(flow: FlowWriter, step: Step, type: string): JsonObject {
  return { type, ...flow.writer.speaking(lineOf(step)) };
}

/** An end node in a component only returns, so a flag tells the flow around it to hang up. */
function endNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  if (!flow.isComponent) return lastWords(flow, step, "end");
  writer.report.rewritten(step, "A component cannot hang up, so it sets a flag and the flow around it does.");
  return {
    type: "code",
    code: 'return { hangUp: "true" };',
    response_variables: { [writer.flag("hang_up")]: "hangUp" },
    wait_for_result: true,
    else_edge: flow.elseEdge(step, flow.add(step, "leave", lastWords(flow, step, "end"))),
  };
}

function componentNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  const subflow = findFlow(writer.project, textOf(step.config.flow));
  if (flow.isComponent && !isImported(step))
    writer.report.unsupported(step, "Retell's components do not nest. Run this subflow from the main flow.");
  const hangsUp = subflow && writer.regions.stepsOf(subflow).some(({ kind }) => kind === "end");
  const first = hangsUp
    ? [flow.edge(step, "hang-up", isTrue(writer.flag("hang_up")), flow.add(step, "hang up", { type: "end" }))]
    : [];
  return {
    type: "component",
    component_id: retellInfo(subflow)?.id ?? subflow?.id ?? "",
    component_type: retellInfo(subflow)?.role === "shared" ? "shared" : "local",
    ...routing(flow, step, first),
  };
}

function updateNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  const failed = writer.flag("update_failed");
  const generated = updateCode(readConfig(updateState.form, step.config).updates, failed, writer.variables);
  const asks = generated.questions.length > 0 ? ", after an extraction that asks the model" : "";
  writer.report.rewritten(step, `It is a code node${asks}.`);
  reportCode(writer, step, generated);
  const canFail = generated.mayFail || writer.linked(step, "failed");
  return askingFirst(flow, step, generated.questions, "update", {
    type: "code",
    ...generated.fields,
    wait_for_result: true,
    edges: canFail ? [flow.edge(step, "failed", isTrue(failed), flow.afterFailure(step))] : [],
    else_edge: flow.elseVia(step, "done"),
  });
}

function toolNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  const use = readConfig(useForm, step.config);
  const item = findLibraryItem(writer.project, use.item);
  if (item?.kind === "knowledge-base" && use.responseFields.length === 0) {
    reportKnowledge(writer, step, item);
    const onward = { type: "branch", ...routing(flow, step) };
    if (use.line.text === "") return onward;
    const instruction = writer.instruction(use.line);
    return { type: "conversation", instruction, ...movingOn(flow, step, flow.add(step, "route", onward)) };
  }
  if (!item || !["api-tool", "javascript-code", "whatsapp", "mcp-server"].includes(item.kind)) {
    reportUnknownItem(writer, step, item);
    return passingThrough(flow, step);
  }
  reportUse(writer, step, item, use);
  const failed = flow.target(step, "failed");
  if (failed)
    writer.report.approximated(
      step,
      "Retell has no exit for a tool that fails, so its model judges that, after the rules.",
    );
  const first = failed ? [flow.edge(step, "failed", "The tool failed or gave no answer", failed)] : [];
  const rest = { wait_for_result: true, ...writer.speaking(use.line), ...routing(flow, step, first) };
  if (item.kind === "javascript-code" || item.kind === "whatsapp")
    return { ...codeFields(writer, step, item, use), ...rest };

  const isListed = flow.isComponent && isImported(step) && retellInfo(item)?.home === flow.agent?.id;
  if (item.kind === "mcp-server") {
    if (!isListed) flow.usedItems.add(item);
    const [only] = objectsOf(item.config.tools);
    const response_variables = responseVariables(writer, use.responseFields);
    return {
      type: "mcp",
      mcp_id: itemId(item),
      mcp_tool_name: use.tool || textOf(only?.name),
      response_variables,
      ...rest,
    };
  }
  const { tool, early, notes } = requestTool(writer, item, use);
  for (const [fidelity, note] of notes) writer.report.add(step, fidelity, note);
  let tool_id = itemId(item);
  if (use.arguments.length + use.responseFields.length > 0) {
    tool_id = writer.ids.take(`${item.id}-${step.id}`);
    const name = `${toolName(item.name).slice(0, 56)}_${flow.toolVariants.length + 1}`;
    flow.toolVariants.push({ ...restoreTool(writer, item, tool), name, tool_id });
  } else if (!isListed) flow.usedItems.add(item);
  return askingFirst(flow, step, early, "request", {
    type: "function",
    tool_id,
    tool_type: "local",
    ...rest,
  });
}

/** For a stand-in imported from Retell, the round-trip patch restores the real node, its type included. */
function standInNode(flow: FlowWriter, step: Step): JsonObject {
  const { writer } = flow;
  const { line, outcomes } = readConfig(standIn.form, step.config);
  if (!isImported(step)) {
    writer.report.unsupported(
      step,
      "It stands for something that is not in the project. Draw its steps, or add its file if it is listed as missing.",
    );
    return passingThrough(flow, step);
  }
  if (outcomes.length === 0) return { type: "branch", ...routing(flow, step) };
  const edge = failureEdge(flow, step, flow.target(step, "failed"));
  return { ...agentSwap(textOf(objectOf(step.origin?.missing).id)), ...writer.speaking(line), edge };
}

function agentNode(flow: FlowWriter, step: Step): JsonObject | undefined {
  const { writer } = flow;
  if (step !== flow.agent)
    return { ...swapFields(writer, step), edge: failureEdge(flow, step, flow.afterFailure(step)) };
  if (
    step.config.isTransferAgent !== true &&
    flowOfStep(writer.project, step.id) !== mainFlow(writer.project)
  )
    writer.report.unsupported(
      step,
      "A Retell agent cannot return from a subflow that another began. Move it to the main flow.",
    );
  if (!flow.passesTo(step) || hasOpening(step)) return talkNode(flow, step);
  return step.anywhere && { type: "branch", else_edge: flow.elseVia(step, "next") };
}

function sayNode(flow: FlowWriter, step: Step): JsonObject {
  const { line, uninterrupted } = readConfig(say.form, step.config);
  return {
    type: "conversation",
    instruction: flow.writer.instruction(line),
    interruption_sensitivity: uninterrupted ? 0 : undefined,
    ...movingOn(flow, step, flow.target(step, "next")),
  };
}

const NODES: Readonly<Record<string, (flow: FlowWriter, step: Step) => JsonObject | undefined>> = {
  start: () => undefined,
  agent: agentNode,
  conversation: (flow, step) => talkNode(flow, step),
  say: sayNode,
  branch: (flow, step) => decision(flow, step, flow.target(step, "otherwise")),
  extract: (flow, step) => ({
    type: "extract_dynamic_variables",
    variables: extracted(flow.writer, readConfig(extract.form, step.config).variables),
    ...routing(flow, step),
  }),
  "update-state": updateNode,
  "use-tool": toolNode,
  transfer: transferNode,
  bridge: (flow, step) => lastWords(flow, step, "bridge_transfer"),
  cancel: (flow, step) => lastWords(flow, step, "cancel_transfer"),
  subflow: componentNode,
  end: endNode,
  return: (flow, step) => lastWords(flow, step, "end"),
  "stand-in": standInNode,
  keypad: keypadNode,
  "opening-hours": openingHoursNode,
  voicemail: voicemailNode,
  "send-text": smsNode,
  "send-tones": pressDigitNode,
};

/** The fields of the node that a call enters for a step. Any other nodes go to `flow.extras`. */
export function nodeFields(flow: FlowWriter, step: Step): JsonObject | undefined {
  const write = own(NODES, step.kind);
  if (write) return write(flow, step);
  const { label } = kindOf(flow.writer.ctx.catalog, step);
  flow.writer.report.unsupported(step, `Retell has nothing like a ${label} step. A draft skips it.`);
  return passingThrough(flow, step);
}
