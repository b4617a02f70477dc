import { findFlow, mainFlow } from "../document/lookup.ts";
import type { Attachment, Channel, Flow, Step } from "../document/project.ts";
import { configOf, kindOf, type AnyKind } from "./catalog.ts";
import type { AgentProfile, Conversing, ProjectContext, StepMount } from "./kind.ts";

// Accessors for the traits that a step's kind declares.

export function summaryOf(ctx: ProjectContext, step: Step): string[] {
  const kind = kindOf(ctx.catalog, step);
  return kind.step?.summary(configOf(kind, step), { ...ctx, step }) ?? [];
}

export function boundaryOf(
  ctx: ProjectContext,
  step: Step,
): ReturnType<NonNullable<StepMount<object>["boundary"]>> {
  const kind = kindOf(ctx.catalog, step);
  return kind.step?.boundary?.(configOf(kind, step));
}

export function agentOf(ctx: ProjectContext, step: Step): AgentProfile | undefined {
  const kind = kindOf(ctx.catalog, step);
  return kind.step?.agent?.(configOf(kind, step), { ...ctx, step });
}

export function conversationOf(ctx: ProjectContext, step: Step): Conversing | undefined {
  const kind = kindOf(ctx.catalog, step);
  return kind.step?.converses?.(configOf(kind, step));
}

/** Whether the step takes conditions. */
export function hasConditions(ctx: ProjectContext, step: Step): boolean {
  return kindOf(ctx.catalog, step).step?.converses !== undefined || routes(ctx, step);
}

/** Whether the step evaluates its conditions as soon as it finishes. */
export function routes(ctx: ProjectContext, step: Step): boolean {
  const kind = kindOf(ctx.catalog, step);
  return kind.step?.routes?.(configOf(kind, step)) ?? false;
}

export function transfers(ctx: ProjectContext, step: Step): boolean {
  return kindOf(ctx.catalog, step).step?.transfers ?? false;
}

export function waits(ctx: ProjectContext, step: Step): boolean {
  const conversation = conversationOf(ctx, step);
  if (conversation) return conversation.leaves !== "immediately" || !Object.hasOwn(step.links, "next");
  const kind = kindOf(ctx.catalog, step);
  return kind.step?.waits?.(configOf(kind, step), { ...ctx, step }) ?? false;
}

export function subflowOf(ctx: ProjectContext, step: Step): Flow | undefined {
  const kind = kindOf(ctx.catalog, step);
  const id = kind.step?.subflow?.(configOf(kind, step));
  if (id === undefined) return undefined;
  const flow = findFlow(ctx.project, id);
  return flow === mainFlow(ctx.project) ? undefined : flow;
}

export function channelOf(ctx: ProjectContext, step: Step): Channel | undefined {
  const kind = kindOf(ctx.catalog, step);
  return kind.channel?.(configOf(kind, step), ctx);
}

export function startOf(ctx: ProjectContext, flow: Flow): Step | undefined {
  return flow.steps.find((step) => boundaryOf(ctx, step) === "start");
}

export interface AttachedTool {
  attachment: Attachment;
  kind: AnyKind;
  tool: NonNullable<AnyKind["tool"]>;
  config: object;
}

/** The tools that are switched on for a step, less any of a kind that this build does not know. */
export function attachedTools(ctx: ProjectContext, step: Step): AttachedTool[] {
  if (!step.tools) return [];
  return step.tools.flatMap((attachment) => {
    const kind = ctx.catalog.kinds.get(attachment.kind);
    return kind?.tool && !attachment.off
      ? [{ attachment, kind, tool: kind.tool, config: configOf(kind, attachment) }]
      : [];
  });
}
