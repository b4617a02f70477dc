import { PIPECAT } from "./dialect.ts";
import type { ExportContext } from "../toolkit/export/context.ts";
import { runtimeExporter } from "../toolkit/export/exporter.ts";
import { type JsonObject, unlessEmpty } from "../../utils/json.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { start } from "../../nodes/start/kind.ts";
import { jsonFile, type Written } from "../format.ts";
import { reportFlatFlowLosses } from "../toolkit/export/losses.ts";
import { onlyNext, type FlatStep } from "../toolkit/export/flat-flow.ts";
import { UniqueNames } from "../../utils/unique-names.ts";
import { NodeWriter } from "./write-nodes.ts";

function write(out: ExportContext): Omit<Written, "report"> {
  const { report, variables } = out;
  const writer = new NodeWriter(out);
  const { flow, entries, handlers } = writer;
  const globals = writer.globalFunctions();
  const nodes = new Map<string, JsonObject>();
  // The first node takes the name of the first step that speaks, as it had in an imported file.
  let named = flow.first;
  for (
    const seen = new Set<FlatStep>();
    named && !named.listens && ["start", "agent"].includes(named.step.kind) && !seen.has(named);
  ) {
    seen.add(named);
    named = onlyNext(named) ?? named;
  }
  const opening = flow.first ? writer.node(flow.first) : { task_messages: [] };
  const linked = new Set(flow.flatSteps.flatMap(({ links }) => links.map(({ to }) => to)));
  for (const flat of flow.flatSteps) if (flat !== flow.first && !linked.has(flat)) entries.add(flat);
  for (const flat of entries) nodes.set(flat.id, writer.node(flat));
  const initial = new UniqueNames(nodes.keys(), "_").take(named?.id ?? "start");

  reportFlatFlowLosses(out, flow);
  if (flow.first) {
    const { step } = flow.first;
    report.approximated(
      step,
      "Silence, the longest call and telling the agent the time belong to your pipeline, and are left out.",
    );
    if (readConfig(start.form, step.config).speaksFirst === "caller")
      report.approximated(step, "The agent does not wait for the caller to speak first.");
  }
  const instructions = ["Load the file with FlowConfig.from_file, and build a Flow from it."];
  if (handlers.size > 0)
    instructions.push(`Give the Flow these Python functions: ${[...handlers].join(", ")}.`);
  if (variables.used().length > 0)
    instructions.push(
      `Put these in flow_manager.state before the step that reads them, or Pipecat raises an error: ${variables.used().join(", ")}.`,
    );
  const config = {
    initial_node: initial,
    nodes: Object.fromEntries([[initial, opening], ...nodes]) as JsonObject,
    global_functions: unlessEmpty(globals),
  };
  return { files: [jsonFile("", config)], instructions };
}

export const pipecatExporter = runtimeExporter(PIPECAT, write);
