import { type Json, isSame } from "../../../utils/json.ts";
import { mainFlow } from "../../../engine/document/lookup.ts";
import type { Flow, Step } from "../../../engine/document/project.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { isImported, retellInfo } from "../source-info.ts";
import { agentFile, inList } from "./agent.ts";
import { componentOf } from "./flow.ts";
import { withRenames } from "./renames.ts";
import type { RetellWriter } from "./writer.ts";

export interface RetellFile {
  name: string;
  value: Json;
  /** Absent for a shared component. */
  agent?: Step;
}

/** Whether the main flow is still the four steps that an import added to run a lone component. */
function onlyRunsComponent({ project }: RetellWriter, agent: Step | undefined): boolean {
  const { steps } = mainFlow(project);
  const isUntouched = steps.length === 4 && steps.every(isImported) && textOf(agent?.config.prompt) === "";
  return retellInfo(agent)?.file?.type === "component" && isUntouched;
}

/** A transfer agent has a card in each flow that uses it, but is one agent in Retell, so it gets one file. */
function withoutDuplicateAgents(writer: RetellWriter, files: readonly RetellFile[]): RetellFile[] {
  const firsts = new Map<string, RetellFile>();
  return files.filter((file) => {
    const { agent, value } = file;
    const id = retellInfo(agent)?.id;
    const first = id === undefined ? undefined : firsts.get(id);
    if (id !== undefined && !first) firsts.set(id, file);
    if (!agent || !first) return true;
    if (isSame(first.value, value)) return false;
    writer.report.unsupported(
      agent,
      `It is one agent in Retell, ${id}, and its cards in two flows now differ. Make the same edits to both.`,
    );
    return true;
  });
}

/** Every file of an export, the main one first. */
export function filesOf(writer: RetellWriter): RetellFile[] {
  const { project, regions } = writer;
  const first = regions.all[0]?.agent;
  const components = project.flows
    .filter((flow) => retellInfo(flow)?.role === "shared")
    .map((flow: Flow) => ({
      name: flow.name,
      value: inList(retellInfo(flow)?.file, componentOf(writer, flow, undefined)),
    }));
  const isLone = components.length > 0 && onlyRunsComponent(writer, first);
  const agents = regions.all.slice(isLone ? 1 : 0).map((region) => ({
    name: region.agent ? writer.nameOf(region.agent) : project.name,
    value: agentFile(writer, region),
    agent: region.agent,
  }));
  const files = isLone ? [...components, ...agents] : [...agents, ...components];
  return withoutDuplicateAgents(writer, files).map((file) => ({
    ...file,
    value: withRenames(writer, file.value),
  }));
}
