import { agentConfig } from "../../toolkit/export/steps.ts";
import { type JsonObject, defined, unlessEmpty } from "../../../utils/json.ts";
import { linkedStep } from "../../../engine/document/lookup.ts";
import type { Step } from "../../../engine/document/project.ts";
import { readConfig } from "../../../engine/kinds/config.ts";
import { conversation } from "../../../nodes/conversation/kind.ts";
import { toolName } from "../../../nodes/use-tool/tool-name.ts";
import { textOf } from "../../../utils/loose-json.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";
import { retellInfo } from "../source-info.ts";
import { itemsOf } from "./flow.ts";
import { withPause } from "./instead-of-tools.ts";
import type { Region } from "./regions.ts";
import { mcpEntry } from "./requests.ts";
import { extracted } from "./routing.ts";
import { hasOpening, FlowWriter } from "./flow-writer.ts";
import { toolboxOf } from "./tools.ts";
import { worksAsTool } from "./transfers.ts";
import type { RetellWriter } from "./writer.ts";

function firstState({ project }: RetellWriter, agent: Step): Step | undefined {
  return linkedStep(project, agent, agent.config.goesStraightOn === true ? "next" : "otherwise");
}

/** Whether an imported prompt agent can still be exported as one. It cannot hold rules, or steps but Conversations. */
export function fitsPrompts(writer: RetellWriter, { agent, steps }: Region): boolean {
  if (!agent) return false;
  const first = firstState(writer, agent);
  const linksFit = (step: Step): boolean =>
    Object.keys(step.links).every((exit) => {
      const to = writer.linked(step, exit);
      if (!to || exit.startsWith("to:")) return !to || worksAsTool(to);
      if (step === agent) return to === first && to.kind === "conversation";
      return to.kind === "conversation" && !hasOpening(to) && step.conditions?.some(({ id }) => id === exit);
    });
  return steps.every((step) => {
    if (step.anywhere || step.silence) return false;
    if (step.kind === "start") return writer.linked(step, "next") === agent;
    if (step === agent) {
      const { greeting } = agentConfig(step);
      return (
        (greeting.mode === "fixed" || greeting.text === "") && !step.conditions?.length && linksFit(step)
      );
    }
    if (step.kind !== "conversation") return worksAsTool(step);
    const { conditions = [] } = step;
    const parameters = conditions.flatMap((condition) => retellInfo(condition)?.parameters ?? []);
    const { collect } = readConfig(conversation.form, step.config);
    return (
      (!hasOpening(step) || (step === first && !hasOpening(agent))) &&
      conditions.every(({ type }) => type === "words") &&
      collect.every(({ variable }) => parameters.includes(variable)) &&
      linksFit(step)
    );
  });
}

function parametersOf(
  writer: RetellWriter,
  step: Step,
  names: readonly string[] | undefined,
): JsonObject | undefined {
  const rows = readConfig(conversation.form, step.config).collect.filter(({ variable }) =>
    names?.includes(variable),
  );
  const properties = extracted(writer, rows).map(({ name, type, description, choices }) => [
    textOf(name),
    defined({ type: choices ? "string" : type, description, enum: choices }),
  ]);
  return rows.length > 0
    ? { type: "object", properties: Object.fromEntries(properties) as JsonObject }
    : undefined;
}

/** The greeting, tools and states of a single-prompt or multi-prompt agent. */
export function promptFields(writer: RetellWriter, { steps }: Region, agent: Step): JsonObject {
  const flow = new FlowWriter(writer, agent, steps, agent);
  const taken = new UniqueNames([], "_");
  const names = new Map(
    steps.flatMap((step) =>
      step.kind === "conversation" ? [[step, taken.take(toolName(writer.nameOf(step)))] as const] : [],
    ),
  );
  const toolsOf = (step: Step): readonly JsonObject[] | undefined =>
    unlessEmpty(toolboxOf(flow, step, [step], false).inline);
  const states = [...names].map(([step, name]) => {
    const edges = (step.conditions ?? []).flatMap((condition) => {
      const to = writer.linked(step, condition.id);
      const info = retellInfo(condition);
      const parameters = parametersOf(writer, step, info?.parameters);
      return to
        ? [
            writer.restore(info, {
              destination_state_name: names.get(to),
              description: writer.text(condition.text),
              parameters,
            }),
          ]
        : [];
    });
    const state_prompt = writer.text(withPause(textOf(step.config.instruction), step));
    return writer.restore(retellInfo(step), { name, state_prompt, edges, tools: toolsOf(step) });
  });
  const first = firstState(writer, agent);
  const greeting = agentConfig(agent).greeting.text || textOf(first?.config.opening);
  return {
    begin_message: writer.text(greeting) || undefined,
    general_tools: toolsOf(agent),
    states: unlessEmpty(states),
    starting_state: first && names.get(first),
    mcps: unlessEmpty(itemsOf(flow, "mcp-server").map((item) => mcpEntry(writer, item))),
  };
}
