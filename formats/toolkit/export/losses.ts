import { agentConfig, transferOf } from "./steps.ts";
import { listOf, objectOf, objectsOf, textOf } from "../../../utils/loose-json.ts";
import type { ExportContext } from "./context.ts";
import { CALL_LIMITS } from "../../../engine/document/limits.ts";
import { allSteps, findStep } from "../../../engine/document/lookup.ts";
import type { Attachment, Project, Step } from "../../../engine/document/project.ts";
import { kindOf } from "../../../engine/kinds/catalog.ts";
import { graphOf } from "../../../engine/kinds/graph.ts";
import { lackingTool, type ExportReport } from "./report.ts";
import { isHandOff, type FlatFlow } from "./flat-flow.ts";

// Losses that several runtimes share, worded once.

export function lacksTool({ ctx, report }: ExportContext, owner: Step, { kind }: Attachment): void {
  const known = ctx.catalog.kinds.get(kind);
  report.unsupported(owner, lackingTool(report.target, known?.tool?.label ?? known?.label ?? kind));
}

export function lacksStep({ ctx, report }: ExportContext, step: Step): void {
  const kind = kindOf(ctx.catalog, step);
  const label = kind === ctx.catalog.unknown ? step.kind : kind.label;
  report.unsupported(
    step,
    step.kind === "stand-in"
      ? "It stands for something that is not in this project. Draw its steps, or add its file if it is listed as missing."
      : `${report.target} has no step like “${label}”. Remove it, or choose another runtime.`,
  );
}

export function lacksBriefing({ ctx, report }: ExportContext, transfer: Step): void {
  for (const id of graphOf(ctx).briefings.get(transfer.id)?.steps ?? []) {
    const step = findStep(ctx.project, id);
    if (step) report.unsupported(step, `${report.target} has no transfer agent to brief the destination.`);
  }
}

/** The agents that a call can reach only by one hand-off too many. `handOffs` are pairs of sender and receiver. */
export function pastHandOffCap(first: Step | undefined, handOffs: readonly (Step | undefined)[][]): Step[] {
  let holders = new Set([first]);
  for (let count = 0; count <= CALL_LIMITS.handOffs; count++) {
    const before = holders;
    holders = new Set(handOffs.filter(([from]) => before.has(from)).map(([, to]) => to));
  }
  return [...holders].flatMap((agent) => agent ?? []);
}

/** Rules that our engine applies to every call, and that no vendor's file can state. */
export function reportCallRules(
  { project, report }: ExportContext,
  start: Step | undefined,
  pastCap: readonly Step[],
): void {
  if (start && project.library.some(({ kind, config }) => kind === "contacts" && config.recognize !== false))
    report.approximated(start, "Callers are not recognized from the Library's contacts.");
  const note = `${report.target} does not stop at ${CALL_LIMITS.handOffs} hand-offs, so a call can reach it after more.`;
  for (const agent of pastCap) report.approximated(agent, note);
}

export function reportUnpublished({ report }: ExportContext, agent: Step): void {
  if (!agentConfig(agent).published)
    report.approximated(agent, "It is not published here, but will take calls there.");
}

/** The call rules, and the step and agent settings that no exporter of a flattened flow writes. */
export function reportFlatFlowLosses(out: ExportContext, { first, flatSteps, firstAgent }: FlatFlow): void {
  const { report } = out;
  const handOffs = flatSteps.flatMap((from) =>
    from.links.filter(({ to }) => isHandOff(from, to)).map(({ to }) => [from.agent, to.agent]),
  );
  reportCallRules(out, first?.step, pastHandOffCap(firstAgent, handOffs));
  for (const { step, agent } of flatSteps) {
    if (Object.values(step.silence ?? {}).some((value) => value !== undefined))
      report.approximated(step, "Its own silence rule is left out.");
    if (step.kind !== "agent" || !agent) continue;
    const { channels, realtime, languages, anyLanguage } = agentConfig(agent);
    reportUnpublished(out, agent);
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

/** Variables that our engine sets by itself and the runtime does not. Call it after everything is written. */
export function reportUnsetVariables(
  { project, report, variables }: ExportContext,
  { first, flatSteps }: FlatFlow,
): void {
  const facts = variables.lostFacts().join(", ");
  if (first && facts) report.approximated(first.step, `${report.target} does not fill in ${facts}.`);
  const used = new Set(variables.used());
  for (const { step } of flatSteps.filter((flat) => flat.step.kind === "transfer")) {
    const { outcomeVariable } = transferOf(project, step).config;
    if (used.has(outcomeVariable)) report.approximated(step, `It does not set ${outcomeVariable}.`);
  }
}

/** What imports from other vendors hold as passthrough, or know only by id. */
export function reportVendorOnlyParts(project: Project, target: string, report: ExportReport): void {
  for (const step of allSteps(project)) {
    const { origin = {} } = step;
    const { vendor, parts } = objectOf(origin.onlyFor);
    const tools = objectsOf(origin.missingTools).map(({ name }) => `the tool ${textOf(name)}`);
    const lost = [...(vendor === target ? [] : listOf(parts).map(textOf)), ...(origin[target] ? [] : tools)];
    if (lost.length > 0)
      report.approximated(
        step,
        `Left out, because only the runtime that it came from has it: ${lost.join(", ")}.`,
      );
  }
}
