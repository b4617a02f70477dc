import { findStep } from "../../engine/document/lookup.ts";
import type { Channel, Direction, Step } from "../../engine/document/project.ts";
import { approachTo } from "../../engine/kinds/graph.ts";
import type { AgentProfile, ProjectContext } from "../../engine/kinds/kind.ts";
import { agentOf } from "../../engine/kinds/traits.ts";
import { startingFacts } from "../../engine/machine/begin.ts";
import type { CallSetup } from "../../engine/call/state.ts";
import { offeredTools, type ToolOffer } from "../../engine/kinds/offered-tools.ts";
import { useProblemsStore } from "../state/problems.ts";

/** The agent that has the call at a step. Finding it walks the whole flow, so like the problems it follows the checks. */
export function useAgentAt(ctx: ProjectContext, step: Step): AgentProfile | undefined {
  const checked = useProblemsStore((state) => state.ctx);
  const walked = checked && findStep(checked.project, step.id) ? checked : ctx;
  const holder = agentOf(ctx, step) ? step : findStep(ctx.project, approachTo(walked, step.id).agent ?? "");
  return holder && agentOf(ctx, holder);
}

export function sampleCall(channel: Channel, direction: Direction): CallSetup {
  return { channel, direction, startedAt: new Date().toISOString(), mode: "simulation" };
}

export interface Offer extends ToolOffer {
  channel: Channel;
  direction: Direction;
}

/** The tools offered at a step, for each channel and direction that the agent supports. */
export function offersAt(ctx: ProjectContext, step: Step, agent: AgentProfile): Offer[] {
  return agent.channels.flatMap((channel) =>
    (channel === "phone" ? (["inbound", "outbound"] as const) : (["inbound"] as const)).map((direction) => {
      const facts = startingFacts(ctx, { ...sampleCall(channel, direction), knownCaller: true });
      return {
        channel,
        direction,
        ...offeredTools(ctx, { agent, step, channel, direction, throughFlow: true, facts }),
      };
    }),
  );
}

/**
 * Why an enabled tool is withheld from some or all calls. Its channel mark is repeated only if that rules out all
 * calls.
 */
export function whyWithheld(
  offers: readonly Offer[],
  attachmentId: string,
  mark: string | undefined,
): string | undefined {
  const reasons = offers.flatMap(({ withheld }) =>
    withheld.filter(({ attachment }) => attachment.id === attachmentId).map(({ reason }) => reason),
  );
  const ever = offers.some(({ offered }) => offered.some(({ attachment }) => attachment.id === attachmentId));
  const others = [...new Set(reasons)]
    .filter((reason) => reason !== mark)
    .map((reason) => reason.replace(/\.$/, ""));
  if (others.length > 0) return `Not ${ever ? "always " : ""}offered: ${others.join("; ")}.`;
  return reasons.length > 0 && !ever
    ? `Not offered: ${mark}, and this agent does not take that channel.`
    : undefined;
}

/** The most characters that a tool adds to the model's input per turn. */
export function textAdded(offers: readonly Offer[], attachmentId: string): number {
  const sizes = offers.map(({ offered }) =>
    offered
      .filter(({ attachment }) => attachment.id === attachmentId)
      .reduce(
        (size, { name, description, parameters }) =>
          size + JSON.stringify({ name, description, parameters }).length,
        0,
      ),
  );
  return Math.max(0, ...sizes);
}
