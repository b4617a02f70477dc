import { linkedStep } from "../../document/lookup.ts";
import type { Step } from "../../document/project.ts";
import { silenceRule } from "../../document/silence-rule.ts";
import { afterSpeaking, endLeg, goTo, wait, type Move } from "../../call/move.ts";
import { placeholderFor, type ExtractionField } from "../../call/request.ts";
import type { Leaving, ProjectContext } from "../kind.ts";
import { conversationOf } from "../traits.ts";
import { askToFill } from "./ask-model.ts";
import type { Call } from "./call.ts";
import {
  canUseTools,
  choosing,
  deciding,
  NEW_TURN,
  toolMove,
  type ToolUse,
  type TurnProgress,
} from "./decide.ts";
import type { Behaviour } from "./phase.ts";

/** `reminded` counts the reminders given. `quiet`, set by a tool's result, suppresses further ones. */
type Listening = { reminded: number; quiet?: boolean };

function listen(call: Call, step: Step, { reminded, quiet }: Listening): Move {
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = silenceRule(call.project.settings, step);
  const left = Math.max(0, reminders - reminded);
  if (!quiet && left > 0) return wait({ type: "listen" }, { data: reminded, seconds: remindAfterSeconds });
  // Without reminders, the call still times out when it would have.
  const seconds = left * remindAfterSeconds + giveUpAfterSeconds;
  return wait({ type: "listen" }, { data: reminders, seconds });
}

function silence(call: Call, step: Step, reminded: number): Move {
  if (reminded < silenceRule(call.project.settings, step).reminders) {
    call.note("silence", `${call.leg.partyName} stayed silent.`, { forModel: true });
    return goTo("speaking", reminded + 1);
  }
  call.notify({ type: "outcome", exit: "silence" });
  if (call.plan.vertex(step.id).links.some(({ exit }) => exit.type === "silence"))
    return { do: "take", exit: "silence", why: "nobody spoke" };
  // In a briefing with a deadline, its timeout setting decides what happens instead.
  if (call.leg.deadline !== undefined) return wait({ type: "listen" }, { data: reminded });
  return endLeg("inactivity");
}

function leavesBy(call: Call, step: Step): Leaving {
  const leaves = conversationOf(call.projectContext, step)?.leaves ?? "conditions";
  return linkedStep(call.project, step, "next") ? leaves : "conditions";
}

function collects(ctx: ProjectContext, step: Step): readonly ExtractionField[] {
  return conversationOf(ctx, step)?.collects ?? [];
}

function afterTurn(call: Call, step: Step): Move {
  if (leavesBy(call, step) === "conditions") return goTo("deciding", NEW_TURN);
  return { do: "take", exit: "next", why: "there was a reply" };
}

/** Once the caller has been put through, there is nobody to talk to. */
const AGENT_LEFT = endLeg("call_transfer");

/** What follows a step's opening line: the caller's turn, or the next step if this one does not wait. */
export function afterOpening(call: Call, step: Step): Move {
  if (call.agentHasLeft) return AGENT_LEFT;
  return leavesBy(call, step) === "immediately" ? { do: "take", exit: "next" } : afterSpeaking("listening");
}

/** The phases of a conversation. A kind that `converses` has them, as does any step at a dead end. */
export const conversation: Behaviour<object> = {
  opening: {
    next: ["usingTool", "listening"],
    enter(call, { step, data = NEW_TURN }) {
      if (call.agentHasLeft) return AGENT_LEFT;
      const turn = data as TurnProgress;
      const instruction = call.render(conversationOf(call.projectContext, step)?.instruction ?? "").trim();
      const prompt =
        turn.toolCalls > 0 ? "Carry on from the tool's result" : instruction || "Open the conversation";
      const mayUseTools = canUseTools(call, turn);
      return wait({ type: "speech", prompt, text: placeholderFor(prompt), mayUseTools }, { data });
    },
    answered: (call, here) => toolMove(call, here, true) ?? afterOpening(call, here.step),
    when: (_config, ctx) => conversationOf(ctx, ctx.step) !== undefined,
  },
  /** Speaks a reply or, when `data` is a reminder count, a reminder. */
  speaking: {
    next: ["listening"],
    enter(call, { data: reminded = 0 }) {
      if (call.agentHasLeft) return AGENT_LEFT;
      const text = reminded ? "Ask whether they are still there" : "Reply, and carry on with this step";
      call.say({ mode: "prompt", text });
      return afterSpeaking("listening", { reminded });
    },
  },
  listening: {
    next: ["collecting", "deciding", "speaking"],
    ends: ["inactivity"],
    enter: (call, { step, data = { reminded: 0 } }) => listen(call, step, data as Listening),
    answered(call, { step, answer, data }) {
      if (answer.timedOut) return silence(call, step, data as number);
      return collects(call.projectContext, step).length > 0 ? goTo("collecting") : afterTurn(call, step);
    },
  },
  collecting: {
    next: ["deciding"],
    enter: (call, { step }) => askToFill(call, collects(call.projectContext, step)),
    answered(call, { step, answer }) {
      call.fill(collects(call.projectContext, step), answer);
      return afterTurn(call, step);
    },
    when: (_config, ctx) => collects(ctx, ctx.step).length > 0,
  },
  deciding,
  choosing,
  usingTool: {
    next: ["deciding", "listening", "opening"],
    enter(_call, { data }) {
      const { name, arguments: given } = data as ToolUse;
      return { do: "use-tool", name, arguments: given ?? {} };
    },
    answered(_call, { answer, data }) {
      const { turn, opening } = data as ToolUse;
      if (answer.quiet) return goTo("listening", { reminded: 0, quiet: true });
      return goTo(opening ? "opening" : "deciding", turn);
    },
  },
};
