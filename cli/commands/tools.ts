import { allSteps } from "../../engine/document/lookup.ts";
import type { Channel, Direction, Step } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { approachTo } from "../../engine/kinds/graph.ts";
import { agentOf } from "../../engine/kinds/traits.ts";
import { parametersOf } from "../../engine/kinds/tool-arguments.ts";
import { startingFacts } from "../../engine/machine/begin.ts";
import { offeredTools, type OfferedTool } from "../../engine/kinds/offered-tools.ts";
import { readFlow } from "../files.ts";
import { paint, printable, Unusable, type Outcome } from "../outcome.ts";

interface ToolsOptions {
  channel: Channel;
  direction: Direction;
  agent?: string;
}

type Listed = Pick<OfferedTool, "name" | "description" | "parameters">;

function toolLine(tool: Listed): string {
  return printable(
    `${tool.name}(${parametersOf(tool)
      .map(({ name, required }) => (required ? name : `${name}?`))
      .join(", ")})`,
  );
}

export async function toolsCommand(
  file: string,
  { channel, direction, agent: wanted }: ToolsOptions,
): Promise<Outcome> {
  const { ctx } = await readFlow(file);
  const steps = allSteps(ctx.project);
  const all = steps.flatMap((step) => agentOf(ctx, step) ?? []);
  const chosen = all.filter(
    ({ id, name }) =>
      wanted === undefined || id === wanted || name.toLowerCase() === wanted.trim().toLowerCase(),
  );
  if (wanted !== undefined && chosen.length === 0) {
    throw new Unusable(
      `${file} has no agent named "${wanted}". It has: ${all.map(({ name }) => name).join(", ") || "none"}.`,
    );
  }
  const facts = startingFacts(ctx, {
    channel,
    direction,
    startedAt: new Date().toISOString(),
    mode: "simulation",
    knownCaller: true,
  });
  const withOwnTools = steps.filter((step) => step.tools?.length && !agentOf(ctx, step));
  const holders = new Map(
    withOwnTools.map((step) => [step, all.length === 1 ? all[0]?.id : approachTo(ctx, step.id).agent]),
  );

  const agents = chosen.map((agent) => {
    const offerAt = (step?: Step): ReturnType<typeof offeredTools> =>
      offeredTools(ctx, { agent, step, channel, direction, throughFlow: true, facts });
    const list = (tools: OfferedTool[]): Listed[] =>
      tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    const { offered, withheld } = offerAt();
    return {
      name: agent.name,
      tools: list(offered),
      withheld: withheld.map(({ label, reason }) => ({ label, reason })),
      steps: withOwnTools
        .filter((step) => holders.get(step) === agent.id)
        .map((step) => ({
          step: step.id,
          name: stepName(ctx.catalog, step),
          tools: list(offerAt(step).offered.filter(({ holder }) => holder === step.id)),
        })),
    };
  });

  const text = agents.flatMap(({ name, tools, withheld, steps: further }) => [
    paint("bold", printable(name)),
    ...(tools.length > 0 ? tools.map((tool) => `  ${toolLine(tool)}`) : ["  no tools"]),
    ...withheld.map(({ label, reason }) => paint("dim", printable(`  not offered: ${label} (${reason})`))),
    ...further.flatMap((step) => step.tools.map((tool) => `  ${toolLine(tool)} at ${printable(step.name)}`)),
  ]);
  return { status: 0, json: { agents }, text: text.join("\n") || "This flow has no agents." };
}
