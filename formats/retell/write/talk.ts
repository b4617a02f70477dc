import { agentConfig } from "../../toolkit/export/steps.ts";
import { type JsonObject, unlessEmpty } from "../../../utils/json.ts";
import type { Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import { hasOwnSteps } from "../../../engine/kinds/offered-tools.ts";
import { conversation } from "../../../nodes/conversation/kind.ts";
import { isImported, retellInfo } from "../source-info.ts";
import { withPause } from "./instead-of-tools.ts";
import { decision, extracted, hasRichRules, plainEdges } from "./routing.ts";
import { hasOpening, type FlowWriter } from "./flow-writer.ts";
import type { Toolbox } from "./library-tools.ts";
import { toolboxOf } from "./tools.ts";
import { milliseconds } from "./writer.ts";

const CARRY_ON = "Carry on with the conversation, as your prompt describes. Do not greet again.";
const OPEN = "Open the conversation, and help as your prompt describes.";

interface Talk {
  opening: Line;
  instruction: string;
  leaves: "conditions" | "reply" | "immediately";
  collect: JsonObject[];
}

function talkOf(flow: FlowWriter, step: Step): Talk {
  const { writer } = flow;
  const moves = writer.linked(step, "next") !== undefined;
  if (step.kind === "agent") {
    const { greeting, goesStraightOn } = agentConfig(step);
    const leaves = goesStraightOn && moves ? "immediately" : "conditions";
    return { opening: greeting, instruction: hasOpening(step) ? "" : OPEN, leaves, collect: [] };
  }
  const { opening, instruction, leaves, collect } = readConfig(conversation.form, step.config);
  return {
    opening: { mode: "fixed", text: opening },
    instruction: withPause(instruction, step),
    leaves: moves ? leaves : "conditions",
    collect: extracted(writer, collect),
  };
}

function offeredTools(flow: FlowWriter, step: Step): Toolbox {
  const { agent } = flow;
  const box = toolboxOf(flow, step, agent && agent !== step ? [agent, step] : [step], true);
  if (step.config.isTransferAgent !== true || hasOwnSteps(step)) return box;
  for (const [kind, { tool }] of flow.writer.ctx.catalog.kinds) {
    const type = `${kind}_transfer`;
    if (tool?.endsBriefing && !box.inline.some((other) => other.type === type))
      box.inline.push({ type, name: type });
  }
  return box;
}

export function movingOn(flow: FlowWriter, step: Step, to: string | undefined): JsonObject {
  return { skip_response_edge: flow.edge(step, "next", "Skip response", to) };
}

function silenceFields(flow: FlowWriter, step: Step): JsonObject {
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = step.silence ?? {};
  if (flow.writer.linked(step, "silence"))
    flow.writer.report.approximated(step, "Retell has no exit for silence: it hangs up instead.");
  else if (giveUpAfterSeconds !== undefined)
    flow.writer.report.approximated(step, "Retell has one silence limit for the whole call.");
  return {
    reminder_trigger_ms: remindAfterSeconds === undefined ? undefined : milliseconds(remindAfterSeconds),
    reminder_max_count: reminders,
  };
}

/** The edges that are tried after each of the caller's turns. `stay` is the node for when none applies. */
function turnEdges(
  flow: FlowWriter,
  step: Step,
  talk: Talk,
  box: Toolbox,
  isResumed: boolean,
  stay?: string,
): JsonObject {
  const { writer } = flow;
  const { leaves, collect } = talk;
  const otherwise = flow.target(step, "otherwise");
  const rich = hasRichRules(writer, step);
  if (collect.length > 0)
    writer.report.rewritten(step, "An extraction after each reply fills what it collects.");
  if (leaves === "conditions" && (rich || collect.length > 0)) {
    const next =
      flow.decisions.get(step) ??
      flow.add(step, "decide", decision(flow, step, otherwise ?? flow.resume(step), collect, box.edges));
    flow.decisions.set(step, next);
    return { edges: [], else_edge: flow.elseEdge(step, next) };
  }
  // An imported step keeps the conditions that it never evaluates.
  const edges =
    leaves === "conditions" || (isImported(step) && !rich) ? plainEdges(flow, step, isResumed) : [];
  const falls = leaves === "conditions" || isImported(step) ? (otherwise ?? stay) : undefined;
  const fields = {
    edges: [...edges, ...(leaves === "conditions" ? box.edges : [])],
    else_edge: falls && flow.elseEdge(step, falls),
  };
  if (leaves === "conditions") return fields;
  const next = flow.target(step, "next");
  if (leaves === "immediately") return { ...fields, ...movingOn(flow, step, next) };
  const to = collect.length > 0 ? flow.add(step, "collect", flow.extraction(step, collect, next)) : next;
  return { ...fields, always_edge: flow.edge(step, "next", "Always", to) };
}

/** An Agent or a Conversation as a dialogue node. `isResumed` writes the one that carries on after its opening. */
export function talkNode(flow: FlowWriter, step: Step, isResumed = false): JsonObject {
  const { writer } = flow;
  const talk = talkOf(flow, step);
  const { opening, instruction, leaves } = talk;
  const opens = hasOpening(step) && !isResumed;
  const isFixed = opens && opening.mode === "fixed";
  const box = offeredTools(flow, step);
  // Older Retell files list tools on a conversation node instead of a subagent node.
  const isEarlyForm =
    retellInfo(step)?.type === "conversation" && (step.tools ?? []).every((tool) => retellInfo(tool));
  const hasTools = box.ids.length + box.inline.length > 0;
  const needsSubagent = hasTools && !isEarlyForm;
  const stays = leaves === "conditions" && !writer.linked(step, "otherwise");

  // Fixed words leave no room for an instruction or for tools, so a second node takes over after them.
  const splits = opens && stays && (instruction.trim() !== "" || (isFixed && needsSubagent));
  if (splits) writer.report.rewritten(step, "One node says its opening words, and a second carries on.");
  const quotes = isFixed && needsSubagent && leaves === "conditions" && !stays;
  if (quotes)
    writer.report.approximated(
      step,
      "A Retell node with tools has no fixed words, so the model is asked to say them.",
    );
  const offersTools = !isFixed || quotes || isEarlyForm;
  const prompt = quotes
    ? `Say exactly this, and nothing more: ${opening.text}`
    : isResumed
      ? instruction || CARRY_ON
      : instruction;
  return {
    type:
      offersTools && (needsSubagent || retellInfo(step)?.type === "subagent") ? "subagent" : "conversation",
    instruction: writer.instruction(opens && !quotes ? opening : { mode: "prompt", text: prompt }),
    ...(offersTools && { tool_ids: unlessEmpty(box.ids), tools: unlessEmpty(box.inline) }),
    ...turnEdges(flow, step, talk, box, isResumed, splits ? flow.resume(step) : undefined),
    ...silenceFields(flow, step),
  };
}
