import type { Project } from "../../../engine/document/project.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import type { Dialect } from "../dialect.ts";
import { ExportReport } from "./report.ts";
import { VariableWriter } from "./variables.ts";

/** What every part of one export to a runtime shares. */
export interface ExportContext {
  ctx: ProjectContext;
  project: Project;
  dialect: Dialect;
  numbers: "live" | "test";
  report: ExportReport;
  variables: VariableWriter;
}

export function exportContext(
  ctx: ProjectContext,
  dialect: Dialect,
  numbers: "live" | "test" = "live",
): ExportContext {
  const [report, variables] = [new ExportReport(dialect.label), new VariableWriter(ctx, dialect)];
  return { ctx, project: ctx.project, dialect, numbers, report, variables };
}
