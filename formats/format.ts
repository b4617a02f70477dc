import type { Json } from "../utils/json.ts";
import { allSteps } from "../engine/document/lookup.ts";
import type { Project } from "../engine/document/project.ts";
import type { Result } from "../utils/result.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { objectOf, objectsOf } from "../utils/loose-json.ts";

// What each vendor's folder provides. `open.ts` and `export.ts` load one only when it is needed.

export interface Imported {
  project: Project;
  /** What the user should know about how the file was read, one sentence or two each. */
  notes: string[];
}

/** It gets a file whose API keys have already become `{{vars.name}}`, and need not declare those secrets. */
export interface Importer {
  /** `name` is the file's name without its extension, for a flow that has none of its own. */
  read(file: Json, name: string): Result<Imported>;
  /** Replaces stand-ins with the contents of a file that the project only refers to. */
  add?(project: Project, file: Json, name: string): Result<Imported>;
}

/** Something that an imported file refers to and does not hold. */
export type Missing = {
  /** In words: "shared component", "agent", "transfer agent", "assistant". */
  type: string;
  id: string;
  name: string;
};

/** Importers set `origin.missing` on a stand-in, and `missingTools` or `missingAgents` on a step that has them by id. */
export function missingParts(project: Project): Missing[] {
  const found = new Map<string, Missing>();
  for (const { origin } of allSteps(project)) {
    for (const { type, id, name } of origin
      ? [objectOf(origin.missing), ...objectsOf(origin.missingTools), ...objectsOf(origin.missingAgents)]
      : []) {
      if (typeof type !== "string" || typeof id !== "string" || found.has(`${type} ${id}`)) continue;
      found.set(`${type} ${id}`, { type, id, name: typeof name === "string" ? name : id });
    }
  }
  return [...found.values()];
}

/** From best to worst. `rewritten` behaves the same by other means; `approximated` behaves differently. */
export const FIDELITIES = ["exact", "rewritten", "approximated", "unsupported"] as const;
export type Fidelity = (typeof FIDELITIES)[number];

export interface ReportLine {
  /** A step's id. */
  step: string;
  fidelity: Fidelity;
  /** The reason. Empty for an exact step. */
  note: string;
}

export interface ExportedFile {
  /** Goes between the main file's name and its extension, as in "-transfer-agent". Empty for the main file. */
  suffix: string;
  text: string;
}

export interface Written {
  files: ExportedFile[];
  /** Any number of lines for a step. They are merged into one, and a step with none is exact. */
  report: ReportLine[];
  /** What to do with the files, in order. */
  instructions: string[];
}

/** It must write something for any project, however broken: a draft is exported too. */
export interface Exporter {
  write(ctx: ProjectContext, options: { numbers: "live" | "test" }): Written;
}

export function jsonFile(suffix: string, value: unknown): ExportedFile {
  return { suffix, text: `${JSON.stringify(value, null, 2)}\n` };
}
