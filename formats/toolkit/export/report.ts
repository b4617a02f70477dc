import type { Step } from "../../../engine/document/project.ts";
import type { Fidelity, ReportLine } from "../../format.ts";

/** Collects what an export loses. A step that is written several times gives each reason once. */
export class ExportReport {
  readonly lines: ReportLine[] = [];
  /** The runtime's name, as users know it. */
  readonly target: string;
  readonly #said = new Set<string>();

  constructor(target: string) {
    this.target = target;
  }

  add({ id }: Step, fidelity: Fidelity, note: string): void {
    const key = `${id}\n${note}`;
    if (!this.#said.has(key)) this.lines.push({ step: id, fidelity, note });
    this.#said.add(key);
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
