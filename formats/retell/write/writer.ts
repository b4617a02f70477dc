import type { ExportReport } from "../../toolkit/export/report.ts";
import type { ExportContext } from "../../toolkit/export/context.ts";
import { defined, type JsonObject } from "../../../utils/json.ts";
import { allSteps, linkedStep } from "../../../engine/document/lookup.ts";
import type { Project, Step } from "../../../engine/document/project.ts";
import { stepName } from "../../../engine/kinds/catalog.ts";
import type { Line } from "../../../engine/kinds/field.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import { applyPatch, measurePatch, type PatchRules } from "../../toolkit/round-trip.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { retellInfo, type RetellInfo } from "../source-info.ts";
import { pendingAgentId, RETELL } from "../dialect.ts";
import { Regions } from "./regions.ts";
import { RetellVariableWriter } from "./variables.ts";

const PATCH_RULES: PatchRules = {
  rowKeys: ["id", "tool_id", "name", "destination_state_name"],
  linkKeys: ["destination"],
  isAtomic: ({ type }) => type === "equation",
};

export function milliseconds(seconds: number): number {
  return Math.round(seconds * 1000);
}

/** The export context, with what is shared by all the files of one Retell export. */
export class RetellWriter implements ExportContext {
  readonly ctx: ProjectContext;
  readonly project: Project;
  readonly dialect = RETELL;
  readonly numbers: "live" | "test";
  readonly variables: RetellVariableWriter;
  readonly regions: Regions;
  readonly report: ExportReport;
  readonly instructions = new Set<string>();
  /** For nodes and edges that have no step or condition of their own. The dashboard rejects duplicate ids. */
  readonly ids: UniqueNames;
  readonly #originals: ReadonlyMap<RetellInfo, JsonObject> | undefined;
  readonly #invented = new Map<string, string>();
  readonly #agentIds = new Map<Step, string>();

  /** With `originals`, writing measures the round-trip patch of each of those parts instead of applying it. */
  constructor({ ctx, numbers, report }: ExportContext, originals?: ReadonlyMap<RetellInfo, JsonObject>) {
    this.ctx = ctx;
    this.project = ctx.project;
    this.numbers = numbers;
    this.report = report;
    this.variables = new RetellVariableWriter(ctx);
    this.regions = new Regions(ctx);
    this.ids = new UniqueNames(
      allSteps(ctx.project).flatMap((step) => [step.id, retellInfo(step)?.id ?? step.id]),
    );
    this.#originals = originals;
    const pending = new UniqueNames([], "_");
    for (const { agent } of this.regions.all)
      if (agent) this.#agentIds.set(agent, pending.take(pendingAgentId(this.nameOf(agent))));
  }

  /** A part's fields, with whatever its file also held and the user has not edited since. */
  restore(info: RetellInfo | undefined, fields: JsonObject, isCopy = false): JsonObject {
    const written = defined(fields);
    const original = info && this.#originals?.get(info);
    if (!info || !original)
      return info?.residue ? applyPatch(written, info.residue, PATCH_RULES.rowKeys, isCopy) : written;
    if (isCopy) return written;
    const patch = measurePatch(written, original, PATCH_RULES);
    if (patch) info.residue = patch;
    return original;
  }

  measures(info: RetellInfo): boolean {
    return this.#originals?.has(info) ?? false;
  }

  linked(step: Step, exit: string): Step | undefined {
    return linkedStep(this.project, step, exit);
  }

  nameOf(step: Step): string {
    return stepName(this.ctx.catalog, step);
  }

  /** A helper variable that only the export needs. The same name always gives the same one. */
  flag(name: string): string {
    const known = this.#invented.get(name) ?? this.variables.invent(name);
    this.#invented.set(name, known);
    return known;
  }

  /** An imported agent's id in the account, or else a placeholder for the id that it will get. */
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
