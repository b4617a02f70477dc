import { UserPen } from "lucide";
import { isJsonObject, type JsonObject } from "../../utils/json.ts";
import { toText } from "../../expression-lang/index.ts";
import type { Project } from "../../engine/document/project.ts";
import { finish, wait } from "../../engine/call/move.ts";
import type { Call } from "../../engine/kinds/behaviour/call.ts";
import { storeRequest } from "../../engine/kinds/behaviour/sample-answer.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { checkRecognition, contactListOf, readContact } from "./list.ts";
import { NOTES_LIMIT, updateContact, type Contact, type ContactChanges } from "./rules.ts";
import {
  CALLER_CONTACT,
  UPDATE_CONTACT,
  UPDATE_CONTACT_OUTCOMES,
  type UpdateContactPayload,
} from "./service.ts";

/** The caller's contact, with what agents have saved during this call. */
export function callerContact(call: Call): Contact | undefined {
  return readContact(call.recall("call", CALLER_CONTACT) ?? call.context.facts[CALLER_CONTACT]);
}

function editableAttributes(project: Project): string[] {
  return (
    contactListOf(project)?.attributes.flatMap(({ name, agentCanEdit }) =>
      agentCanEdit && name ? [name] : [],
    ) ?? []
  );
}

function oneLine(value: unknown): string {
  return typeof value === "object" || value === undefined
    ? ""
    : toText(value as string)
        .replace(/\s+/g, " ")
        .trim();
}

function readChanges(given: JsonObject, editable: string[]): { changes: ContactChanges; locked: string[] } {
  const attributes = Object.entries(isJsonObject(given.attributes) ? given.attributes : {})
    .map(([name, value]) => ({ name, value: oneLine(value) }))
    .filter(({ value }) => value !== "");
  return {
    changes: {
      firstName: oneLine(given.first_name),
      lastName: oneLine(given.last_name),
      note: oneLine(given.note),
      tags: ((given.tags ?? []) as string[]).map(oneLine).filter(Boolean),
      attributes: attributes.filter(({ name }) => editable.includes(name)),
    },
    locked: attributes.map(({ name }) => name).filter((name) => !editable.includes(name)),
  };
}

export const updateContactTool = defineKind({
  kind: "update-contact",
  label: "Update the contact",
  description:
    "Lets the agent save a name, a note, tags and attributes on the recognized caller's own contact.",
  icon: UserPen,
  colour: "teal",
  group: "Contacts",
  form: {},
  trySetups: () => [{ knownCaller: true }],
  tool: {
    reserves: ["update_contact"],
    unavailable: (_config, { facts }) => (facts[CALLER_CONTACT] ? undefined : "No contact was recognized"),
    offer(_config, { project }) {
      const editable = editableAttributes(project);
      const text = { type: "string" };
      const attributes = {
        type: "object",
        properties: Object.fromEntries(editable.map((name) => [name, text])),
      };
      return [
        {
          name: "update_contact",
          description:
            "Save what you have learned about the person you are talking to. It cannot save a phone number or an email address.",
          parameters: {
            type: "object",
            properties: {
              first_name: text,
              last_name: text,
              note: { ...text, description: "One line to add to their notes." },
              tags: { type: "array", items: text, description: "Tags to add." },
              ...(editable.length > 0 && { attributes }),
            },
          },
          examples: [{ note: "Prefers to be called in the morning." }],
        },
      ];
    },
  },
  check: (_config, { project }) => checkRecognition(project),
  services: [{ id: UPDATE_CONTACT }],
  behaviour: {
    saving: {
      enter(call, { tool }) {
        const contact = callerContact(call);
        if (!contact) return finish("failed", "Nothing was saved: no contact was recognized.");
        const { changes, locked } = readChanges(tool?.arguments ?? {}, editableAttributes(call.project));
        const leftOut = locked.length > 0 ? ` You may not edit: ${locked.join(", ")}.` : "";
        if (Object.values(changes).every(({ length }) => length === 0))
          return finish(
            "refused",
            `Nothing was saved: give a name, a note or tags. A phone number or email address cannot be saved.${leftOut}`,
          );
        const list = contactListOf(call.project)?.id ?? "";
        const payload: UpdateContactPayload = { list, contact: contact.id, changes };
        const request = {
          service: UPDATE_CONTACT,
          question: "Is the contact saved?",
          payload,
          outcomes: UPDATE_CONTACT_OUTCOMES,
        };
        return wait(
          storeRequest(call, request, () => updateContact(contact, changes)),
          { data: leftOut },
        );
      },
      answered(call, { answer: { outcome, data }, data: leftOut }) {
        if (outcome !== "saved" && outcome !== "notes_full")
          return finish("failed", "The contact could not be saved.");
        if (isJsonObject(data)) call.remember("call", CALLER_CONTACT, data);
        const message =
          outcome === "saved"
            ? "The contact was updated."
            : `The note was not saved, because the notes hold ${NOTES_LIMIT} characters and have no room for it. Any other changes were saved.`;
        return finish(outcome, message + (leftOut as string));
      },
    },
  },
});
