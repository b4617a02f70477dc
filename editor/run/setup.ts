import { allSteps, findStep } from "../../engine/document/lookup.ts";
import type { AgentProfile, ProjectContext } from "../../engine/kinds/kind.ts";
import { agentOf } from "../../engine/kinds/traits.ts";
import { timeIn } from "../../engine/kinds/behaviour/facts.ts";
import type { CallSetup } from "../../engine/call/state.ts";

/** From the 555-01xx range reserved for fiction. */
const SAMPLE_CALLER = "+12025550123";

/** The agents who talk to callers. */
export function answeringAgents(ctx: ProjectContext): AgentProfile[] {
  return allSteps(ctx.project)
    .flatMap((step) => agentOf(ctx, step) ?? [])
    .filter((agent) => !agent.isTransferAgent);
}

/** 10:00 on a weekday, so that opening hours route the same whenever a reviewer tries the flow. */
function weekdayMorning(now: Date, zone: string): string {
  const today = timeIn(now.getTime(), zone);
  const day = today.weekday > 5 ? today.plus({ days: 8 - today.weekday }) : today;
  return day.set({ hour: 10 }).startOf("hour").toJSDate().toISOString();
}

/** What the reviewer chose, with the rest filled in. An empty caller number is a withheld one. */
export function completeSetup(ctx: ProjectContext, chosen: Partial<CallSetup>, now: Date): CallSetup {
  const [first] = chosen.channel ? [] : answeringAgents(ctx);
  const channel = chosen.channel ?? (first && !first.channels.includes("phone") ? "chat" : "phone");
  const mode = chosen.mode === "preview" ? "preview" : "simulation";
  const existing = (id: string | undefined): string | undefined => id && findStep(ctx.project, id)?.id;
  const number = chosen.callerNumber ?? (mode === "preview" ? "" : SAMPLE_CALLER);
  return {
    ...chosen,
    channel,
    mode,
    direction: channel === "phone" ? (chosen.direction ?? "inbound") : "inbound",
    startedAt: chosen.startedAt ?? weekdayMorning(now, ctx.project.settings.timezone),
    callerNumber: (channel === "phone" && number) || undefined,
    startAt: existing(chosen.startAt),
    pointedAt: existing(chosen.pointedAt),
  };
}
