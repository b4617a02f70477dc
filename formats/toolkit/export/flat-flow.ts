import { agentForm } from "../../../nodes/agent/form.ts";
import type { JsonObject } from "../../../utils/json.ts";
import { DESTINATION_LIMITS } from "../../../engine/document/limits.ts";
import {
  type Attachment,
  type CarryOver,
  type Destination,
  type Step,
} from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import { end } from "../../../nodes/end/kind.ts";
import { objectOf, textOf } from "../../../utils/loose-json.ts";

/** A step as one agent reaches it through one chain of subflows. Its links are `ways`. */
export interface FlatStep {
  /** The step's own id for its first copy. */
  id: string;
  /** A Return or a hand-off's announcement stands here as a Say, and a Subflow's conditions as a Branch. */
  step: Step;
  /** The Agent step that has the call here. */
  agent?: Step;
  /** Whether it listens to the caller, and then looks at its ways. */
  listens: boolean;
  /** In the order that they are tried. */
  transitions: Transition[];
}

export interface Transition {
  /** The exit's id, or that of the from-anywhere step. */
  exit: string;
  type: "outcome" | "rule" | "words" | "always";
  text: string;
  label: string;
  to: FlatStep;
  fromAnywhere?: boolean;
  /** What a destination asks for, in place of the receiving agent's own setting. */
  carryOver?: CarryOver;
  origin?: JsonObject;
}

export interface FlatFlow {
  /** Absent if the project has no Start. */
  first?: FlatStep;
  flatSteps: FlatStep[];
  firstAgent?: Step;
}

export function spoken(line: Line): boolean {
  return line.text.trim() !== "";
}

export function hangsUpSilently(step: Step | undefined): boolean {
  return step?.kind === "end" && !spoken(readConfig(end.form, step.config).line);
}

/** Where a place leads whatever happens, if it has no other way. */
export function onlyNext({ transitions }: FlatStep): FlatStep | undefined {
  return transitions.length === 1 && transitions[0]?.type === "always" ? transitions[0].to : undefined;
}

export function isHandOff(from: FlatStep, to: FlatStep): boolean {
  return from.agent !== undefined && to.step.kind === "agent" && to.agent !== from.agent;
}

/** In full, if an import had to cut it short and it has not been edited since. */
export function whenToUse({ name, whenToUse: text, origin = {} }: Destination): string {
  const imported = Object.values(origin).map((info) => textOf(objectOf(info).whenToUse));
  const whole =
    imported.find((candidate) => candidate.slice(0, DESTINATION_LIMITS.whenToUse) === text) ?? text;
  return whole.trim() || `The caller should be put through to ${name}`;
}

export function carryOverOf({ carryOver, to }: Transition): CarryOver {
  return carryOver ?? readConfig(agentForm, to.step.config).carryOver;
}

/** The tools that are on at a place: its agent's, then its own. A transfer tool is among its ways already. */
export function toolsAt({
  agent,
  step,
}: Pick<FlatStep, "agent" | "step">): { owner: Step; tool: Attachment }[] {
  return (agent && agent.id !== step.id ? [agent, step] : [step]).flatMap((owner) =>
    (owner.tools ?? [])
      .filter(({ off, kind }) => !off && kind !== "transfer-tool")
      .map((tool) => ({ owner, tool })),
  );
}

/** What the designer wrote about a tool, after the description that it would otherwise have. */
export function describeTool(tool: Attachment | undefined, usual = ""): string {
  return [tool?.description?.trim() || usual, tool?.whenToUse?.trim()].filter(Boolean).join(" ");
}
