import { checkProject } from "../../engine/checks/check-project.ts";
import { hasErrors } from "../../engine/document/problem.ts";
import { counted } from "../../utils/text.ts";
import { exploreForReport, reviewReport } from "../../engine/review/report/report.ts";
import { runTests } from "../../engine/review/run-test.ts";
import { compile } from "../../engine/machine/program.ts";
import { readFlow, writeText } from "../files.ts";
import { printable, type Outcome } from "../outcome.ts";

export async function reportCommand(file: string, { output }: { output: string }): Promise<Outcome> {
  const { ctx } = await readFlow(file);
  const problems = checkProject(ctx);
  const exploration = exploreForReport(ctx);
  writeText(output, reviewReport(ctx, exploration, problems));
  const failed = runTests(compile(ctx)).filter(({ passed }) => !passed).length;
  const findings = exploration.findings.length;
  return {
    status: hasErrors(problems) || failed > 0 ? 1 : 0,
    json: { file: output, problems: problems.length, findings, failed, exits: exploration.counts },
    text: `Wrote ${printable(output)}: ${counted(problems.length, "problem")}, ${counted(findings, "finding")}, ${counted(failed, "failing test call")}.`,
  };
}
