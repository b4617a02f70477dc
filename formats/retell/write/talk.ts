import { type JsonObject, unlessEmpty } from "../../../utils/json.ts";
import { linkedStep } from "../../../engine/document/lookup.ts";
import type { Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import { hasOwnSteps } from "../../../engine/kinds/offered-tools.ts";
import { agentForm } from "../../../nodes/agent/form.ts";
import { conversation } from "../../../nodes/conversation/kind.ts";
import { isImported, retellInfo } from "../source-info.ts";
import { withPause } from "./instead-of-tools.ts";
import { decision, extracted, hasRichRules, plainEdges } from "./routing.ts";
import { hasOpening, inWords, type FlowWriter } from "./flow-writer.ts";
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

function talkOf(flowWriter: FlowWriter, step: Step): Talk {
  const { writer } = flowWriter;
  const moves = linkedStep(writer.project, step, "next") !== undefined;
  if (step.kind === "agent") {
    const { greeting, goesStraightOn } = readConfig(agentForm, step.config);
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

function toolsAt(flowWriter: FlowWriter, step: Step): Toolbox {
  const { agent } = flowWriter;
  const box = toolboxOf(flowWriter, step, agent && agent !== step ? [agent, step] : [step], true);
  if (step.config.isTransferAgent !== true || hasOwnSteps(step)) return box;
  for (const [kind, { tool }] of flowWriter.writer.ctx.catalog.kinds) {
    const type = `${kind}_transfer`;
    if (tool?.endsBriefing && !box.inline.some((other) => other.type === type))
      box.inline.push({ type, name: type });
  }
  return box;
}

export function movingOn(flowWriter: FlowWriter, step: Step, to: string | undefined): JsonObject {
  return { skip_response_edge: flowWriter.edge(step, "next", inWords("Skip response"), to) };
}

function silenceFields(flowWriter: FlowWriter, step: Step): JsonObject {
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = step.silence ?? {};
  if (linkedStep(flowWriter.writer.project, step, "silence"))
    flowWriter.writer.report.approximated(step, "Retell has no exit for silence: it hangs up instead.");
  else if (giveUpAfterSeconds !== undefined)
    flowWriter.writer.report.approximated(step, "Retell has one silence limit for the whole call.");
  return {
    reminder_trigger_ms: remindAfterSeconds === undefined ? undefined : milliseconds(remindAfterSeconds),
    reminder_max_count: reminders,
  };
}

/** The edges that are looked at after each of the caller's turns. `stay` is where the agent replies. */
function turnEdges(
  flowWriter: FlowWriter,
  step: Step,
  talk: Talk,
  box: Toolbox,
  isResumed: boolean,
  stay?: string,
): JsonObject {
  const { writer } = flowWriter;
  const { leaves, collect } = talk;
  const otherwise = flowWriter.target(step, "otherwise");
  const rich = hasRichRules(writer, step);
  if (collect.length > 0)
    writer.report.rewritten(step, "An extraction after each reply fills what it collects.");
  if (leaves === "conditions" && (rich || collect.length > 0)) {
    const next =
      flowWriter.decisions.get(step) ??
      flowWriter.add(
        step,
        "decide",
        decision(flowWriter, step, otherwise ?? flowWriter.resume(step), collect, box.edges),
      );
    flowWriter.decisions.set(step, next);
    return { edges: [], else_edge: flowWriter.elseEdge(step, next) };
  }
  // An imported step keeps the conditions that it never looks at.
  const edges =
    leaves === "conditions" || (isImported(step) && !rich) ? plainEdges(flowWriter, step, isResumed) : [];
  const falls = leaves === "conditions" || isImported(step) ? (otherwise ?? stay) : undefined;
  const fields = {
    edges: [...edges, ...(leaves === "conditions" ? box.edges : [])],
    else_edge: falls && flowWriter.elseEdge(step, falls),
  };
  if (leaves === "conditions") return fields;
  const next = flowWriter.target(step, "next");
  if (leaves === "immediately") return { ...fields, ...movingOn(flowWriter, step, next) };
  const filling = { type: "extract_dynamic_variables", variables: collect };
  const to =
    collect.length > 0
      ? flowWriter.add(step, "collect", { ...filling, else_edge: flowWriter.elseEdge(step, next) })
      : next;
  return { ...fields, always_edge: flowWriter.edge(step, "next", inWords("Always"), to) };
}

/** An Agent or a Conversation as a dialogue node. `isResumed` writes the one that carries on after its opening. */
export function talkNode(flowWriter: FlowWriter, step: Step, isResumed = false): JsonObject {
  const { writer } = flowWriter;
  const talk = talkOf(flowWriter, step);
  const { opening, instruction, leaves } = talk;
  const opens = hasOpening(step) && !isResumed;
  const isFixed = opens && opening.mode === "fixed";
  const box = toolsAt(flowWriter, step);
  // Retell once let a conversation node name tools, and files from then still do.
  const isEarlyForm =
    retellInfo(step)?.type === "conversation" && (step.tools ?? []).every((tool) => retellInfo(tool));
  const hasTools = box.ids.length + box.inline.length > 0;
  const needsSubagent = hasTools && !isEarlyForm;
  const stays = leaves === "conditions" && !linkedStep(writer.project, step, "otherwise");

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
    ...turnEdges(flowWriter, step, talk, box, isResumed, splits ? flowWriter.resume(step) : undefined),
    ...silenceFields(flowWriter, step),
  };
}
