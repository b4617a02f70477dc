import { junitReport } from "../../engine/review/junit.ts";
import { runTests } from "../../engine/review/run-test.ts";
import { compile } from "../../engine/machine/program.ts";
import { readFlow, writeText } from "../files.ts";
import { paint, printable, type Outcome } from "../outcome.ts";

export async function testCommand(file: string, options: { junit?: string }): Promise<Outcome> {
  const { ctx } = await readFlow(file);
  const results = runTests(compile(ctx));
  if (options.junit !== undefined) writeText(options.junit, junitReport(ctx.project.name, results));
  const passed = results.filter((result) => result.passed).length;
  const failed = results.length - passed;
  const lines = results.flatMap(({ name, failures }) => [
    `${failures.length === 0 ? paint("green", "pass") : paint("red", "FAIL")} ${printable(name)}`,
    ...failures.map(({ message }) => `     ${printable(message)}`),
  ]);
  const tally =
    results.length === 0
      ? "It has no test calls. Save one in the simulator, or make a set with callboard explore --save."
      : `${passed} passed, ${failed} failed.`;
  const tests = results.map(({ recording: _, trace: __, failures, ...test }) => ({
    ...test,
    failures: failures.map(({ step, message }) => ({ step, message })),
  }));
  return { status: failed > 0 ? 1 : 0, json: { passed, failed, tests }, text: [...lines, tally].join("\n") };
}
