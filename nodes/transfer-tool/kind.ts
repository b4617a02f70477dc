import { PhoneForwarded } from "lucide";
import { DESTINATION_LIMITS } from "../../engine/document/limits.ts";
import { findDestination, linkedStep } from "../../engine/document/lookup.ts";
import { error } from "../../engine/document/problem.ts";
import type { Destination, Project } from "../../engine/document/project.ts";
import { finish } from "../../engine/call/move.ts";
import { targetsIn } from "../../engine/call/state.ts";
import { exitTarget } from "../../engine/kinds/exits.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { defineKind, type Exit, type ToolContext } from "../../engine/kinds/kind.ts";
import { agentOf, channelOf, transfers } from "../../engine/kinds/traits.ts";
import { agentTargets, handOffProblem } from "../agent/hand-off.ts";

const form = {
  destinations: field.references("Destinations", "destination", {
    required: true,
    max: DESTINATION_LIMITS.perAgent,
    help: "The agent picks one by name. Each gets an exit on the card, to link to a Transfer or an Agent.",
  }),
  toolName: field.text("Tool name", {
    format: "tool-name",
    initial: "transfer_call",
    advanced: true,
    required: true,
    maxLength: 64,
  }),
};

type Config = ConfigOf<typeof form>;

function destinationsOf({ destinations }: Config, project: Project): Destination[] {
  return destinations.flatMap((id) => findDestination(project, id) ?? []);
}

function destinationExit(destination: Destination): Exit {
  const { id, name } = destination;
  return {
    id: `to:${id}`,
    label: `To ${name || "a destination"}`,
    type: "tool",
    ...agentTargets(destination),
  };
}

/** The destinations whose exit leads to a step that works on this channel. */
function usable(config: Config, ctx: ToolContext): Destination[] {
  return destinationsOf(config, ctx.project).filter((destination) => {
    const target = exitTarget(ctx, ctx.step, destinationExit(destination));
    return target && (channelOf(ctx, target) ?? ctx.channel) === ctx.channel;
  });
}

/** The tool only picks a name. The step that its exit leads to does the work, just as when a link leads there. */
export const transferTool = defineKind({
  kind: "transfer-tool",
  label: "Transfer or hand off",
  description: "Lets the agent pick a destination by name: a person, or another agent.",
  icon: PhoneForwarded,
  colour: "orange",
  group: "Transfer",
  form,
  channel(config, { project }) {
    const destinations = destinationsOf(config, project);
    return destinations.length > 0 && destinations.every(({ type }) => type !== "agent")
      ? "phone"
      : undefined;
  },
  tool: {
    reserves: ["transfer_call"],
    repeatable: true,
    exits: (config, { project }) => destinationsOf(config, project).map(destinationExit),
    unavailable(config, ctx) {
      if (ctx.agent.isTransferAgent) return "A transfer agent cannot transfer";
      return usable(config, ctx).length === 0 ? "None of its destinations is linked" : undefined;
    },
    offer(config, ctx) {
      const destinations = usable(config, ctx);
      const list = destinations
        .map(({ name, whenToUse }) => (whenToUse ? `${name}: ${whenToUse}` : name))
        .join("\n");
      const names = destinations.map(({ name }) => name);
      return [
        {
          name: config.toolName,
          description: "Transfer the conversation to one of the listed destinations.",
          parameters: {
            type: "object",
            properties: { destination: { type: "string", enum: names, description: list } },
            required: ["destination"],
          },
          examples: names.map((destination) => ({ destination })),
        },
      ];
    },
  },
  check(config, ctx) {
    return destinationsOf(config, ctx.project).flatMap((destination) => {
      const target = linkedStep(ctx.project, ctx.step, destinationExit(destination).id);
      if (!target || transfers(ctx, target) || agentOf(ctx, target)) return [];
      return [
        error(
          "destination-link",
          `Its exit to ${destination.name} must be linked to a Transfer or an Agent.`,
          ["destinations"],
        ),
      ];
    });
  },
  behaviour: {
    picking: {
      enter(call, { config, step, tool }) {
        const destination = destinationsOf(config, call.project).find(
          ({ name }) => name === tool?.arguments.destination,
        );
        const exit = destination && destinationExit(destination);
        const target = exit && exitTarget(call.projectContext, step, exit, targetsIn(call.setup));
        if (!destination || !exit || !target) return finish("error", "There is no such destination.");
        const problem = call.plan.agent(target.id) && handOffProblem(call, target.id, destination.name);
        if (problem) return finish("error", problem);
        return {
          do: "take",
          holder: step.id,
          exit: exit.id,
          arrival: { name: destination.name, carryOver: destination.carryOver },
        };
      },
    },
  },
});
