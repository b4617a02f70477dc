import type { JsonObject } from "../../../utils/json.ts";
import {
  findFlow,
  findLibraryItem,
  flowOfStep,
  linkedStep,
  mainFlow,
} from "../../../engine/document/lookup.ts";
import type { Step } from "../../../engine/document/project.ts";
import { kindOf } from "../../../engine/kinds/catalog.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { end } from "../../../nodes/end/kind.ts";
import { extract } from "../../../nodes/extract/kind.ts";
import { say } from "../../../nodes/say/kind.ts";
import { standIn } from "../../../nodes/stand-in/kind.ts";
import { updateState } from "../../../nodes/update-state/kind.ts";
import { form as useForm } from "../../../nodes/use-tool/form.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";
import { isImported, retellInfo } from "../source-info.ts";
import { updateCode } from "./code.ts";
import { isTrue } from "./equations.ts";
import { keypadNode, openingHoursNode, pressDigitNode, smsNode, voicemailNode } from "./phone-steps.ts";
import { itemId, requestTool, responseVariables } from "./requests.ts";
import { askingFirst, decision, extracted, reportCode, routing } from "./routing.ts";
import { hasOpening, inWords, type FlowWriter } from "./flow-writer.ts";
import { movingOn, talkNode } from "./talk.ts";
import { codeFields, reportKnowledge, reportUnknownItem, reportUse } from "./library-tools.ts";
import { failureEdge, swapFields, transferNode } from "./transfers.ts";

/** Keeps a draft's routing whole where a step cannot be written. */
function passingThrough(flowWriter: FlowWriter, step: Step): JsonObject {
  const exit = Object.keys(step.links).find((id) => id !== "failed") ?? "";
  if (step.conditions?.length) return { type: "branch", ...routing(flowWriter, step) };
  return { type: "branch", else_edge: flowWriter.elseEdge(step, flowWriter.target(step, exit)) };
}

function lastWords(flowWriter: FlowWriter, step: Step, type: string): JsonObject {
  return { type, ...flowWriter.writer.speaking(readConfig(end.form, step.config).line) };
}

/** An end node in a component only returns, so a flag tells the flow around it to hang up. */
function endNode(flowWriter: FlowWriter, step: Step): JsonObject {
  const { writer } = flowWriter;
  if (!flowWriter.isComponent) return lastWords(flowWriter, step, "end");
  writer.report.rewritten(step, "A component cannot hang up, so it sets a flag and the flow around it does.");
  return {
    type: "code",
    code: 'return { hangUp: "true" };',
    response_variables: { [writer.flag("hang_up")]: "hangUp" },
    wait_for_result: true,
    else_edge: flowWriter.elseEdge(step, flowWriter.add(step, "leave", lastWords(flowWriter, step, "end"))),
  };
}

function componentNode(flowWriter: FlowWriter, step: Step): JsonObject {
  const { writer } = flowWriter;
  const flow = findFlow(writer.project, textOf(step.config.flow));
  if (flowWriter.isComponent && !isImported(step))
    writer.report.unsupported(step, "Retell's components do not nest. Run this subflow from the main flow.");
  const hangsUp = flow && writer.regions.stepsOf(flow).some(({ kind }) => kind === "end");
  const first = hangsUp
    ? [
        flowWriter.edge(
          step,
          "hang-up",
          isTrue(writer.flag("hang_up")),
          flowWriter.add(step, "hang up", { type: "end" }),
        ),
      ]
    : [];
  return {
    type: "component",
    component_id: retellInfo(flow)?.id ?? flow?.id ?? "",
    component_type: retellInfo(flow)?.role === "shared" ? "shared" : "local",
    ...routing(flowWriter, step, first),
  };
}

function updateNode(flowWriter: FlowWriter, step: Step): JsonObject {
  const { writer } = flowWriter;
  const failed = writer.flag("update_failed");
  const generated = updateCode(readConfig(updateState.form, step.config).updates, failed, writer.variables);
  const asks = generated.questions.length > 0 ? ", after an extraction that asks the model" : "";
  writer.report.rewritten(step, `It is a code node${asks}.`);
  reportCode(writer, step, generated);
  const canFail = generated.mayFail || linkedStep(writer.project, step, "failed");
  return askingFirst(flowWriter, step, generated.questions, "update", {
    type: "code",
    ...generated.fields,
    wait_for_result: true,
    edges: canFail ? [flowWriter.edge(step, "failed", isTrue(failed), flowWriter.afterFailure(step))] : [],
    else_edge: flowWriter.elseEdge(step, flowWriter.target(step, "done")),
  });
}

