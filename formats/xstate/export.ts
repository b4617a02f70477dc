import { allSteps } from "../../engine/document/lookup.ts";
import { machineFile } from "../../engine/machine/machine-file.ts";
import { jsonFile, type Exporter } from "../format.ts";

export const xstateExporter: Exporter = {
  write: (ctx) => ({
    files: [jsonFile("", machineFile(ctx))],
    report: [],
    instructions: [],
  }),
};
