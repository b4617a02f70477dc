import { checkProject } from "../engine/checks/check-project.ts";
import type { Problem } from "../engine/document/problem.ts";
import { allSteps } from "../engine/document/lookup.ts";
import { stepName } from "../engine/kinds/catalog.ts";
import type { ProjectContext } from "../engine/kinds/kind.ts";
import { FIDELITIES, keptForOthers, type ReportLine, type Written } from "./format.ts";
import { withServicesAsRequests } from "./toolkit/export/services.ts";
import { secretsNamedIn } from "./secrets.ts";
import { EXPORTERS, type TargetId } from "./targets.ts";
import { joinNotes } from "./notes.ts";
import { stillLive, unlistedNumbers, withTestTargets } from "./test-destinations.ts";

export { EXPORT_TARGETS, type TargetId } from "./targets.ts";

const SENDS_REQUESTS: readonly TargetId[] = ["retell", "elevenlabs", "vapi"];
const RUNTIMES: readonly TargetId[] = [...SENDS_REQUESTS, "pipecat"];

export interface ExportOptions {
  /** Which of each destination's two targets is written. Live unless given. */
  numbers?: "live" | "test";
  /** Export in spite of errors and unsupported steps. */
  draft?: boolean;
}

/** Something that only a draft may be exported with. */
export type Obstacle = Pick<Problem, "message" | "path" | "exit" | "subject"> & { step?: string };

export interface Exported extends Written {
  /** One line for each step, in the project's order. */
  report: ReportLine[];
  /** Why it must not be written. While there is a reason, `files` is empty. */
  blocked: string[];
  /** The same reasons with their places. A draft lists them too. */
  obstacles: Obstacle[];
  /** The secrets that the files refer to as `{{vars.name}}`. */
  secrets: string[];
}

/** Each step gets its worst fidelity, and its reasons with the worst first. */
function mergeReport(ctx: ProjectContext, lines: readonly ReportLine[]): ReportLine[] {
  const rank = ({ fidelity }: ReportLine): number => FIDELITIES.indexOf(fidelity);
  const byStep = new Map<string, ReportLine[]>(allSteps(ctx.project).map(({ id }) => [id, []]));
  for (const line of lines.toSorted((a, b) => rank(b) - rank(a))) byStep.get(line.step)?.push(line);
  return [...byStep].map(([step, own]) => ({
    step,
    fidelity: own[0]?.fidelity ?? "exact",
    note: joinNotes(own.map(({ note }) => note)),
  }));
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
  const exporter = await EXPORTERS[target]?.();
  if (!exporter) {
    const blocked = [`This version of Callboard cannot export to ${target}.`];
    return { files: [], report: [], blocked, obstacles: [], instructions: [], secrets: [] };
  }
  const dialling = numbers === "test" ? withTestTargets(ctx) : ctx;
  const lowered = SENDS_REQUESTS.includes(target)
    ? withServicesAsRequests(dialling)
    : { ctx: dialling, report: [] };
  const { files, instructions, report: own } = exporter.write(lowered.ctx, { numbers });
  const report = [
    ...own,
    ...lowered.report,
    ...(RUNTIMES.includes(target) ? keptForOthers(ctx.project, target) : []),
  ];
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
