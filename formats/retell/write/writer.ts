import type { JsonObject } from "../../../utils/json.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type { Project, Step } from "../../../engine/document/project.ts";
import { stepName } from "../../../engine/kinds/catalog.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import type { Fidelity, ReportLine } from "../../format.ts";
import { residueOf, withResidue } from "../../toolkit/round-trip.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { retellInfo, type RetellInfo } from "../source-info.ts";
import { pendingAgentId } from "../dialect.ts";
import { Regions } from "./regions.ts";
import { VariableWriter } from "./variables.ts";

/** Without the fields that are undefined, so that absent stays absent. */
export function defined(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

export function unlessEmpty<T>(list: readonly T[]): readonly T[] | undefined {
  return list.length > 0 ? list : undefined;
}

export function milliseconds(seconds: number): number {
  return Math.round(seconds * 1000);
}

/** What every part of one export shares. */
export class RetellWriter {
  readonly ctx: ProjectContext;
  readonly project: Project;
  readonly numbers: "live" | "test";
  readonly variables: VariableWriter;
  readonly regions: Regions;
  readonly report: ReportLine[] = [];
  readonly instructions = new Set<string>();
  /** For nodes and edges that have no step or condition of their own. The dashboard refuses repeats. */
  readonly ids: UniqueNames;
  readonly #originals: ReadonlyMap<RetellInfo, JsonObject> | undefined;
  readonly #invented = new Map<string, string>();
  readonly #agentIds = new Map<Step, string>();

  /** With `originals`, writing measures the residue of each of those parts instead of applying it. */
  constructor(
    ctx: ProjectContext,
    numbers: "live" | "test",
    originals?: ReadonlyMap<RetellInfo, JsonObject>,
  ) {
    this.ctx = ctx;
    this.project = ctx.project;
    this.numbers = numbers;
    this.variables = new VariableWriter(ctx);
    this.regions = new Regions(ctx);
    this.ids = new UniqueNames(
      allSteps(ctx.project).flatMap((step) => [step.id, retellInfo(step)?.id ?? step.id]),
    );
    this.#originals = originals;
    const pending = new UniqueNames([], "_");
    for (const { agent } of this.regions.all)
      if (agent) this.#agentIds.set(agent, pending.take(pendingAgentId(this.nameOf(agent))));
  }

  /** A part as it is written out: with whatever its file held that has not been edited since. */
  keep(info: RetellInfo | undefined, fields: JsonObject, isCopy = false): JsonObject {
    const written = defined(fields);
    const original = info && this.#originals?.get(info);
    if (!info || !original) return info?.residue ? withResidue(written, info.residue, isCopy) : written;
    if (isCopy) return written;
    const residue = residueOf(written, original, ({ type }) => type === "equation");
    if (residue) info.residue = residue;
    return original;
  }

  measures(info: RetellInfo): boolean {
    return this.#originals?.has(info) ?? false;
  }

  note(step: Step, fidelity: Fidelity, note: string): void {
    this.report.push({ step: step.id, fidelity, note });
  }

  nameOf(step: Step): string {
    return stepName(this.ctx.catalog, step);
  }

  /** One variable of the export's own for each name, however often it is asked for. */
  flag(name: string): string {
    const known = this.#invented.get(name) ?? this.variables.invent(name);
    this.#invented.set(name, known);
    return known;
  }

  /** An imported agent's id in the account, or else the words that stand for it until it has one. */
  agentId(agent: Step | undefined): string {
    return retellInfo(agent)?.id ?? (agent && this.#agentIds.get(agent)) ?? "";
  }

  text(template: string): string {
    return this.variables.text(template);
  }

  instruction({ mode, text }: Line): JsonObject {
    return { type: mode === "fixed" ? "static_text" : "prompt", text: this.text(text) };
  }

  /** The fields of a node that speaks while it runs. */
  speaking(line: Line): JsonObject {
    return line.text === "" ? {} : { speak_during_execution: true, instruction: this.instruction(line) };
  }

  /** The same for a tool. */
  toolSpeaking({ mode, text }: Line): JsonObject {
    if (text === "") return {};
    const execution_message_type = mode === "fixed" ? "static_text" : "prompt";
    return {
      speak_during_execution: true,
      execution_message_type,
      execution_message_description: this.text(text),
    };
  }
}
