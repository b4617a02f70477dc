import type { JsonObject } from "../../utils/json.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { start } from "../../nodes/start/kind.ts";
import { jsonFile, type Exporter, type Written } from "../format.ts";
import { reportCommonLosses } from "../toolkit/export/losses.ts";
import { onlyNext, type FlatStep } from "../toolkit/export/flat-flow.ts";
import { UniqueNames } from "../../utils/unique-names.ts";
import { Writer } from "./write-nodes.ts";

function write(ctx: ProjectContext): Written {
  const writer = new Writer(ctx);
  const { flow, report, entries, words, handlers } = writer;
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
  const linked = new Set(flow.flatSteps.flatMap(({ transitions }) => transitions.map(({ to }) => to)));
  for (const flat of flow.flatSteps) if (flat !== flow.first && !linked.has(flat)) entries.add(flat);
  for (const flat of entries) nodes.set(flat.id, writer.node(flat));
  const initial = new UniqueNames(nodes.keys(), "_").take(named?.id ?? "start");

  reportCommonLosses(ctx, flow, report);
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
  if (words.read().length > 0)
    instructions.push(
      `Put these in flow_manager.state before the step that reads them, or Pipecat raises an error: ${words.read().join(", ")}.`,
    );
  const config = {
    initial_node: initial,
    nodes: Object.fromEntries([[initial, opening], ...nodes]) as JsonObject,
    global_functions: globals.length > 0 ? globals : undefined,
  };
  return { files: [jsonFile("", config)], report: report.lines, instructions };
}

export const pipecatExporter: Exporter = { write };
