import type { ExportContext } from "../toolkit/export/context.ts";
import { templateVariables } from "../../expression-lang/index.ts";
import type { JsonObject } from "../../utils/json.ts";
import type { Step } from "../../engine/document/project.ts";
import type { Line } from "../../engine/kinds/field.ts";
import { cutText } from "../../utils/text.ts";
import { transferForm } from "../../nodes/transfer/form.ts";
import { sourceInfo } from "../toolkit/source-info.ts";
import { withPassthrough } from "../toolkit/round-trip.ts";
import { at, clamp, objectOf, objectsOf, textOf } from "../../utils/loose-json.ts";
import { flatten } from "../toolkit/export/flatten.ts";
import { lacksTool } from "../toolkit/export/losses.ts";
import { type FlatStep, hasExit, onlyHangsUp, toolsAt } from "../toolkit/export/flat-flow.ts";
import { agentConfig, lineOf, spoken, transferOf } from "../toolkit/export/steps.ts";
import { AGENTIC_MODE, LONGEST_NAME, VAPI } from "./dialect.ts";
import { inlineSteps, sayLine } from "./inline-steps.ts";

export interface VapiContext extends ExportContext {
  /** A template as Liquid. */
  liquid(text: string): string;
}

const BRIEFING_ENDS = new Map([
  ["bridge", "transferSuccessful"],
  ["cancel", "transferCancel"],
]);

/** A tool over its passthrough, with its start message ahead of any imported messages. */
export function withMessage(passthrough: JsonObject, tool: JsonObject, content: string): JsonObject {
  const others = objectsOf(passthrough.messages).filter(({ type }) => !content || type !== "request-start");
  return withPassthrough(passthrough, {
    ...tool,
    messages: content ? [{ type: "request-start", content, blocking: true }, ...others] : undefined,
  });
}

/** The fields that an assistant and a transfer assistant share. `greeting` is absent where the prompt has it. */
export function assistantWords(
  { liquid, report }: VapiContext,
  agent: Step | undefined,
  greeting: Line | undefined,
  more: readonly string[],
): JsonObject {
  const passthrough = objectOf(sourceInfo(agent, VAPI).assistant);
  const { prompt, voice } = agentConfig(agent);
  const isFixed = greeting?.mode === "fixed" && spoken(greeting);
  const opening =
    greeting?.mode === "prompt" && spoken(greeting)
      ? `Open the conversation like this: ${greeting.text}`
      : "";
  if (agent && opening) report.rewritten(agent, "How to greet is added to its prompt.");
  if (agent && voice && !at(passthrough, "voice.provider"))
    report.approximated(agent, "Its voice is left out, because Vapi needs the voice's provider too.");
  const content = [...[prompt, opening].map(liquid), ...more].filter(Boolean).join("\n\n");
  const wasSilent = sourceInfo(agent, VAPI).id !== undefined && greeting !== undefined && !spoken(greeting);
  const mode = isFixed
    ? "assistant-speaks-first"
    : wasSilent
      ? undefined
      : "assistant-speaks-first-with-model-generated-message";
  return withPassthrough(passthrough, {
    firstMessage: isFixed ? liquid(greeting.text) : undefined,
    firstMessageMode: mode,
    model: {
      ...(!at(passthrough, "model.provider") && { provider: "openai", model: "gpt-4o" }),
      messages: [{ role: "system", content }, ...objectsOf(at(passthrough, "model.messages"))],
    },
    voice: at(passthrough, "voice.provider") ? { voiceId: voice || undefined } : undefined,
  });
}

function transferAssistant(out: VapiContext, transfer: Step, seconds: number): JsonObject {
  const { ctx, report, liquid } = out;
  const { first, flatSteps, firstAgent } = flatten(ctx, report, { briefingOf: transfer, resumes: true });
  const actionFor = ({ to: { step } }: { to: FlatStep }): string | undefined => {
    const tool = BRIEFING_ENDS.get(step.kind === "end" ? "cancel" : step.kind);
    const line = sayLine(lineOf(step));
    if (tool)
      report.add(
        step,
        line || step.kind === "end" ? "approximated" : "rewritten",
        `It becomes the ${tool} tool${line && ", and the model may reword its line"}.`,
      );
    return tool && `${line && `${line} Then `}call ${tool}`;
  };
  const options = { out, actionFor, taskFor: () => undefined, isDescribed: () => false };
  const steps = inlineSteps(options, first, firstAgent);
  for (const { owner, tool } of flatSteps.flatMap(toolsAt))
    if (!BRIEFING_ENDS.has(tool.kind)) lacksTool(out, owner, tool);
  const { greeting, prompt } = agentConfig(firstAgent);
  const usual = prompt.trim()
    ? ""
    : "Tell the person who answered who is waiting and why. If they take the call, call transferSuccessful. If not, call transferCancel.";
  const more = [usual, liquid(steps)];
  const read = templateVariables(prompt + steps + greeting.text);
  if (firstAgent && read.some(({ name }) => /^(?:original_|transfer_destination)/.test(name)))
    report.approximated(
      firstAgent,
      "Vapi gives it the conversation itself, and leaves the briefing's variables empty.",
    );
  const name = cutText(firstAgent?.name ?? "", LONGEST_NAME) || undefined;
  return {
    ...assistantWords(out, firstAgent, greeting, more),
    name,
    maxDurationSeconds: clamp(seconds, 10, 43_200),
  };
}

