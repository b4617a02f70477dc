import { Call } from "../../engine/kinds/behaviour/call.ts";
import { answering, timed } from "../../engine/run/offline.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { ChoiceRequest, CallAction } from "../../engine/call/request.ts";
import { advance } from "../../engine/run/run.ts";
import type { CallState } from "../../engine/call/state.ts";
import { toolsInCall, type OfferedTool } from "../../engine/kinds/offered-tools.ts";

/** The choice that the model would face at this step if the person spoke now. */
export function comingChoice(program: Program, from: CallState): ChoiceRequest | undefined {
  const { request: listening } = from.context;
  if (!listening) return undefined;
  let action: CallAction = { type: "say", party: listening.party, text: "…" };
  for (let state = from; ; action = answering(state, {})) {
    state = advance(program, state, timed(program, state, action, "default"));
    const { request, leg } = state.context;
    if (request?.step !== listening.step || leg.previousStep !== from.context.leg.previousStep)
      return undefined;
    if (request.type === "choice") return request;
    // An agent collects values, and each rule may ask one question, before the choice.
    if (request.type !== "extract" || request.id > listening.id + 50) return undefined;
  }
}

export function toolsOnOffer({ plan }: Program, { context }: CallState): OfferedTool[] {
  return toolsInCall(new Call(plan, context)).offered;
}
