import { extname } from "node:path";
import { findStep } from "../../engine/document/lookup.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { exportProject } from "../../formats/export.ts";
import { protectInput, readFlow, writeText } from "../files.ts";
import { paint, printable, type Outcome } from "../outcome.ts";

interface ExportOptions {
  to: Parameters<typeof exportProject>[1];
  output: string;
  draft?: boolean;
  testNumbers?: boolean;
}

/** Further files go beside the main one: `line.json`, `line-billing.json`. */
function pathFor(output: string, suffix: string): string {
  const extension = extname(output);
  return `${output.slice(0, output.length - extension.length)}${suffix.replace(/[^\p{L}\p{N}_-]+/gu, "-")}${extension}`;
}

export async function exportCommand(file: string, options: ExportOptions): Promise<Outcome> {
  const { ctx } = await readFlow(file);
  const { files, report, blocked, instructions, secrets } = await exportProject(ctx, options.to, {
    numbers: options.testNumbers ? "test" : "live",
    draft: options.draft ?? false,
  });
  const isWholeProject = options.to === "callboard" && !options.testNumbers;
  const written = files.map(({ suffix }) => pathFor(options.output, suffix));
  for (const path of written) protectInput(path, { isWholeProject });
  for (const { suffix, text } of files) writeText(pathFor(options.output, suffix), text, { isWholeProject });

  const losses = report
    .filter(({ fidelity }) => fidelity !== "exact")
    .map(({ step: id, fidelity, note }) => {
      const step = id === null ? undefined : findStep(ctx.project, id);
      const colour = fidelity === "unsupported" ? "red" : fidelity === "approximated" ? "yellow" : "dim";
      return `${paint(colour, fidelity.padEnd(12))} ${printable(`${step ? stepName(ctx.catalog, step) : "Project"}: ${note}`)}`;
    });
  const closing =
    blocked.length > 0
      ? [
          "Nothing was written, because:",
          ...blocked.map((reason) => `- ${reason}`),
          "Fix these, or export anyway with --draft.",
        ]
      : [
          `Wrote ${written.join(", ")}.`,
          ...instructions,
          ...(secrets.length > 0 ? [`Secrets to enter: ${secrets.join(", ")}.`] : []),
        ];
  return {
    status: blocked.length > 0 ? 1 : 0,
    json: { files: written, report, blocked, instructions, secrets },
    text: [...losses, printable(closing.join("\n"))].join("\n"),
  };
}