/** One destination of the transferCall tool. */
export function transferDestination(out: VapiContext, flat: FlatStep, when: string): JsonObject {
  const { project, report, liquid } = out;
  const { step } = flat;
  const { config, destination } = transferOf(project, step);
  const { destination: rest, mode: importedMode } = sourceInfo(step, VAPI);
  const passthrough = objectOf(
    importedMode === config.mode ? rest : { ...objectOf(rest), transferPlan: undefined },
  );
  if (destination?.type === "model")
    report.unsupported(step, "Vapi's model picks among listed numbers, and supplies none.");
  if (destination?.type === "variable")
    report.approximated(step, "The number in the variable is not held to the allowed numbers.");
  if (config.announcement.mode === "prompt" && spoken(config.announcement))
    report.approximated(step, "Vapi says its own announcement.");
  if (config.mode !== "cold" && spoken(config.introduction))
    report.approximated(step, "Nothing is said to both on connecting.");
  if (config.ringSeconds !== transferForm.ringSeconds.initial)
    report.approximated(step, "Its ring time is left out.");

  const hangsUp = hasExit(flat, "failed") && onlyHangsUp(flat);
  const fallbackPlan = {
    message: at(passthrough, "transferPlan.fallbackPlan.message") ?? "I could not put you through.",
    endCallEnabled: hangsUp,
  };
  let plan: JsonObject = {
    mode: at(passthrough, "transferPlan.mode") ?? "blind-transfer",
    fallbackPlan: hangsUp && !at(passthrough, "transferPlan.fallbackPlan") ? undefined : fallbackPlan,
  };
  if (config.mode === "agentic") {
    plan = {
      mode: AGENTIC_MODE,
      fallbackPlan,
      transferAssistant: transferAssistant(out, step, config.briefingSeconds),
    };
    report.rewritten(
      step,
      "Its briefing becomes the transfer assistant, and Vapi tells the caller if it fails.",
    );
    if (config.onTimeout === "bridge")
      report.approximated(step, "When briefing time runs out it cancels, and never bridges.");
  } else if (!hangsUp)
    report.approximated(
      step,
      config.mode === "cold"
        ? "A failed transfer ends the call, unless Vapi has switched on fallback for your account."
        : "A failed transfer ends the call.",
    );
  if (config.mode === "warm") {
    const isFixed = config.privateMessage.mode === "fixed";
    const said = isFixed ? "message" : "summary";
    const usual = textOf(at(passthrough, "transferPlan.mode"));
    const messages = [
      { role: "system", content: liquid(config.privateMessage.text) },
      { role: "user", content: "The conversation:\n\n{{transcript}}" },
    ];
    const keeps = usual.endsWith(said) || (!isFixed && usual.endsWith("twiml"));
    plan = {
      mode: keeps ? usual : `warm-transfer-say-${said}`,
      ...(isFixed
        ? { message: liquid(config.privateMessage.text) }
        : !keeps && { summaryPlan: { enabled: true, messages } }),
    };
  }
  const address = destination?.type === "model" ? "" : liquid(destination?.live ?? "");
  const isSip = /^sips?:/i.test(address);
  return withPassthrough(passthrough, {
    type: isSip ? "sip" : "number",
    [isSip ? "sipUri" : "number"]: address,
    extension: isSip ? undefined : destination?.extension || undefined,
    message:
      config.announcement.mode === "prompt"
        ? undefined
        : liquid(config.announcement.text) || (rest ? undefined : ""),
    description: liquid(when || destination?.whenToUse || destination?.name || ""),
    transferPlan: plan,
  });
}
