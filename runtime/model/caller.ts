import { valueAt, type Json } from "../../utils/json.ts";
import type { ToolSpec } from "../../engine/kinds/kind.ts";
import type { ModelMessage } from "../../engine/run/model-view.ts";
import type { CallAction } from "../../engine/call/request.ts";
import { traceOf } from "../../engine/run/run.ts";
import type { CallState } from "../../engine/call/state.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { asText } from "../../utils/json-text.ts";
import { answerWithin, MODEL_MILLISECONDS } from "../answer-request.ts";
import type { Model } from "./model.ts";

/** A cap on turns, because two models can talk for ever and each turn costs money. */
const MOST_CALLER_TURNS = 30;

const HANG_UP: ToolSpec = {
  name: "hang_up",
  description: "End the call, when you have nothing more to say.",
  parameters: { type: "object" },
};
const PRESS_KEYS: ToolSpec = {
  name: "press_keys",
  description: "Press keys on the phone's keypad.",
  parameters: {
    type: "object",
    properties: { keys: { type: "string", description: "Digits, * and #" } },
    required: ["keys"],
  },
};

/** This leg's transcript with the roles swapped. The simulated person sees no prompts, tools or variables. */
function heard(state: CallState): ModelMessage[] {
  return traceOf(state).flatMap((entry): ModelMessage[] => {
    if (entry.leg !== state.context.leg.id) return [];
    if (entry.type === "keys") return [{ role: "assistant", text: `(I pressed ${entry.digits})` }];
    return entry.type === "said"
      ? [{ role: entry.who === "agent" ? "user" : "assistant", text: entry.text }]
      : [];
  });
}

/** Has a model play the caller's next input, or the destination's during a briefing. */
export async function playCaller(
  model: Model,
  persona: string,
  state: CallState,
  signal?: AbortSignal,
): Promise<Result<CallAction>> {
  const { request, setup, leg } = state.context;
  const { party } = leg;
  const messages = heard(state);
  if (messages.filter(({ role }) => role === "assistant").length >= MOST_CALLER_TURNS)
    return succeed({ type: "hangup", party });
  const keypad = request?.type === "listen" && request.keypad;
  const role =
    party === "caller"
      ? `You play a person who is in a ${setup.channel === "phone" ? "phone call" : "chat"} with an automated agent. Who you are:\n${persona}`
      : `You play ${leg.partyName}, whom an automated agent has rung about a caller on hold.`;
  const system = `${role}\n\nWrite only your own next words, in a sentence or two. Make up any detail that you are asked for. Text in square brackets is a stage direction.`;
  if (keypad)
    messages.push({
      role: "note",
      text: `Only the keypad works now. ${keypad.finishKey && `End with ${keypad.finishKey}.`}`,
    });
  else if (messages.at(-1)?.role !== "user")
    messages.push({ role: "note", text: "The agent is waiting for you." });
  const tools = setup.channel === "phone" ? [PRESS_KEYS, HANG_UP] : [HANG_UP];
  const {
    text = "",
    tool,
    arguments: given,
    error,
  } = await answerWithin(MODEL_MILLISECONDS, { signal }, async (_vault, limit) => {
    const { text: words, call } = await model.complete({ system, messages, tools }, limit);
    return { text: words, tool: call?.name, arguments: call?.arguments };
  });
  if (error !== undefined) return fail(`The model could not play the caller. ${error}`);
  if (tool === HANG_UP.name) return succeed({ type: "hangup", party });
  const typed = tool === PRESS_KEYS.name ? asText(valueAt(given, ["keys"]) as Json) : keypad ? text : "";
  const digits = typed.replace(/[^\d*#]/g, "");
  if (digits !== "" && setup.channel === "phone") return succeed({ type: "keys", party, digits });
  return succeed(keypad || text === "" ? { type: "time" } : { type: "say", party, text });
}
