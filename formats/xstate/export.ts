import { allSteps } from "../../engine/document/lookup.ts";
import { kindOf } from "../../engine/kinds/catalog.ts";
import { machineFile } from "../../engine/machine/machine-file.ts";
import { standIn } from "../../nodes/stand-in/kind.ts";
import { jsonFile, type Exporter, type ReportLine } from "../format.ts";

const NOT_HELD =
  "The project does not hold what this step does. The machine asks your code for its outcome, as the service stand-in.";

/** The file is the machine that the simulator runs, so only a step that the project itself lacks is inexact. */
export const xstateExporter: Exporter = {
  write: (ctx) => ({
    files: [jsonFile("", machineFile(ctx))],
    report: allSteps(ctx.project)
      .filter((step) => step.kind === standIn.kind || kindOf(ctx.catalog, step) === ctx.catalog.unknown)
      .map(({ id }): ReportLine => ({ step: id, fidelity: "approximated", note: NOT_HELD })),
    instructions: [
      "In XState 5, call createMachine(file).provide(implementations), with the implementations that loadMachine(file) from callboard/runtime gives.",
      "Send it a begin event. Then answer each request in its context: your code speaks, listens, asks the model and dials.",
    ],
  }),
};
