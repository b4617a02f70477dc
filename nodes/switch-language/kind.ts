import { Languages } from "lucide";
import { finish } from "../../engine/call/move.ts";
import { defineKind, type AgentProfile } from "../../engine/kinds/kind.ts";
import { listedLanguage } from "./names.ts";

/** The name goes into the agent's prompt, so it is restricted to prevent prompt injection. */
const LANGUAGE_NAME = /^\p{L}[\p{L}\p{M}\d ()-]{1,39}$/u;

function canSwitch({ languages, anyLanguage }: AgentProfile): boolean {
  return anyLanguage || languages.length > 1;
}

function languagesOf(agent: AgentProfile | undefined): string[] {
  return agent?.languages.map(({ language }) => language) ?? [];
}

export const switchLanguage = defineKind({
  kind: "switch-language",
  label: "Switch language",
  description: "Comes by itself when an agent has two or more languages, or speaks any language.",
  icon: Languages,
  colour: "blue",
  group: "Talk",
  form: {},
  channel: () => "phone",
  tool: {
    reserves: ["switch_language"],
    automatic: ({ agent }) => canSwitch(agent),
    unavailable: (_config, { agent }) => (canSwitch(agent) ? undefined : "The agent has only one language"),
    offer(_config, { agent }) {
      const listed = languagesOf(agent);
      const others = [...listed.slice(1), ...(agent.anyLanguage ? ["French"] : []), ...listed.slice(0, 1)];
      return [
        {
          name: "switch_language",
          description:
            "Change the call's language when the caller asks for another. Call it before you reply.",
          parameters: {
            type: "object",
            properties: {
              language: {
                type: "string",
                description: "The language's name.",
                ...(!agent.anyLanguage && { enum: listed }),
              },
            },
            required: ["language"],
          },
          lenient: ["language"],
          examples: others.map((language) => ({ language })),
        },
      ];
    },
  },
  behaviour: {
    switching: {
      enter(call, { tool }) {
        const given = tool?.arguments.language;
        const name = typeof given === "string" ? given.trim() : "";
        const listed = languagesOf(call.agent);
        const any = call.agent?.anyLanguage;
        const language = listedLanguage(name, listed) ?? (any && LANGUAGE_NAME.test(name) ? name : undefined);
        if (language === undefined) {
          const valid = any ? "Give the name of a language." : `You speak only: ${listed.join(", ")}.`;
          return finish("refused", `The language was not changed. ${valid}`);
        }
        call.switchLanguage(language);
        return finish("done", `Reply in this language from now on: ${language}.`);
      },
    },
  },
});
