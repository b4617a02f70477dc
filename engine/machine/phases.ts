import { own, type JsonObject } from "../../utils/json.ts";
import { finish, type Move } from "../call/move.ts";
import type { Frame, Leg } from "../call/state.ts";
import type { Step } from "../document/project.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { conversation } from "../kinds/behaviour/conversation.ts";
import { choosing, deciding } from "../kinds/behaviour/decide.ts";
import type { Behaviour, Here, Phase, Reply } from "../kinds/behaviour/phase.ts";
import type { CallPlan } from "../kinds/behaviour/plan.ts";
import { configOf, kindOf, stepName } from "../kinds/catalog.ts";
import type { Exit } from "../kinds/kind.ts";
import { channelMark } from "../kinds/offered-tools.ts";
import { channelOf, conversationOf, routes } from "../kinds/traits.ts";

/** Where a step that works on one channel goes on the other. */
const unavailable: Phase<object> = {
  enter(call, here) {
    const { catalog } = call.projectContext;
    const only = channelMark(call.setup.channel === "phone" ? "chat" : "phone").toLowerCase();
    call.note("wrong-channel", `${stepName(catalog, here.step)} did not run. It is ${only}.`);
    const first = call.plan.vertex(here.step.id).exits.find(({ type }) => type === "outcome");
    return kindOf(catalog, here.step).wrongChannel?.(call, here) ?? finish(first?.id ?? "done");
  },
};

/** The phases that the engine adds to a kind's own, which must have other names. */
export const ENGINE_PHASES: Behaviour<object> = { ...conversation, unavailable };

export function isConversing({ frames }: Leg): boolean {
  return Object.hasOwn(conversation, frames[0]?.phase ?? "");
}

/** Whether a step can finish with no link to follow, which leaves the agent talking there. */
function canDeadEnd({ ctx, graph }: CallPlan, step: Step, inBriefing: boolean): boolean {
  const { exits = [], links = [] } = graph.vertices.get(step.id) ?? {};
  // An unknown kind has outcomes beyond its exits, and a step with no exits has none to skip by on the other channel.
  if (kindOf(ctx.catalog, step) === ctx.catalog.unknown || (exits.length === 0 && channelOf(ctx, step)))
    return true;
  const isHandled = (exit: Exit): unknown =>
    exit.isFailure || exit.fallback || exit.routed || (exit.afterLeaving && !inBriefing);
  return exits.some(
    (exit) =>
      (exit.type === "outcome" || exit.type === "otherwise") &&
      !isHandled(exit) &&
      !links.some((link) => link.exit === exit),
  );
}

/** The child states of a step, its kind's first. */
export function phasesOf(plan: CallPlan, step: Step, inBriefing: boolean): Behaviour<object> {
  const { ctx } = plan;
  const kind = kindOf(ctx.catalog, step);
  const all = { ...kind.behaviour };
  if (conversationOf(ctx, step) || canDeadEnd(plan, step, inBriefing)) Object.assign(all, conversation);
  else if (routes(ctx, step)) {
    all.deciding = deciding;
    if (plan.routes(step.id).some(({ type }) => type === "words")) all.choosing = choosing;
  }
  if (channelOf(ctx, step)) all.unavailable = unavailable;
  const [config, stepCtx] = [configOf(kind, step), { ...ctx, step }];
  return Object.fromEntries(Object.entries(all).filter(([, { when }]) => when?.(config, stepCtx) ?? true));
}

/** The phase that the top frame stands at, and what its handlers are given. */
export function runningPhase(call: Call, answer: Reply = {}): { phase: Phase<object>; here: Here<object> } {
  const { catalog } = call.projectContext;
  const { tool, phase: name, data } = call.leg.frames.at(-1) as Frame;
  const step = call.plan.step(tool?.holder ?? call.leg.step ?? "");
  const kind = (tool && catalog.kinds.get(tool.kind)) ?? kindOf(catalog, step);
  const holder = tool ? (step.tools?.find(({ id }) => id === tool.attachment) ?? { config: {} }) : step;
  const phase = own(kind.behaviour, name) ?? own(ENGINE_PHASES, name);
  if (!phase) throw new Error(`${kind.label} has no phase "${name}".`);
  return { phase, here: { config: configOf(kind, holder), step, tool, answer, data } };
}

export function enterRunningPhase(call: Call, arrival?: JsonObject): Move {
  const { phase, here } = runningPhase(call);
  return phase.enter(call, { ...here, arrival });
}

export function answerRunningPhase(call: Call, answer: Reply = {}): Move {
  const { phase, here } = runningPhase(call, answer);
  if (!phase.answered) throw new Error(`The phase "${call.leg.frames.at(-1)?.phase}" takes no answer.`);
  return phase.answered(call, here);
}
