import type { CallContext } from "../call/state.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { millisecondsOf } from "../kinds/behaviour/legs.ts";
import type { CallPlan } from "../kinds/behaviour/plan.ts";
import type { Progress } from "./events.ts";
import { endCall, endRunningLeg } from "./perform.ts";
import { answerRunningPhase } from "./phases.ts";
import { cutSpeech } from "./receive.ts";

// Timers are deadlines in the context, because XState keeps no `after` timer in a snapshot.

function longestCall(plan: CallPlan): number {
  return millisecondsOf(plan.ctx.project.settings.longestCallSeconds);
}

/** When the next timer is due, in milliseconds since the call began. Undefined once the call is over. */
export function dueAt(plan: CallPlan, { request, leg }: CallContext): number | undefined {
  return request
    ? Math.min(longestCall(plan), leg.deadline ?? Infinity, request.deadline ?? Infinity)
    : undefined;
}

/** Moves the clock to the next timer and fires it. */
export function fireTimer(call: Call, written?: string): Progress {
  const { context, leg, plan } = call;
  const { request } = context;
  const due = dueAt(plan, context);
  if (due === undefined) return undefined;
  context.now = Math.max(context.now, due);
  context.by = undefined;
  if (due === longestCall(plan)) {
    cutSpeech(call, request, written);
    return endCall(call, "max_duration_reached");
  }
  if (due === leg.deadline) {
    cutSpeech(call, request, written);
    return endRunningLeg(call, "briefing_timeout");
  }
  if (request?.type === "outside") {
    call.log({
      type: "outside",
      service: request.service,
      question: request.question,
      outcome: "timeout",
      label: "No answer in time",
    });
  }
  context.request = null;
  return answerRunningPhase(call, { timedOut: true });
}
