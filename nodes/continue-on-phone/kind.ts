import { PhoneOutgoing } from "lucide";
import { error } from "../../engine/document/problem.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { spokenTranscript } from "../../engine/kinds/behaviour/legs.ts";
import { finish, wait, type Move } from "../../engine/call/move.ts";
import { numberInAllowedCountry, sampleNumber } from "./allowed-number.ts";
import { CONTINUE_ON_PHONE, CONTINUE_ON_PHONE_OUTCOMES, type ContinueOnPhonePayload } from "./service.ts";

const PLACED = "continue-on-phone.placed";

function refuse(cause: string): Move {
  return finish("refused", `No call was placed: ${cause}`);
}

export const continueOnPhone = defineKind({
  kind: "continue-on-phone",
  label: "Continue on phone",
  description:
    "Lets the agent ring a chat's visitor: once per chat, and only in the project's allowed countries.",
  icon: PhoneOutgoing,
  colour: "pink",
  group: "Web",
  form: {
    agent: field.reference("Agent who calls", "agent", { placeholder: "The agent in the chat" }),
    from: field.text("Call from", { format: "phone", placeholder: "The agent's own number" }),
    version: field.number("Version of that agent", {
      min: 0,
      integer: true,
      advanced: true,
      help: "0 means the latest published one. Any other needs an agent picked above.",
    }),
  },
  channel: () => "chat",
  tool: {
    reserves: ["continue_on_phone"],
    offer: (_config, { project }) => [
      {
        name: "continue_on_phone",
        description: "Ring the visitor now, when they would rather talk than type. It works once per chat.",
        parameters: {
          type: "object",
          properties: {
            phone_number: { type: "string", description: "Their number in E.164, such as +14155550132." },
          },
          required: ["phone_number"],
        },
        examples: [{ phone_number: sampleNumber(project.settings) }],
      },
    ],
  },
  check: ({ agent, version }) =>
    version > 0 && agent === ""
      ? [
          error(
            "version-needs-agent",
            "It has a version but no agent. Pick the agent, or set the version to 0.",
            ["version"],
          ),
        ]
      : [],
  services: [{ id: CONTINUE_ON_PHONE }],
  behaviour: {
    placing: {
      enter(call, { config, tool }) {
        if (call.recall("call", PLACED)) return refuse("this chat has already had its one call.");
        const to = numberInAllowedCountry(tool?.arguments.phone_number as string, call.project.settings);
        if (!to.ok) return refuse(to.message);
        const agent = config.agent ? call.plan.agent(config.agent) : call.agent;
        if (!agent?.published || agent.isTransferAgent || !agent.channels.includes("phone"))
          return refuse(`${agent?.name ?? "the agent"} is not published for phone calls.`);
        const payload: ContinueOnPhonePayload = {
          to: to.value,
          from: config.from || null,
          agent: agent.id,
          version: config.agent && config.version > 0 ? config.version : null,
          variables: call.leg.variables,
          transcript: spokenTranscript(call, call.leg.sees.from),
        };
        const question = `Is the call to ${to.value} placed?`;
        return wait(
          {
            type: "outside",
            service: CONTINUE_ON_PHONE,
            question,
            payload,
            outcomes: CONTINUE_ON_PHONE_OUTCOMES,
          },
          { data: to.value },
        );
      },
      answered(call, { answer, data }) {
        if (answer.outcome === "failed") return finish("failed", "The call could not be placed.");
        // With no clear answer the phone may be ringing, so that uses up the one call too.
        call.remember("call", PLACED, true);
        return answer.outcome === "calling"
          ? finish("calling", `${data as string} is being called now.`)
          : finish("failed", "The call was not confirmed. Their phone may still ring.");
      },
    },
  },
});
