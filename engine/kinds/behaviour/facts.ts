import { DateTime } from "luxon";
import type { Value } from "../../../expression-lang/index.ts";
import type { CallFact } from "../../document/project.ts";
import type { CallContext } from "../../call/state.ts";
import { stepName } from "../catalog.ts";
import type { CallPlan } from "./plan.ts";

/** An instant in a time zone. Falls back to UTC if the zone is invalid. */
export function timeIn(instant: number, zone: string): DateTime {
  const time = DateTime.fromMillis(instant, { zone, locale: "en-US" });
  return time.isValid ? time : DateTime.fromMillis(instant, { zone: "UTC", locale: "en-US" });
}

export function spokenDateTime(time: DateTime): string {
  return `${time.toFormat("cccc, LLLL d, yyyy 'at' h:mm a")} (${time.zoneName})`;
}

export function callId({ setup }: CallContext): string {
  return setup.callId ?? "simulated-call";
}

export function readFact(plan: CallPlan, context: CallContext, fact: CallFact, zone: string): Value {
  const { setup, leg, now } = context;
  const time = (): DateTime => timeIn(Date.parse(setup.startedAt) + now, zone);
  const nameOf = (id: string | null): Value =>
    id === null ? null : stepName(plan.ctx.catalog, plan.step(id));
  switch (fact) {
    case "caller_number":
      return setup.callerNumber ?? null;
    case "agent_number":
      return setup.agentNumber ?? null;
    case "direction":
      return setup.direction;
    case "channel":
      return setup.channel;
    case "call_id":
      return leg.id === 0 ? callId(context) : `${callId(context)}-leg-${leg.id}`;
    case "date_time":
      return spokenDateTime(time());
    case "hour":
      return Math.round((time().hour + time().minute / 60) * 100) / 100;
    case "next_two_weeks":
      return Array.from({ length: 14 }, (_, days) =>
        time().plus({ days }).toFormat("cccc, LLLL d, yyyy"),
      ).join("\n");
    case "step_name":
      return nameOf(leg.step);
    case "previous_step_name":
      return nameOf(leg.previousStep);
    case "duration_ms":
      return now;
  }
}
