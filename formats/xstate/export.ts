import { machineDefinition } from "../../engine/machine/definition.ts";
import { jsonFile, type Exporter } from "../format.ts";

export const xstateExporter: Exporter = {
  write: (ctx) => ({
    files: [jsonFile("", machineDefinition(ctx))],
    report: [],
    instructions: [
      "Load the file as a machine in XState 5. Each step is a state, and each exit is an event.",
      "The machine holds the routing. Your own code speaks, judges conditions and sends the events.",
    ],
  }),
};
