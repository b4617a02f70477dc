import { agentConfig, hangsUpSilently } from "./steps.ts";
import type { JsonObject } from "../../../utils/json.ts";
import type { Attachment, CarryOver, Step } from "../../../engine/document/project.ts";

/** A step as one agent reaches it through one chain of subflows. */
export interface FlatStep {
  /** The step's own id for its first copy. */
  id: string;
  /** A Return or a hand-off's announcement appears here as a Say, and a Subflow's conditions as a Branch. */
  step: Step;
  /** The Agent step that has the call here. */
  agent?: Step;
  /** Whether it listens to the caller, and then tries its links. */
  listens: boolean;
  /** In the order that they are tried. */
  links: FlatLink[];
}

export interface FlatLink {
  /** The exit's id, or that of the from-anywhere step. */
  exit: string;
  type: "outcome" | "rule" | "words" | "always";
  text: string;
  label: string;
  to: FlatStep;
  fromAnywhere?: boolean;
  /** What a destination asks for, overriding the receiving agent's own setting. */
  carryOver?: CarryOver;
  origin?: JsonObject;
}

export type OwnedTool = { owner: Step; tool: Attachment };

export interface FlatFlow {
  /** Absent if the project has no Start. */
  first?: FlatStep;
  flatSteps: FlatStep[];
  firstAgent?: Step;
}

/** The next step, if the only link is unconditional. */
export function onlyNext({ links }: FlatStep): FlatStep | undefined {
  return links.length === 1 && links[0]?.type === "always" ? links[0].to : undefined;
}

export function isHandOff(from: FlatStep, to: FlatStep): boolean {
  return from.agent !== undefined && to.step.kind === "agent" && to.agent !== from.agent;
}

export function carryOverOf({ carryOver, to }: FlatLink): CarryOver {
  return carryOver ?? agentConfig(to.step).carryOver;
}

/** The enabled tools at a step: its agent's, then its own. Transfer tools are left out, being links already. */
export function toolsAt({ agent, step }: Pick<FlatStep, "agent" | "step">): OwnedTool[] {
  return (agent && agent.id !== step.id ? [agent, step] : [step]).flatMap((owner) =>
    (owner.tools ?? [])
      .filter(({ off, kind }) => !off && kind !== "transfer-tool")
      .map((tool) => ({ owner, tool })),
  );
}

/** Whether a Transfer does nothing but hang up after any failure that it has a link for. */
export function onlyHangsUp({ links }: FlatStep): boolean {
  return links.every(({ to }) => hangsUpSilently(to.step));
}

export function hasExit({ links }: FlatStep, exit: string): boolean {
  return links.some((link) => link.exit === exit);
}
