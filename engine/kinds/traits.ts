import { findFlow, mainFlow } from "../document/lookup.ts";
import type { Attachment, Channel, Flow, Step } from "../document/project.ts";
import { configOf, kindOf, type AnyKind } from "./catalog.ts";
import type { AgentProfile, Conversing, Scene, StepMount } from "./kind.ts";

// What a step is like, asked of its kind. What is asked of every step reads a config only if the kind has an answer.

export function summaryOf(scene: Scene, step: Step): string[] {
  const kind = kindOf(scene.catalog, step);
  return kind.step?.summary(configOf(kind, step), { ...scene, step }) ?? [];
}

export function boundaryOf(scene: Scene, step: Step): ReturnType<NonNullable<StepMount<object>["boundary"]>> {
  const kind = kindOf(scene.catalog, step);
  return kind.step?.boundary?.(configOf(kind, step));
}

export function agentOf(scene: Scene, step: Step): AgentProfile | undefined {
  const kind = kindOf(scene.catalog, step);
  return kind.step?.agent?.(configOf(kind, step), { ...scene, step });
}

export function conversationOf(scene: Scene, step: Step): Conversing | undefined {
  const kind = kindOf(scene.catalog, step);
  return kind.step?.converses?.(configOf(kind, step));
}

/** Whether the step takes conditions. */
export function hasConditions(scene: Scene, step: Step): boolean {
  return kindOf(scene.catalog, step).step?.converses !== undefined || routes(scene, step);
}

/** Whether the step looks at its conditions as soon as it has finished. */
export function routes(scene: Scene, step: Step): boolean {
  const kind = kindOf(scene.catalog, step);
  return kind.step?.routes?.(configOf(kind, step)) ?? false;
}

export function transfers(scene: Scene, step: Step): boolean {
  return kindOf(scene.catalog, step).step?.transfers ?? false;
}

export function waits(scene: Scene, step: Step): boolean {
  const conversation = conversationOf(scene, step);
  if (conversation) return conversation.leaves !== "immediately" || !Object.hasOwn(step.links, "next");
  const kind = kindOf(scene.catalog, step);
  return kind.step?.waits?.(configOf(kind, step), { ...scene, step }) ?? false;
}

export function subflowOf(scene: Scene, step: Step): Flow | undefined {
  const kind = kindOf(scene.catalog, step);
  const id = kind.step?.subflow?.(configOf(kind, step));
  if (id === undefined) return undefined;
  const flow = findFlow(scene.project, id);
  return flow === mainFlow(scene.project) ? undefined : flow;
}

export function channelOf(scene: Scene, step: Step): Channel | undefined {
  const kind = kindOf(scene.catalog, step);
  return kind.channel?.(configOf(kind, step), scene);
}

export function startOf(scene: Scene, flow: Flow): Step | undefined {
  return flow.steps.find((step) => boundaryOf(scene, step) === "start");
}

export interface AttachedTool {
  attachment: Attachment;
  kind: AnyKind;
  tool: NonNullable<AnyKind["tool"]>;
  config: object;
}

/** The tools that are switched on for a step, less any of a kind that this build does not know. */
export function attachedTools(scene: Scene, step: Step): AttachedTool[] {
  if (!step.tools) return [];
  return step.tools.flatMap((attachment) => {
    const kind = scene.catalog.kinds.get(attachment.kind);
    return kind?.tool && !attachment.off
      ? [{ attachment, kind, tool: kind.tool, config: configOf(kind, attachment) }]
      : [];
  });
}
