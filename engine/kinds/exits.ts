import { WeakCache } from "../../utils/weak-cache.ts";
import { findStep, linkedStep } from "../document/lookup.ts";
import type { Condition, Step } from "../document/project.ts";
import { ruleWords } from "../rules/rule-words.ts";
import { configOf, kindOf } from "./catalog.ts";
import type { Exit, ProjectContext } from "./kind.ts";
import { attachedTools, conversationOf, hasConditions } from "./traits.ts";

export const NEXT: Exit = { id: "next", label: "Next", type: "outcome" };
/** Spread into an exit that `failWith` leads to. */
export const RETURNS_TO_AGENT = { unlinked: "Returns to the agent", isFailure: true } as const;

const ruleLabels = new WeakCache<object, string>();

export function conditionWords(condition: Pick<Condition, "type" | "text">): string {
  if (condition.type !== "rule") return condition.text.trim();
  return ruleLabels.get(condition, () => ruleWords(condition.text));
}

export function conditionLabel(condition: Condition): string {
  return condition.label?.trim() || conditionWords(condition) || "…";
}

/** Every exit of a step, in the order of its card's rows. */
export function exitsOf(ctx: ProjectContext, step: Step): Exit[] {
  const kind = kindOf(ctx.catalog, step);
  const stepCtx = { ...ctx, step };
  const own = kind.step?.exits?.(configOf(kind, step), stepCtx) ?? [];
  if (!hasConditions(ctx, step)) return own;

  const conditions = (step.conditions ?? []).map((condition): Exit => ({
    id: condition.id,
    label: conditionLabel(condition),
    type: condition.type,
  }));
  const back = (step.anywhere?.goBack ?? []).map((condition): Exit => ({
    id: condition.id,
    label: conditionLabel(condition),
    type: "back",
    unlinked: "Goes back to the interrupted step",
  }));
  const conversation = conversationOf(ctx, step);
  if (!conversation) {
    const label = conditions.length + back.length > 0 ? "Otherwise" : "Next";
    return [...conditions, ...back, { id: "otherwise", label, type: "otherwise" }, ...own];
  }

  const toolExits = attachedTools(ctx, step).flatMap(
    ({ tool, config }) => tool.exits?.(config, stepCtx) ?? [],
  );
  // Two tools may name one destination; the card shows it once.
  const tools = [...new Map(toolExits.map((exit) => [exit.id, exit])).values()];
  const otherwise: Exit = {
    id: "otherwise",
    label: conditions.length + back.length + tools.length > 0 ? "Otherwise" : "After any reply",
    type: "otherwise",
    unlinked: "Replies and stays",
  };
  const silence: Exit = {
    id: "silence",
    label: "Silence",
    type: "silence",
    unlinked: "Ends the call",
    collapsible: true,
  };
  if (conversation.leaves === "conditions")
    return [...conditions, ...back, ...tools, otherwise, silence, ...own];

  const immediately = conversation.leaves === "immediately";
  const next = { ...NEXT, label: immediately ? "Next" : "After any reply" };
  const reason = immediately ? "The step moves on without waiting" : "The step moves on after any reply";
  const bypass = (exit: Exit): Exit =>
    Object.hasOwn(step.links, "next") ? { ...exit, never: reason } : exit;
  return [
    next,
    ...[...conditions, ...back].map(bypass),
    ...tools,
    bypass({ ...otherwise, collapsible: true }),
    immediately ? bypass(silence) : silence,
    ...own,
  ];
}

/** Where an exit leads: along its link, or where its own setting points. */
export function exitTarget(
  ctx: ProjectContext,
  step: Step,
  exit: Exit,
  targets: "test" | "live" = "live",
): Step | undefined {
  if (exit.type === "back") return undefined;
  const pointed = (targets === "test" && exit.testLeadsTo) || exit.leadsTo;
  const linked = linkedStep(ctx.project, step, exit.id);
  // A link to the live agent only mirrors the destination's setting, so the test agent still overrides it.
  if (linked && linked.id !== exit.leadsTo) return linked;
  return pointed ? findStep(ctx.project, pointed) : undefined;
}
