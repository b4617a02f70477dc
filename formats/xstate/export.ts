import { allSteps } from "../../engine/document/lookup.ts";
import { kindOf } from "../../engine/kinds/catalog.ts";
import { machineFile } from "../../engine/machine/machine-file.ts";
import { standIn } from "../../nodes/stand-in/kind.ts";
import { jsonFile, type Exporter } from "../format.ts";
import { reportVendorOnlyParts } from "../toolkit/export/losses.ts";
import { ExportReport } from "../toolkit/export/report.ts";

const NOT_HELD =
  "The project does not hold what this step does. The machine asks your code for its outcome, as the service stand-in.";

/** The file is the machine that the simulator runs, so only what the project itself does not model is inexact. */
export const xstateExporter: Exporter = {
  write(ctx) {
    const report = new ExportReport("XState");
    for (const step of allSteps(ctx.project))
      if (step.kind === standIn.kind || kindOf(ctx.catalog, step) === ctx.catalog.unknown)
        report.approximated(step, NOT_HELD);
    reportVendorOnlyParts(ctx.project, "xstate", report);
    return {
      files: [jsonFile("", machineFile(ctx))],
      report: report.lines,
      instructions: [
        "In XState 5, call createMachine(file).provide(implementations), with the implementations that loadMachine(file) from callboard/runtime gives.",
        "Send it a begin event. Then answer each request in its context: your code speaks, listens, asks the model and dials.",
      ],
    };
  },
};
