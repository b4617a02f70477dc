import { groupBy } from "../../utils/group-by.ts";
import { checkProject } from "../../engine/checks/check-project.ts";
import { isFromNewerRelease } from "../../engine/document/load.ts";
import { counted, excerpt } from "../../utils/text.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { ROUTING_ONLY } from "../../engine/review/coverage-paint.ts";
import { explore, type ExitVerdict } from "../../engine/review/explore.ts";
import { withExploredTests } from "../../engine/review/explored-tests.ts";
import { groupFindings, groupImpossible } from "../../engine/review/groups.ts";
import { nameOfStep } from "../../engine/review/run-test.ts";
import { createRecording } from "../../engine/run/recording.ts";
import { readFlow, writeProject } from "../files.ts";
import { paint, printable, showProgress, Unusable, type Outcome } from "../outcome.ts";

const MOST_LISTED = 8;
const MOST_NAMED = 3;

function listed(title: string, colour: "dim" | "yellow", lines: readonly string[], all = false): string[] {
  if (lines.length === 0) return [];
  // Steps with the same name give identical lines, so count those.
  const alike = [...groupBy(lines, (line) => line)].slice(0, all ? undefined : MOST_LISTED);
  const shown = alike.map(([line, items]) => (items.length > 1 ? `${line} (${items.length} times)` : line));
  const more = lines.length - alike.flatMap(([, items]) => items).length;
  return [
    paint(colour, title),
    ...shown.map((line) => `  ${printable(line)}`),
    ...(more > 0 ? [paint("dim", `  And ${more} more, which --all lists.`)] : []),
    "",
  ];
}

function exitName(ctx: ProjectContext, { step, label }: ExitVerdict): string {
  return `${nameOfStep(ctx, step)} → ${excerpt(label, 160)}`;
}

function impossibleLines(ctx: ProjectContext, exits: readonly ExitVerdict[], all = false): string[] {
  return groupImpossible(exits).flatMap(({ title, items }) => {
    const names = items.map((exit) => exitName(ctx, exit));
    if (all) return names.map((name) => `${name}. ${title}`);
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    return [`${names.slice(0, MOST_NAMED).join("; ")}${more}. ${title}`];
  });
}

export async function exploreCommand(
  file: string,
  { save, examples, all }: { save?: string; examples?: boolean; all?: boolean },
): Promise<Outcome> {
  const { ctx } = await readFlow(file);
  if (save !== undefined && isFromNewerRelease(ctx.project))
    throw new Unusable(`${file} was saved by a newer Callboard. Update Callboard to rewrite it.`);
  const { counts, exits, unreachedSteps, findings, tests } = explore(ctx, {
    makesTests: save !== undefined,
    onProgress: ({ settled, total }) =>
      showProgress(`Exploring: ${settled} of ${counted(total, "exit")} settled`),
  });
  showProgress("");
  if (save !== undefined) writeProject(save, withExploredTests(ctx.project, tests));
  const errors = checkProject(ctx).filter(({ severity }) => severity === "error").length;
  const uncovered = exits.filter(({ status }) => status !== "covered");
  const lines = [
    ...listed("Impossible", "dim", impossibleLines(ctx, exits, all), all),
    ...listed(
      "Undecided: try these in the simulator",
      "yellow",
      uncovered.filter(({ status }) => status === "undecided").map((exit) => exitName(ctx, exit)),
      all,
    ),
    ...groupFindings(findings).flatMap(({ title, items }) =>
      listed(
        `${title} (${items[0]?.code}, ${items.length})`,
        "yellow",
        items.map(({ message }) => message),
        all,
      ),
    ),
    `${counted(counts.total, "exit")}: ${counts.covered} covered, ${counts.impossible} impossible, ${counts.undecided} undecided. ${counted(findings.length, "finding")}.`,
    ...(errors > 0 ? [`The flow has ${counted(errors, "error")}, which callboard check lists.`] : []),
    ...(save === undefined
      ? []
      : [`Wrote ${printable(save)} with ${counted(tests.length, "explored test call")}.`]),
    paint("dim", ROUTING_ONLY),
  ];
  const json = {
    exits: counts,
    unreachedSteps,
    findings: findings.map(({ example, ...finding }) => ({
      ...finding,
      example: examples ? createRecording(example.setup, example.inputs) : undefined,
    })),
    uncoveredExits: uncovered,
  };
  return { status: errors > 0 ? 1 : 0, json, text: lines.join("\n") };
}