function toolNode(flowWriter: FlowWriter, step: Step): JsonObject {
  const { writer } = flowWriter;
  const use = readConfig(useForm, step.config);
  const item = findLibraryItem(writer.project, use.item);
  if (item?.kind === "knowledge-base" && use.responseFields.length === 0) {
    reportKnowledge(writer, step, item);
    const onward = { type: "branch", ...routing(flowWriter, step) };
    if (use.line.text === "") return onward;
    const instruction = writer.instruction(use.line);
    return {
      type: "conversation",
      instruction,
      ...movingOn(flowWriter, step, flowWriter.add(step, "route", onward)),
    };
  }
  if (!item || !["api-tool", "javascript-code", "whatsapp", "mcp-server"].includes(item.kind)) {
    reportUnknownItem(writer, step, item);
    return passingThrough(flowWriter, step);
  }
  reportUse(writer, step, item, use);
  const failed = flowWriter.target(step, "failed");
  if (failed)
    writer.report.approximated(
      step,
      "Retell has no exit for a tool that fails, so its model judges that, after the rules.",
    );
  const first = failed
    ? [flowWriter.edge(step, "failed", inWords("The tool failed or gave no answer"), failed)]
    : [];
  const rest = { wait_for_result: true, ...writer.speaking(use.line), ...routing(flowWriter, step, first) };
  if (item.kind === "javascript-code" || item.kind === "whatsapp")
    return { ...codeFields(writer, step, item, use), ...rest };

  const isListed =
    flowWriter.isComponent && isImported(step) && retellInfo(item)?.home === flowWriter.agent?.id;
  if (item.kind === "mcp-server") {
    if (!isListed) flowWriter.usedItems.add(item);
    const [only] = Array.isArray(item.config.tools) ? (item.config.tools as JsonObject[]) : [];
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
    const name = `${toolName(item.name).slice(0, 56)}_${flowWriter.toolVariants.length + 1}`;
    flowWriter.toolVariants.push({
      ...writer.restore({ residue: retellInfo(item)?.residue }, tool),
      name,
      tool_id,
    });
  } else if (!isListed) flowWriter.usedItems.add(item);
  return askingFirst(flowWriter, step, early, "request", {
    type: "function",
    tool_id,
    tool_type: "local",
    ...rest,
  });
}

/** What a stand-in from Retell stands for is in its residue, its node's type included. */
function standInNode(flowWriter: FlowWriter, step: Step): JsonObject {
  const { writer } = flowWriter;
  const { line, outcomes } = readConfig(standIn.form, step.config);
  if (!isImported(step)) {
    writer.report.unsupported(
      step,
      "It stands for something that is not in the project. Draw its steps, or add its file if it is listed as missing.",
    );
    return passingThrough(flowWriter, step);
  }
  if (outcomes.length === 0) return { type: "branch", ...routing(flowWriter, step) };
  const agent_id = textOf(objectOf(step.origin?.missing).id);
  const edge = failureEdge(flowWriter, step, flowWriter.target(step, "failed"));
  return {
    type: "agent_swap",
    agent_id,
    post_call_analysis_setting: "both_agents",
    ...writer.speaking(line),
    edge,
  };
}

function agentNode(flowWriter: FlowWriter, step: Step): JsonObject | undefined {
  const { writer } = flowWriter;
  if (step !== flowWriter.agent)
    return {
      ...swapFields(writer, step),
      edge: failureEdge(flowWriter, step, flowWriter.afterFailure(step)),
    };
  if (
    step.config.isTransferAgent !== true &&
    flowOfStep(writer.project, step.id) !== mainFlow(writer.project)
  )
    writer.report.unsupported(
      step,
      "A Retell agent cannot return from a subflow that another began. Move it to the main flow.",
    );
  if (!flowWriter.passesTo(step) || hasOpening(step)) return talkNode(flowWriter, step);
  return (
    step.anywhere && { type: "branch", else_edge: flowWriter.elseEdge(step, flowWriter.target(step, "next")) }
  );
}

function sayNode(flowWriter: FlowWriter, step: Step): JsonObject {
  const { line, uninterrupted } = readConfig(say.form, step.config);
  return {
    type: "conversation",
    instruction: flowWriter.writer.instruction(line),
    interruption_sensitivity: uninterrupted ? 0 : undefined,
    ...movingOn(flowWriter, step, flowWriter.target(step, "next")),
  };
}

const NODES: ReadonlyMap<string, (flowWriter: FlowWriter, step: Step) => JsonObject | undefined> = new Map(
  Object.entries({
    start: () => undefined,
    agent: agentNode,
    conversation: (flowWriter, step) => talkNode(flowWriter, step),
    say: sayNode,
    branch: (flowWriter, step) => decision(flowWriter, step, flowWriter.target(step, "otherwise")),
    extract: (flowWriter, step) => ({
      type: "extract_dynamic_variables",
      variables: extracted(flowWriter.writer, readConfig(extract.form, step.config).variables),
      ...routing(flowWriter, step),
    }),
    "update-state": updateNode,
    "use-tool": toolNode,
    transfer: transferNode,
    bridge: (flowWriter, step) => lastWords(flowWriter, step, "bridge_transfer"),
    cancel: (flowWriter, step) => lastWords(flowWriter, step, "cancel_transfer"),
    subflow: componentNode,
    end: endNode,
    return: (flowWriter, step) => lastWords(flowWriter, step, "end"),
    "stand-in": standInNode,
    keypad: keypadNode,
    "opening-hours": openingHoursNode,
    voicemail: voicemailNode,
    "send-text": smsNode,
    "send-tones": pressDigitNode,
  } satisfies Record<string, (flowWriter: FlowWriter, step: Step) => JsonObject | undefined>),
);

/** The fields of the node that a call enters for a step. Any further nodes go to the sheet. */
export function nodeFields(flowWriter: FlowWriter, step: Step): JsonObject | undefined {
  const write = NODES.get(step.kind);
  if (write) return write(flowWriter, step);
  const { label } = kindOf(flowWriter.writer.ctx.catalog, step);
  flowWriter.writer.report.unsupported(step, `Retell has nothing like a ${label} step. A draft skips it.`);
  return passingThrough(flowWriter, step);
}
