import { UserSearch } from "lucide";
import { warning } from "../../engine/document/problem.ts";
import { finish, wait } from "../../engine/call/move.ts";
import { storeRequest, type StoreAnswer } from "../../engine/kinds/behaviour/sample-answer.ts";
import { field } from "../../engine/kinds/field.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { checkRecognition, contactKey, contactListOf, readContact, sampleContacts } from "./list.ts";
import { describeContact, findContact } from "./rules.ts";
import {
  CALLER_CONTACT,
  LOOKUP_CONTACT,
  LOOKUP_CONTACT_OUTCOMES,
  type LookupContactPayload,
} from "./service.ts";
import { callerContact } from "./update.ts";

const MOST_LOOKUPS = 3;
/** The default identity check, so that the agent never reads a contact out to a stranger. */
const USUAL_CHECK =
  "Share nothing from a contact until the caller has given you a further detail that matches it.";
const LOOKUPS = "contacts.lookups";

export const lookupContactTool = defineKind({
  kind: "lookup-contact",
  label: "Look up a contact",
  description: `Lets the agent read another contact, by phone number or email, up to ${MOST_LOOKUPS} times.`,
  icon: UserSearch,
  colour: "teal",
  group: "Contacts",
  form: {
    identityCheck: field.text("Identity check", {
      multiline: true,
      placeholder: "Ask for their date of birth, and compare it with their own contact.",
      help: "How the agent makes sure who is calling before it looks anyone up.",
    }),
  },
  channel: () => "phone",
  tool: {
    reserves: ["lookup_contact"],
    unavailable(_config, { project, facts }) {
      if (facts[CALLER_CONTACT] === false) return "Quick preview recognizes nobody";
      return contactListOf(project)?.recognize ? undefined : "Recognize callers is off";
    },
    offer(_config, { project }) {
      const known = contactListOf(project)?.contacts.findLast(({ phones }) => phones.length > 0)?.phones[0];
      return [
        {
          name: "lookup_contact",
          description: `Find the contact that has a phone number or an email address. It changes nothing, and works ${MOST_LOOKUPS} times.`,
          parameters: {
            type: "object",
            properties: { phone: { type: "string" }, email: { type: "string" } },
          },
          examples: [...(known ? [{ phone: known }] : []), { email: "nobody@example.com" }],
        },
      ];
    },
    prompt: ({ identityCheck }) =>
      `Before you use lookup_contact, make sure who is calling. ${identityCheck.trim() || USUAL_CHECK}`,
  },
  check({ identityCheck }, { project }) {
    const message =
      "It can show other people's details to whoever calls, and has only a general instruction not to. Say how the agent checks who is calling first.";
    return [
      ...checkRecognition(project),
      ...(identityCheck.trim() ? [] : [warning("no-identity-check", message, ["identityCheck"])]),
    ];
  },
  services: [{ id: LOOKUP_CONTACT, repeatable: true }],
  behaviour: {
    lookingUp: {
      enter(call, { tool }) {
        const list = contactListOf(call.project);
        const made = (call.recall("agent", LOOKUPS) ?? 0) as number;
        if (made >= MOST_LOOKUPS)
          return finish("refused", `Nobody was looked up: you have used all ${MOST_LOOKUPS} lookups.`);
        const { phone = "", email = "" } = (tool?.arguments ?? {}) as { phone?: string; email?: string };
        const { country } = call.project.settings;
        const key = contactKey(phone, country) ?? contactKey(email, country);
        if (!key || !list)
          return finish("refused", "Nobody was looked up: give a full phone number or an email address.");
        call.remember("agent", LOOKUPS, made + 1);
        const fromSample = (): StoreAnswer => {
          const own = callerContact(call);
          const data = findContact([...(own ? [own] : []), ...sampleContacts(list)], key);
          return { outcome: data ? "found" : "not_found", data };
        };
        const payload: LookupContactPayload = { list: list.id, key };
        const question = `Who has ${"phone" in key ? key.phone : key.email}?`;
        const request = { service: LOOKUP_CONTACT, question, payload, outcomes: LOOKUP_CONTACT_OUTCOMES };
        return wait(storeRequest(call, request, fromSample));
      },
      answered(_call, { answer: { outcome, data } }) {
        if (outcome === "not_found") return finish(outcome, "No contact matches.");
        const contact = outcome === "found" && readContact(data);
        return contact ? finish("found", describeContact(contact)) : finish("failed", "The lookup failed.");
      },
    },
  },
});
