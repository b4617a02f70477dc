import { CALL_LIMITS } from "../../engine/document/limits.ts";
import type { Destination } from "../../engine/document/project.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import type { Exit } from "../../engine/kinds/kind.ts";

/** Where the exit for a destination leads without a link. */
export function agentTargets({ type, live, test }: Destination): Pick<Exit, "leadsTo" | "testLeadsTo"> {
  return type === "agent" ? { leadsTo: live, testLeadsTo: test.trim() || undefined } : {};
}

/**
 * Why a hand-off to this agent would fail, as a sentence for the current agent. `name` is the name that it asked for.
 */
export function handOffProblem(call: Call, agentId: string, name?: string): string | undefined {
  const receiver = call.plan.agent(agentId);
  const failed = `The hand-off to ${name ?? receiver?.name} failed:`;
  if (!receiver) return `${failed} that agent does not exist.`;
  if (call.leg.party === "destination") return `${failed} a transfer agent cannot hand off.`;
  if (receiver.isTransferAgent) return `${failed} a transfer agent never talks to callers.`;
  if (!call.agent || call.agent.id === receiver.id) return undefined;
  if (!receiver.published) return `${failed} that agent is not published.`;
  if (!receiver.channels.includes(call.setup.channel))
    return `${failed} that agent has ${call.setup.channel} switched off.`;
  if (call.context.handOffs >= CALL_LIMITS.handOffs) {
    call.notify({ type: "hand-off-limit" });
    return `${failed} this conversation has already been handed off ${CALL_LIMITS.handOffs} times.`;
  }
  return undefined;
}
