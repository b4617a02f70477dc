import { field } from "../../engine/kinds/field.ts";
import { defineKind, type Kind } from "../../engine/kinds/kind.ts";
import { endLeg } from "../../engine/call/move.ts";
import { hasOwnSteps } from "../../engine/kinds/offered-tools.ts";
import type { EndReason } from "../../engine/call/trace.ts";
import { hasWords, lineSummary } from "../say/line.ts";

const form = { line: field.line("Say to the destination first", { only: "step" }) };

interface BriefingEnd extends Pick<Kind, "kind" | "label" | "description" | "icon" | "colour"> {
  reason: EndReason;
  toolName: string;
  toolDescription: string;
}

/** Bridge and Cancel differ only in their words and in the reason that the second leg ends with. */
export function briefingEnd({
  reason,
  toolName,
  toolDescription,
  ...described
}: BriefingEnd): Kind<typeof form> {
  return defineKind({
    ...described,
    group: "Transfer",
    form,
    channel: () => "phone",
    step: {
      summary: ({ line }) => lineSummary(line),
      boundary: () => "briefing-end",
      speaks: ({ line }) => hasWords(line),
    },
    tool: {
      reserves: [toolName],
      endsCall: true,
      endsBriefing: true,
      automatic: ({ agent, step }) => agent.isTransferAgent && !hasOwnSteps(step),
      unavailable: (_, { agent }) => (agent.isTransferAgent ? undefined : "Transfer agents only"),
      offer: () => [
        { name: toolName, description: toolDescription, parameters: { type: "object", properties: {} } },
      ],
    },
    behaviour: {
      closing: {
        ends: [reason],
        enter(call, { config, tool }) {
          if (!call.agent?.isTransferAgent && call.leg.party === "caller") {
            return endLeg("dead_end", `${described.label} only works in a transfer agent's briefing.`);
          }
          if (!tool) call.say(config.line, { voiceInterrupts: false });
          return endLeg(reason);
        },
      },
    },
  });
}
