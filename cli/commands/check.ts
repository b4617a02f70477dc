import { checkProject } from "../../engine/checks/check-project.ts";
import { hasErrors, type Problem } from "../../engine/document/problem.ts";
import { allSteps } from "../../engine/document/lookup.ts";
import { counted } from "../../utils/text.ts";
import { readFlow } from "../files.ts";
import { paint, printable, type Outcome } from "../outcome.ts";

function problemLine({ severity, message, code }: Problem): string {
  const mark = severity === "error" ? paint("red", "error  ") : paint("yellow", "warning");
  return `${mark} ${printable(message)} ${paint("dim", `(${code})`)}`;
}

export async function checkCommand(file: string): Promise<Outcome> {
  const { ctx } = await readFlow(file);
  const forTarget = ctx.project.settings.target
    ? await (await import("../../formats/target-limits.ts")).targetProblems(ctx)
    : [];
  const problems = [...checkProject(ctx), ...forTarget];
  const steps = allSteps(ctx.project).length;
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const tally =
    problems.length === 0
      ? "no problems"
      : `${counted(errors, "error")}, ${counted(problems.length - errors, "warning")}`;
  return {
    status: hasErrors(problems) ? 1 : 0,
    json: {
      steps,
      problems: problems.map(({ severity, code, step, message }) => ({ severity, code, step, message })),
    },
    text: [...problems.map(problemLine), `${counted(steps, "step")}: ${tally}.`].join("\n"),
  };
}
