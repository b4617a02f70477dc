import { checkProject } from "../engine/checks/check-project.ts";
import type { Problem } from "../engine/document/problem.ts";
import { allSteps } from "../engine/document/lookup.ts";
import { stepName } from "../engine/kinds/catalog.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import type { ReportLine, Written } from "./format.ts";
import { secretsNamedIn } from "./secrets.ts";
import { EXPORTERS, type TargetId } from "./targets.ts";
import { mergeReport } from "./toolkit/export/report.ts";
import { stillLive, unlistedNumbers, withTestTargets } from "./test-destinations.ts";

export { EXPORT_TARGETS, type TargetId } from "./targets.ts";

export interface ExportOptions {
  /** Which of each destination's two targets is written. Live unless given. */
  numbers?: "live" | "test";
  /** Export in spite of errors and unsupported steps. */
  draft?: boolean;
}

/** A problem that blocks any export but a draft. */
export type Obstacle = Pick<Problem, "message" | "path" | "exit" | "subject"> & { step?: string };

export interface Exported extends Written {
  /** One line for each step, in the project's order. */
  report: ReportLine[];
  /** Why it must not be written. While there is a reason, `files` is empty. */
  blocked: string[];
  /** The same reasons, with where each is. A draft lists them too. */
  obstacles: Obstacle[];
  /** The secrets that the files refer to as `{{vars.name}}`. */
  secrets: string[];
}

function obstaclesIn(ctx: ProjectContext, lines: readonly ReportLine[]): Obstacle[] {
  const errors = checkProject(ctx).filter(({ severity }) => severity === "error");
  const unsupported = mergeReport(
    ctx,
    lines.filter(({ fidelity }) => fidelity === "unsupported"),
  );
  return [
    ...errors.map(({ message, step, path, exit, subject }) => ({
      message,
      step: step ?? undefined,
      path,
      exit,
      subject,
    })),
    ...allSteps(ctx.project).flatMap((step, index) => {
      const line = unsupported[index];
      return line?.fidelity === "unsupported"
        ? [{ message: `${stepName(ctx.catalog, step)}: ${line.note}`, step: step.id }]
        : [];
    }),
  ];
}

export async function exportProject(
  ctx: ProjectContext,
  target: TargetId,
  { numbers = "live", draft = false }: ExportOptions = {},
): Promise<Exported> {
  const exporter = await EXPORTERS[target]();
  const dialling = numbers === "test" ? withTestTargets(ctx) : ctx;
  const { files, instructions, report } = exporter.write(dialling, { numbers });
  const untested =
    numbers === "test"
      ? [...stillLive(ctx.project), ...(target === "callboard" ? [] : unlistedNumbers(ctx.project, files))]
      : [];
  const obstacles = [...untested, ...obstaclesIn(ctx, report)];
  const blocked = draft ? [] : obstacles.map(({ message }) => message);
  return {
    files: blocked.length > 0 ? [] : files,
    report: mergeReport(ctx, report),
    blocked,
    obstacles,
    instructions: draft ? [...untested.map(({ message }) => message), ...instructions] : instructions,
    secrets: secretsNamedIn(files.map(({ text }) => text).join("\n")),
  };
}
