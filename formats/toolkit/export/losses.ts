import { CALL_LIMITS } from "../../../engine/document/limits.ts";
import { findStep } from "../../../engine/document/lookup.ts";
import type { Attachment, CarryOver, Project, Step } from "../../../engine/document/project.ts";
import { kindOf } from "../../../engine/kinds/catalog.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { graphOf } from "../../../engine/kinds/graph.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { agentForm } from "../../../nodes/agent/form.ts";
import { transferForm } from "../../../nodes/transfer/form.ts";
import { lackingTool } from "../../notes.ts";
import type { Placeholders } from "./variable-names.ts";
import { isHandOff, type FlatFlow, type FlatStep, type Transition } from "./flat-flow.ts";
import type { ExportReport } from "./report.ts";

// What ElevenLabs, Vapi and Pipecat all lack.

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

export function lacksTool(
  ctx: ProjectContext,
  report: ExportReport,
  owner: Step,
  { kind }: Attachment,
): void {
  const known = ctx.catalog.kinds.get(kind);
  report.unsupported(owner, lackingTool(report.target, known?.tool?.label ?? known?.label ?? kind));
}

export function lacksStep(ctx: ProjectContext, report: ExportReport, step: Step): void {
  const kind = kindOf(ctx.catalog, step);
  const label = kind === ctx.catalog.unknown ? step.kind : kind.label;
  report.unsupported(
    step,
    step.kind === "stand-in"
      ? "It stands for something that is not in this project. Draw its steps, or add its file if it is listed as missing."
      : `${report.target} has no step like “${label}”. Remove it, or choose another runtime.`,
  );
}

export function lacksBriefing(ctx: ProjectContext, report: ExportReport, transfer: Step): void {
  for (const id of graphOf(ctx).briefings.get(transfer.id)?.steps ?? []) {
    const step = findStep(ctx.project, id);
    if (step) report.unsupported(step, `${report.target} has no transfer agent to brief the destination.`);
  }
}

/** The agents that a call can reach only by one hand-off too many, given who hands off to whom. */
export function pastHandOffCap(first: Step | undefined, handOffs: readonly (Step | undefined)[][]): Step[] {
  let holders = new Set([first]);
  for (let count = 0; count <= CALL_LIMITS.handOffs; count++) {
    const before = holders;
    holders = new Set(handOffs.filter(([from]) => before.has(from)).map(([, to]) => to));
  }
  return [...holders].flatMap((agent) => agent ?? []);
}

export function handOffCapNote(target: string): string {
  return `${target} does not stop at ${CALL_LIMITS.handOffs} hand-offs, so a call can reach it after more.`;
}

function reportHandOffCap({ flatSteps, firstAgent }: FlatFlow, report: ExportReport): void {
  const handOffs = flatSteps.flatMap((from) =>
    from.transitions.filter(({ to }) => isHandOff(from, to)).map(({ to }) => [from.agent, to.agent]),
  );
  for (const agent of pastHandOffCap(firstAgent, handOffs))
    report.approximated(agent, handOffCapNote(report.target));
}

export const UNRECOGNIZED = "Callers are not recognized from the Library's contacts.";
export const UNPUBLISHED = "It is not published here, but will take calls there.";

export function recognizesCallers({ library }: Project): boolean {
  return library.some(({ kind, config }) => kind === "contacts" && config.recognize !== false);
}

export function reportCommonLosses({ project }: ProjectContext, flow: FlatFlow, report: ExportReport): void {
  if (flow.first && recognizesCallers(project)) report.approximated(flow.first.step, UNRECOGNIZED);
  reportHandOffCap(flow, report);
  for (const { step, agent } of flow.flatSteps) {
    if (Object.values(step.silence ?? {}).some((value) => value !== undefined))
      report.approximated(step, "Its own silence rule is left out.");
    if (step.kind !== "agent" || !agent) continue;
    const { published, channels, realtime, languages, anyLanguage } = readConfig(agentForm, agent.config);
    if (!published) report.approximated(agent, UNPUBLISHED);
    if (channels.length < 2)
      report.approximated(
        agent,
        `It takes only ${channels[0] === "chat" ? "chats" : "phone calls"} here, but any channel there.`,
      );
    if (realtime) report.approximated(agent, "The realtime model is not set.");
    if (anyLanguage) report.approximated(agent, "“Speak any language” is left out.");
    if (languages.some(({ voice }) => voice !== ""))
      report.approximated(agent, "Its voices for each language are left out.");
  }
}

/** Variables that a call here fills by itself, and that the export reads. Call it once everything is written. */
export function reportUnsetVariables(
  { first, flatSteps }: FlatFlow,
  report: ExportReport,
  words: Placeholders,
): void {
  const facts = words.lostFacts().join(", ");
  if (first && facts) report.approximated(first.step, `${report.target} does not fill in ${facts}.`);
  const read = new Set(words.read());
  for (const { step } of flatSteps.filter((flat) => flat.step.kind === "transfer")) {
    const { outcomeVariable } = readConfig(transferForm, step.config);
    if (read.has(outcomeVariable)) report.approximated(step, `It does not set ${outcomeVariable}.`);
  }
}
