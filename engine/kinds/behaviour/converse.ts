import { linkedStep } from "../../document/lookup.ts";
import type { Settings, Step } from "../../document/project.ts";
import { conversationOf } from "../traits.ts";
import { askToFill } from "./ask-model.ts";
import type { Call } from "./call.ts";
import { canUseTools, chosen, decide, toolMove, type Deciding } from "./decide.ts";
import { placeholderFor, type ExtractionField } from "../../call/request.ts";
import { afterSpeaking, endLeg, wait, type Behaviour, type Here, type Move } from "./move.ts";

export interface SilenceRule {
  remindAfterSeconds: number;
  reminders: number;
  giveUpAfterSeconds: number;
}

export function silenceRule(settings: Settings, step?: Step): SilenceRule {
  const setting = (key: keyof SilenceRule): number | undefined =>
    step?.silence?.[key] ?? settings.silence[key];
  const remindAfterSeconds = setting("remindAfterSeconds") ?? 10;
  return {
    remindAfterSeconds,
    reminders: setting("reminders") ?? 1,
    giveUpAfterSeconds: setting("giveUpAfterSeconds") ?? remindAfterSeconds,
  };
}

const NEW_TURN: Deciding = { routing: false, toolCalls: 0, rule: 0 };

function listen(call: Call, step: Step, reminded: number, quiet = false): Move {
  const { remindAfterSeconds, reminders, giveUpAfterSeconds } = silenceRule(call.project.settings, step);
  const left = Math.max(0, reminders - reminded);
  // An agent that was asked to wait gives no reminders, but the call still times out when it would have.
  if (quiet || left === 0) {
    return wait({ type: "listen" }, "heard", {
      keep: reminders,
      seconds: left * remindAfterSeconds + giveUpAfterSeconds,
    });
  }
  return wait({ type: "listen" }, "heard", { keep: reminded, seconds: remindAfterSeconds });
}

function silence(call: Call, step: Step, reminded: number): Move {
  if (reminded < silenceRule(call.project.settings, step).reminders) {
    call.note("silence", `${call.leg.partyName} stayed silent.`, { forModel: true });
    call.say({ mode: "prompt", text: "Ask whether they are still there" });
    return afterSpeaking("listen", reminded + 1);
  }
  call.show({ type: "outcome", exit: "silence" });
  if (call.plan.vertex(step.id).links.some(({ exit }) => exit.type === "silence"))
    return { do: "take", exit: "silence", why: "nobody spoke" };
  // A briefing has its own timer, whose setting decides what silence means.
  if (call.leg.deadline !== undefined) return wait({ type: "listen" }, "heard", { keep: reminded });
  return endLeg("inactivity");
}

function leavesBy(call: Call, step: Step): "conditions" | "reply" | "immediately" {
  const leaves = conversationOf(call.projectContext, step)?.leaves ?? "conditions";
  return linkedStep(call.project, step, "next") ? leaves : "conditions";
}

function collects(call: Call, step: Step): readonly ExtractionField[] {
  return conversationOf(call.projectContext, step)?.collects ?? [];
}

function afterTurn(call: Call, here: Here<object>): Move {
  if (leavesBy(call, here.step) === "conditions") return decide(call, here, NEW_TURN);
  return { do: "take", exit: "next", why: "there was a reply" };
}

function open(call: Call, step: Step, deciding: Deciding): Move {
  const instruction = call.render(conversationOf(call.projectContext, step)?.instruction ?? "").trim();
  const prompt =
    deciding.toolCalls > 0 ? "Carry on from the tool's result" : instruction || "Open the conversation";
  const mayUseTools = canUseTools(call, deciding);
  return wait({ type: "speech", prompt, text: placeholderFor(prompt), mayUseTools }, "opened", {
    keep: deciding,
  });
}

/** The agent's part in a step: speak, listen, decide, and use tools. */
export const converse: Behaviour<object> = {
  start: (call, { step }) => open(call, step, NEW_TURN),
  opened(call, here) {
    const move = toolMove(call, here, here.kept as Deciding);
    return move?.do === "use-tool" ? { ...move, phase: "openingToolDone" } : afterSpeaking("spoken");
  },
  openingToolDone: (call, { step, kept, answer }) =>
    answer.quiet ? listen(call, step, 0, true) : open(call, step, kept as Deciding),
  spoken: (call, { step }) =>
    leavesBy(call, step) === "immediately" ? { do: "take", exit: "next" } : listen(call, step, 0),
  reply(call) {
    call.say({ mode: "prompt", text: "Reply, and carry on with this step" });
    return afterSpeaking("listen", 0);
  },
  listen: (call, { step, kept }) => listen(call, step, kept as number),
  heard(call, here) {
    if (here.answer.timedOut) return silence(call, here.step, here.kept as number);
    const wanted = collects(call, here.step);
    return wanted.length > 0 ? askToFill(call, wanted, "collected") : afterTurn(call, here);
  },
  collected(call, here) {
    call.fill(collects(call, here.step), here.answer);
    return afterTurn(call, here);
  },
  route: (call, here) => decide(call, here, { ...NEW_TURN, routing: true }),
  ruleAnswered: (call, here) => decide(call, here, here.kept as Deciding, true),
  chosen,
  toolDone: (call, here) =>
    here.answer.quiet ? listen(call, here.step, 0, true) : decide(call, here, here.kept as Deciding),
};
