import { isE164, isSipAddress } from "../../engine/checks/address.ts";
import { destinationTarget, findDestination, findStep, linkedStep } from "../../engine/document/lookup.ts";
import type { Destination, Project } from "../../engine/document/project.ts";
import type { Situation, StepContext } from "../../engine/kinds/kind.ts";
import { agentOf } from "../../engine/kinds/traits.ts";
import type { TransferConfig } from "./form.ts";
import { FAILURE_IDS } from "./outcomes.ts";

const OUTCOMES = ["briefing", "connected", ...FAILURE_IDS];

function targetsOf(destination: Destination): string[] {
  return [destinationTarget(destination, "test"), destinationTarget(destination, "live")];
}

function whyUndialled(destination: Destination | undefined, { settings }: Project): string | undefined {
  if (!destination) return "It has no destination";
  const typed = destination.type === "phone" || destination.type === "sip";
  const addresses = typed ? targetsOf(destination) : settings.allowedNumbers;
  if (addresses.some((address) => isE164(address) || isSipAddress(address))) return undefined;
  return typed
    ? "Its destination has no number that can be dialled"
    : "It may dial only allowed numbers, and the project lists none";
}

function allBut(outcome: string, reason: string): Record<string, string> {
  return Object.fromEntries(OUTCOMES.filter((id) => id !== outcome).map((id) => [id, reason]));
}

export function ruledOut(
  config: TransferConfig,
  ctx: StepContext,
  situation: Situation,
): Record<string, string> {
  const { project, step } = ctx;
  const destination = findDestination(project, config.destination);
  if (destination?.type === "agent") {
    const alwaysTaken = targetsOf(destination).every((id) => {
      const card = findStep(project, id);
      const receiver = card && agentOf(ctx, card);
      return (
        receiver?.published && !receiver.isTransferAgent && receiver.channels.includes(situation.channel)
      );
    });
    const reason = "The other agent always takes the call, and no call has used up its hand-offs by then";
    return alwaysTaken && !situation.mayBeAtHandOffLimit ? { error: reason } : {};
  }
  if (situation.channel === "chat")
    return allBut("error", "Only a chat gets here, and it cannot be transferred");
  const unbriefed = config.mode === "agentic" && !linkedStep(project, step, "briefing");
  if (destination && unbriefed) return allBut("error", "It has no transfer agent");
  const undialled = whyUndialled(destination, project);
  return undialled ? allBut("invalid", undialled) : {};
}
