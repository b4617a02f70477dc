import { Bot } from "lucide";
import { excerpt } from "../../utils/text.ts";
import type { CarryOver, Step } from "../../engine/document/project.ts";
import { endLeg, failWith, goTo, wait, type Move } from "../../engine/call/move.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { afterOpening } from "../../engine/kinds/behaviour/conversation.ts";
import { giveCallTo } from "../../engine/kinds/behaviour/legs.ts";
import type { Here } from "../../engine/kinds/behaviour/phase.ts";
import { defineKind, type AgentProfile, type StepContext } from "../../engine/kinds/kind.ts";
import { hasOwnSteps } from "../../engine/kinds/offered-tools.ts";
import { hasWords, lineSummary } from "../say/line.ts";
import { agentForm, type AgentConfig } from "./form.ts";
import { handOffProblem } from "./hand-off.ts";

const BRIEFING_PROMPT =
  "A caller is on hold. Tell the person who answered who is waiting and what they need, and ask whether they can take the call.";
const BRIEFING_TOOLS = "If they can, call bridge_transfer. If they cannot, call cancel_transfer.";

function promptOf({ prompt, isTransferAgent }: AgentConfig, step: Step): string {
  if (!isTransferAgent) return prompt;
  if (hasOwnSteps(step))
    return prompt.trim() || `${BRIEFING_PROMPT}\n\nOriginal call transcript\n{{original_transcript}}`;
  return `${prompt.trim() || `${BRIEFING_PROMPT} ${BRIEFING_TOOLS}`}\n\nOriginal call transcript\n{{original_transcript}}`;
}

function profileOf(config: AgentConfig, { step, project }: StepContext): AgentProfile {
  const { voice, anyLanguage, realtime, channels, published, isTransferAgent, interruptible } = config;
  return {
    id: step.id,
    name: step.name.trim() || "Agent",
    prompt: promptOf(config, step),
    languages: config.languages.filter(({ language }) => language.trim() !== ""),
    timezone: config.timezone.trim() || project.settings.timezone,
    voice,
    anyLanguage,
    realtime,
    channels,
    published,
    isTransferAgent,
    interruptible,
  };
}

function takeCall(
  call: Call,
  { config, step }: Here<AgentConfig>,
  handOff?: { carryOver: CarryOver; note?: string },
): Move {
  giveCallTo(call, call.plan.agent(step.id) as AgentProfile, handOff);
  if (handOff && call.setup.channel === "chat")
    return config.goesStraightOn ? afterOpening(call, step) : goTo("speaking");
  call.say(config.greeting);
  return hasWords(config.greeting) || config.goesStraightOn ? afterOpening(call, step) : goTo("opening");
}

export const agent = defineKind({
  kind: "agent",
  label: "Agent",
  description: "An AI agent takes the call, greets the caller and talks.",
  icon: Bot,
  colour: "indigo",
  group: "Talk",
  form: agentForm,
  step: {
    summary: ({ greeting, prompt }) =>
      hasWords(greeting) ? lineSummary(greeting) : prompt.trim() ? [excerpt(prompt, 160)] : [],
    converses: ({ goesStraightOn }) => ({
      instruction: "",
      leaves: goesStraightOn ? "immediately" : "conditions",
    }),
    speaks: () => true,
    agent: profileOf,
    presets: [
      {
        label: "Transfer agent",
        description: "Briefs the destination of a warm transfer while the caller holds.",
        config: { isTransferAgent: true },
      },
    ],
  },
  behaviour: {
    greeting: {
      next: ["opening", "speaking", "listening"],
      enter(call, here) {
        const { config, step, arrival = {} } = here;
        const first = call.agent;
        if (call.agentHasLeft) return endLeg("call_transfer");
        if (first?.id === step.id)
          return config.goesStraightOn || call.leg.agentSpokeLast
            ? afterOpening(call, step)
            : goTo("speaking");
        if (!first && call.leg.party === "destination") {
          return config.isTransferAgent
            ? takeCall(call, here)
            : endLeg("step_failed", "Only a transfer agent can brief a destination.");
        }
        // A transfer agent can be tried on its own, with the caller playing the destination.
        if (!first) return takeCall(call, here);

        const asked = arrival as { name?: string; carryOver?: CarryOver };
        const problem = handOffProblem(call, step.id, asked.name);
        if (problem) return failWith("failed", problem, "handoff_failed");
        const carryOver = asked.carryOver ?? config.carryOver;
        if (carryOver !== "summary") return takeCall(call, here, { carryOver });
        const receiver = call.plan.agent(step.id)?.name;
        const prompt = `Write a short note for ${receiver}, who takes this conversation over: who the caller is, what they want and what has been done.`;
        const placeholder = `[${first.name}'s summary of the conversation so far]`;
        return wait({ type: "write", prompt, placeholder }, { data: placeholder });
      },
      answered(call, here) {
        const { text, error } = here.answer;
        if (error !== undefined) call.note("model-failed", `No summary was written: ${error}`);
        return takeCall(call, here, {
          carryOver: "summary",
          note: error === undefined ? (text ?? (here.data as string)) : undefined,
        });
      },
    },
  },
});
