import { AudioLines } from "lucide";
import { excerpt } from "../../utils/text.ts";
import { parseTemplate, toText } from "../../expression-lang/index.ts";
import { error } from "../../engine/document/problem.ts";
import { failWith, finish, goTo, wait } from "../../engine/call/move.ts";
import { extractedValue } from "../../engine/call/request.ts";
import { RETURNS_TO_AGENT } from "../../engine/kinds/exits.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { SEND_TONES, SEND_TONES_OUTCOMES, type SendTonesPayload } from "./service.ts";

const MOST_TONES = 32;

const form = {
  source: field.select(
    "Which keys",
    [
      { value: "fixed", label: "These keys" },
      { value: "model", label: "The agent decides" },
    ],
    { only: "step" },
  ),
  digits: field.template("Keys", {
    only: "step",
    required: true,
    showIf: { key: "source", is: ["fixed"] },
    placeholder: "1234#",
    help: `Up to ${MOST_TONES} of 0 to 9, * and #.`,
  }),
  instruction: field.template("How to choose", {
    only: "step",
    required: true,
    multiline: true,
    showIf: { key: "source", is: ["model"] },
    placeholder: "Press the key that the menu gives for the pharmacy.",
  }),
  delaySeconds: field.number("Wait first", {
    initial: 1,
    min: 0,
    max: 5,
    unit: "seconds",
    advanced: true,
    help: "Lets a phone menu finish speaking.",
  }),
  toolName: field.text("Tool name", {
    format: "tool-name",
    initial: "press_digit",
    only: "tool",
    advanced: true,
    required: true,
    maxLength: 64,
  }),
};

/** Strips the spaces, brackets and dashes that numbers are written with. */
function keysIn(text: string): string {
  return text.replace(/[\s()-]/g, "");
}

function canBePressed(keys: string): boolean {
  return /^[\d*#]*$/.test(keys) && keys.length <= MOST_TONES;
}

export const sendTones = defineKind({
  kind: "send-tones",
  label: "Send tones",
  description: "Presses keys on the line, to get through another system's phone menu.",
  icon: AudioLines,
  colour: "amber",
  group: "Phone",
  form,
  channel: () => "phone",
  step: {
    summary: ({ source, digits, instruction }) =>
      [source === "model" ? excerpt(instruction, 160) : digits && `Presses ${excerpt(digits, 60)}`].filter(
        Boolean,
      ),
    routes: () => true,
    exits: () => [{ id: "failed", label: "Failed", type: "outcome", collapsible: true, ...RETURNS_TO_AGENT }],
    waits: () => true,
    speaks: () => true,
    needsAgent: ({ source }) => source === "model",
  },
  tool: {
    reserves: ["press_digit"],
    repeatable: true,
    offer: ({ toolName }) => [
      {
        name: toolName,
        description: "Press keys on the line, to get through an automated phone menu.",
        parameters: {
          type: "object",
          properties: { digits: { type: "string", description: "The keys to press: 0 to 9, * and #." } },
          required: ["digits"],
        },
        examples: [{ digits: "1" }],
      },
    ],
  },
  check({ source, digits }, { attachment }) {
    const typed = parseTemplate(digits).map((part) => (part.type === "text" ? part.text : ""));
    if (attachment || source === "model" || canBePressed(keysIn(typed.join("")))) return [];
    const message = `Keys is "${excerpt(digits, 60)}". Use up to ${MOST_TONES} of 0 to 9, * and #.`;
    return [error("bad-format", message, ["digits"])];
  },
  services: [{ id: SEND_TONES }],
  behaviour: {
    picking: {
      next: ["sending"],
      enter(call, { config, tool }) {
        if (tool) return goTo("sending", tool.arguments.digits);
        if (config.source === "fixed") return goTo("sending", call.render(config.digits));
        if (!call.agent)
          return failWith("failed", "No tones were sent: no agent has the call to choose the keys.");
        const description = `The keys to press now (0 to 9, * and #), if any. ${call.render(config.instruction)}`;
        return wait({ type: "extract", wanted: [{ name: "digits", type: "text", description }] });
      },
      answered(call, { answer }) {
        if (answer.error !== undefined) return failWith("failed", `No tones were sent: ${answer.error}`);
        const digits = toText(extractedValue(answer, "digits") ?? null).trim();
        if (digits !== "") return goTo("sending", digits);
        call.note("tones", "The agent chose no keys to press.");
        return finish("sent");
      },
    },
    sending: {
      enter(call, { config: { delaySeconds }, data }) {
        const digits = keysIn(data as string);
        if (digits === "" || !canBePressed(digits))
          return failWith(
            "failed",
            `No tones were sent: the keys must be 1 to ${MOST_TONES} of 0 to 9, * and #.`,
          );
        const payload: SendTonesPayload = { digits, delaySeconds };
        const question = `Are the tones ${digits} sent?`;
        return wait(
          { type: "outside", service: SEND_TONES, question, payload, outcomes: SEND_TONES_OUTCOMES },
          { data: digits, seconds: call.project.settings.toolTimeoutSeconds + delaySeconds },
        );
      },
      answered: (_call, { answer, data }) =>
        answer.outcome === "sent"
          ? { ...finish("sent", `Pressed ${data as string}.`), quiet: true }
          : failWith("failed", "The tones could not be sent."),
    },
  },
  wrongChannel: () => failWith("failed", "No tones were sent: a chat has no phone line."),
});
