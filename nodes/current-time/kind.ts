import { Clock } from "lucide";
import { IANAZone } from "luxon";
import { defineKind } from "../../engine/kinds/kind.ts";
import { excerpt } from "../../utils/text.ts";
import { spokenDateTime, timeIn } from "../../engine/kinds/behaviour/facts.ts";
import { finish } from "../../engine/call/move.ts";

export const currentTime = defineKind({
  kind: "current-time",
  label: "Current time",
  description: "Lets the agent read the clock again. It is told the date and time at the start in any case.",
  icon: Clock,
  colour: "violet",
  group: "Data",
  form: {},
  tool: {
    reserves: ["get_current_time"],
    rank: "time",
    offer: (_config, { agent }) => [
      {
        name: "get_current_time",
        description: "Read the date and time as it is right now.",
        parameters: {
          type: "object",
          properties: {
            timezone: {
              type: "string",
              description: `An IANA time zone, such as Europe/London. Leave it out for ${agent.timezone}.`,
            },
          },
        },
        examples: [{}, { timezone: "Europe/London" }],
      },
    ],
  },
  behaviour: {
    reading: {
      enter(call, { tool }) {
        const asked = (tool?.arguments.timezone as string | undefined)?.trim();
        const now = (zone: string): string => `It is ${spokenDateTime(timeIn(call.instant, zone))}.`;
        if (!asked || IANAZone.isValidZone(asked)) return finish("done", now(asked || call.timezone));
        return finish(
          "refused",
          `"${excerpt(asked, 60)}" is not an IANA time zone such as Europe/London. ${now(call.timezone)}`,
        );
      },
    },
  },
});
