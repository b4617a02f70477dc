import { hasPlaceholder } from "../../expression-lang/index.ts";
import { MessageSquareText } from "lucide";
import { isE164 } from "../../engine/checks/address.ts";
import { checkLength } from "../../engine/checks/check-fields.ts";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import { error } from "../../engine/document/problem.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import type { Phase } from "../../engine/kinds/behaviour/phase.ts";
import { RETURNS_TO_AGENT } from "../../engine/kinds/exits.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { placeholderFor } from "../../engine/call/request.ts";
import { excerpt } from "../../utils/text.ts";
import { failWith, finish, goTo, wait, type Move } from "../../engine/call/move.ts";
import { numberInAllowedCountry } from "../continue-on-phone/allowed-number.ts";
import { lineSummary } from "../say/line.ts";
import { SEND_TEXT, SEND_TEXT_OUTCOMES, TEXT_LIMIT, type SendTextPayload } from "./service.ts";

const form = {
  message: field.line("Message", {
    required: true,
    placeholder: "Here is the link you asked for: …",
    help: `Up to ${TEXT_LIMIT} characters.`,
  }),
  to: field.template("Send to", {
    placeholder: "The caller's number",
    help: "A chat has no caller's number, so give a variable. A number from a variable must be in the project's allowed countries.",
  }),
  toolName: field.text("Tool name", {
    format: "tool-name",
    initial: "send_sms",
    only: "tool",
    advanced: true,
    required: true,
    maxLength: 64,
  }),
};

/** Texts cost money and can pester, so neither a model nor a loop may send them without end. */
const MOST_TEXTS = 5;
const TRIED = "send-text.tried";

type Config = ConfigOf<typeof form>;
type Draft = { to: string | null; placeholder: string };

function recipient(call: Call, { to }: Config): Result<string | null> {
  const { callerNumber, channel, mode } = call.setup;
  const { settings } = call.project;
  const given = call.render(to).trim();
  if (to.trim() === "" || given === callerNumber) {
    if (callerNumber && isE164(callerNumber)) return succeed(callerNumber);
    // Offline the reviewer need not make up a number to see what follows.
    const unspecified = callerNumber === undefined && channel === "phone" && mode !== "live";
    return unspecified ? succeed(null) : fail("there is no caller's number to send it to.");
  }
  if (given === "") return fail("there is no number to send it to yet.");
  const typedByDesigner = hasPlaceholder(to) ? undefined : tidyPhoneNumber(to, settings.country);
  return typedByDesigner ? succeed(typedByDesigner.number) : numberInAllowedCountry(given, settings);
}

function notSent(cause: string): Move {
  return failWith("failed", `The text was not sent: ${cause}`);
}

const sending: Phase<Config> = {
  enter(call, { data }) {
    const { to, text } = data as Pick<SendTextPayload, "to" | "text">;
    if (text.trim() === "") return notSent("it is empty.");
    if (Array.from(text).length > TEXT_LIMIT) return notSent(`it is longer than ${TEXT_LIMIT} characters.`);
    const tried = (call.recall("call", TRIED) ?? 0) as number;
    if (tried >= MOST_TEXTS) return notSent(`this conversation has used all ${MOST_TEXTS} of its texts.`);
    call.remember("call", TRIED, tried + 1);
    const payload: SendTextPayload = { to, from: call.setup.agentNumber ?? null, text };
    const question = `Is the text to ${to ?? "the caller"} sent?`;
    const outcomes = SEND_TEXT_OUTCOMES;
    return wait({ type: "outside", service: SEND_TEXT, question, payload, outcomes }, { data: payload });
  },
  answered(call, { answer, data }) {
    const { to, text } = data as SendTextPayload;
    if (answer.timedOut)
      return failWith("failed", "The network did not confirm the text. It may still arrive.");
    if (answer.outcome !== "sent") return notSent(answer.error ?? "the network refused it.");
    call.note("text", `Texted ${to ?? "the caller"}: ${text}`);
    return finish("sent", "The text was sent.");
  },
};

export const sendText = defineKind({
  kind: "send-text",
  label: "Send a text",
  description: "Sends a text message to the caller, or to a number that you give. A call can send five.",
  icon: MessageSquareText,
  colour: "amber",
  group: "Phone",
  form,
  step: {
    summary: ({ message, to }) => [...lineSummary(message), `To ${excerpt(to, 60) || "the caller"}`],
    exits: () => [
      { id: "sent", label: "Sent", type: "outcome" },
      { id: "failed", label: "Failed", type: "outcome", ...RETURNS_TO_AGENT },
    ],
    waits: () => true,
  },
  tool: {
    reserves: ["send_sms"],
    repeatable: true,
    unavailable: ({ to }, { channel }) =>
      channel === "chat" && to.trim() === "" ? "A chat has no caller's number to text" : undefined,
    offer: ({ toolName, message }) => [
      {
        name: toolName,
        description: `Send a text message. ${message.mode === "fixed" ? "It reads" : "It is written for you from this instruction"}: ${message.text}`,
        parameters: { type: "object", properties: {} },
      },
    ],
  },
  check({ message, to }, { project }) {
    const unusable =
      to.trim() !== "" && !hasPlaceholder(to) && !tidyPhoneNumber(to, project.settings.country);
    const remedy = "It must be a phone number or a variable, or empty for the caller.";
    return [
      ...(message.mode === "fixed" ? checkLength("Message", message.text, TEXT_LIMIT, ["message"]) : []),
      ...(unusable ? [error("bad-format", `Send to is "${excerpt(to, 60)}". ${remedy}`, ["to"])] : []),
    ];
  },
  services: [{ id: SEND_TEXT }],
  behaviour: {
    writing: {
      next: ["sending"],
      enter(call, { config }) {
        const to = recipient(call, config);
        if (!to.ok) return notSent(to.message);
        const text = call.render(config.message.text);
        if (config.message.mode === "fixed") return goTo("sending", { to: to.value, text });
        if (!call.agent) return notSent("no agent has the call to write it.");
        const draft: Draft = { to: to.value, placeholder: placeholderFor(text) };
        const prompt = `Write a short text message, and nothing else. ${text}`;
        return wait({ type: "write", prompt, placeholder: draft.placeholder }, { data: draft });
      },
      answered(call, { answer, data }) {
        const { to, placeholder } = data as Draft;
        if (answer.error !== undefined) return notSent(answer.error);
        return goTo("sending", { to, text: answer.text ?? (call.setup.mode === "live" ? "" : placeholder) });
      },
    },
    sending,
  },
});
