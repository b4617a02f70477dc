import { basename } from "node:path";
import { checkProject } from "../../engine/checks/check-project.ts";
import { isFromNewerRelease } from "../../engine/document/load.ts";
import { allSteps } from "../../engine/document/lookup.ts";
import { counted } from "../../utils/text.ts";
import { addReferencedFile } from "../../formats/open.ts";
import { catalog } from "../../nodes/index.ts";
import { readFlow, readText, writeProject } from "../files.ts";
import { printable, Unusable, usable, type Outcome } from "../outcome.ts";

export async function importCommand(
  file: string,
  options: { output: string; with?: string[] },
): Promise<Outcome> {
  let opened: Omit<Awaited<ReturnType<typeof readFlow>>, "ctx"> = await readFlow(file);
  if (isFromNewerRelease(opened.project))
    throw new Unusable(`${file} was saved by a newer Callboard. Update Callboard to rewrite it.`);
  const { format } = opened;
  const notes = [...opened.notes];
  for (const extra of options.with ?? []) {
    opened = usable(await addReferencedFile(opened.project, readText(extra), basename(extra)), extra);
    notes.push(...opened.notes);
  }
  const { project, missing, secrets } = opened;
  writeProject(options.output, project);
  const steps = allSteps(project).length;
  const problems = checkProject({ project, catalog }).length;
  const lines = [
    `Wrote ${options.output}: ${counted(steps, "step")} from ${file}.`,
    ...new Set(notes),
    ...(missing.length > 0
      ? [`Not in the file: ${missing.map(({ name }) => name).join(", ")}. Add files with --with.`]
      : []),
    ...(secrets.length > 0 ? [`Secrets to enter: ${secrets.join(", ")}.`] : []),
    ...(problems > 0 ? [`It has ${counted(problems, "problem")}, which callboard check lists.`] : []),
  ];
  return {
    status: 0,
    json: { file: options.output, format, steps, notes, missing, secrets },
    text: printable(lines.join("\n")),
  };
}
