import { CALL_LIMITS } from "../../engine/document/limits.ts";
import type { Destination } from "../../engine/document/project.ts";
import type { Exit } from "../../engine/kinds/kind.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";

/** Where the exit for a destination leads without a link. */
export function agentTargets({ type, live, test }: Destination): Pick<Exit, "leadsTo" | "testLeadsTo"> {
  return type === "agent" ? { leadsTo: live, testLeadsTo: test.trim() || undefined } : {};
}

/** Why the call cannot go to this agent, as a sentence for the agent who has it. `name` is what it was asked for by. */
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
    call.show({ type: "hand-off-limit" });
    return `${failed} this conversation has already been handed off ${CALL_LIMITS.handOffs} times.`;
  }
  return undefined;
}
