import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type { Step } from "../../../engine/document/project.ts";
import { FIDELITIES, type Fidelity, type ReportLine } from "../../format.ts";

/** Collects what an export changes or loses, step by step. */
export class ExportReport {
  readonly lines: ReportLine[] = [];
  /** The runtime's name, as users know it. */
  readonly target: string;

  constructor(target: string) {
    this.target = target;
  }

  add({ id }: Step, fidelity: Fidelity, note: string): void {
    this.lines.push({ step: id, fidelity, note });
  }

  rewritten(step: Step, note: string): void {
    this.add(step, "rewritten", note);
  }

  approximated(step: Step, note: string): void {
    this.add(step, "approximated", note);
  }

  leftOut(step: Step, isReachable: boolean): void {
    if (isReachable) this.approximated(step, "No exported step leads to it, so it is left out.");
    else this.rewritten(step, "No call reaches it, so it is left out.");
  }

  unsupported(step: Step, note: string): void {
    this.add(step, "unsupported", note);
  }
}

const LACKING_TOOL = /^(.+) has no tool like “([^”]*)”\. Switch/;

export function lackingTool(target: string, ...labels: string[]): string {
  const tools = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    labels.map((label) => `“${label}”`),
  );
  return `${target} has no tool like ${tools}. Switch ${labels.length > 1 ? "them" : "it"} off, or choose another runtime.`;
}

/** One step's distinct notes as a paragraph. All the tools that the runtime lacks share one sentence. */
export function joinNotes(notes: readonly string[]): string {
  const distinct = [...new Set(notes)];
  const lacking = distinct.map((note) => LACKING_TOOL.exec(note)).filter((found) => found !== null);
  const tools = lacking[0]
    ? [lackingTool(lacking[0][1] ?? "", ...lacking.map((found) => found[2] ?? ""))]
    : [];
  return [...tools, ...distinct.filter((note) => !LACKING_TOOL.test(note))].join(" ").trim();
}

/** One line for each step, in the project's order, with its worst fidelity and its notes worst first. */
export function mergeReport(ctx: ProjectContext, lines: readonly ReportLine[]): ReportLine[] {
  const rank = ({ fidelity }: ReportLine): number => FIDELITIES.indexOf(fidelity);
  const byStep = new Map<string, ReportLine[]>(allSteps(ctx.project).map(({ id }) => [id, []]));
  for (const line of lines.toSorted((a, b) => rank(b) - rank(a))) byStep.get(line.step)?.push(line);
  return [...byStep].map(([step, own]) => ({
    step,
    fidelity: own[0]?.fidelity ?? "exact",
    note: joinNotes(own.map(({ note }) => note)),
  }));
}
