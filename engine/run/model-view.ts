import type { Json } from "../../utils/json.ts";
import { hideDigits } from "../call/private-digits.ts";
import type { CallState } from "../call/state.ts";
import { entriesOf, type Entry } from "../call/trace.ts";
import { Call } from "../kinds/behaviour/call.ts";
import { spokenDateTime, timeIn } from "../kinds/behaviour/facts.ts";
import { toolsInCall, type OfferedTool, type WithheldTool } from "../kinds/offered-tools.ts";
import { conversationOf } from "../kinds/traits.ts";
import type { Program } from "../machine/program.ts";

export type ModelMessage =
  | { role: "user" | "assistant" | "note"; text: string }
  | { role: "tool-call"; name: string; arguments: Json }
  | { role: "tool-result"; name: string; text: string };

/** Exactly what a model is sent at one point in a call. */
export interface ModelView {
  system: string;
  /** The transcript, as far as carry-over lets this agent see it. */
  messages: ModelMessage[];
  tools: OfferedTool[];
  withheld: WithheldTool[];
}

function messageFor(entry: Entry): ModelMessage[] {
  switch (entry.type) {
    case "said":
      return [{ role: entry.who === "agent" ? "assistant" : "user", text: entry.text }];
    case "keys":
      return [
        { role: "user", text: `(pressed ${entry.unrecorded ? "hidden keys" : entry.digits} on the keypad)` },
      ];
    case "tool":
      return [{ role: "tool-call", name: entry.name, arguments: entry.arguments }];
    case "result":
      return [{ role: "tool-result", name: entry.name, text: entry.message }];
    case "note":
      return entry.forModel ? [{ role: "note", text: entry.text }] : [];
    default:
      return [];
  }
}

export function modelView(
  { plan }: Pick<Program, "plan">,
  { context }: Pick<CallState, "context">,
): ModelView {
  // The private message of a warm transfer is written by the caller's agent, from the caller's conversation.
  const speaking = context.leg.agent === null && context.held ? { ...context, leg: context.held } : context;
  // A scratch copy: the notes that rendering makes are thrown away with it.
  const call = new Call(plan, speaking);
  const { agent, leg, setup } = call;
  const { offered, withheld, prompts } = toolsInCall(call);
  const instruction =
    leg.step === null ? "" : (conversationOf(plan.ctx, plan.step(leg.step))?.instruction ?? "");
  const began = spokenDateTime(timeIn(Date.parse(setup.startedAt), call.timezone));
  const sections = [
    call.render(agent?.prompt ?? ""),
    `This ${setup.channel === "phone" ? "phone call" : "chat"} began on ${began}.`,
    leg.language && `Reply in this language: ${leg.language}.`,
    leg.sees.note && `Note from the agent who handed this conversation over:\n${leg.sees.note}`,
    ...prompts,
    instruction.trim() && `For this part of the conversation:\n${call.render(instruction)}`,
  ];
  const messages = entriesOf(context.log, leg.sees.from).flatMap((entry) =>
    entry.leg === leg.id ? messageFor(entry) : [],
  );
  const hide = <T extends Json>(value: T): T => hideDigits(value, context.privateDigits);
  return {
    system: hide(sections.filter((section) => section?.trim()).join("\n\n")),
    messages: hide(messages),
    tools: offered.map((tool) => {
      const description = hide(call.render(tool.description));
      return description === tool.description ? tool : { ...tool, description };
    }),
    withheld,
  };
}
