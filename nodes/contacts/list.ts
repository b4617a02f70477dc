import { BookUser } from "lucide";
import { isJsonObject, type Json } from "../../utils/json.ts";
import { counted } from "../../utils/text.ts";
import { renderTemplate } from "../../expression-lang/index.ts";
import { error, warning, type Finding } from "../../engine/document/problem.ts";
import type { Project } from "../../engine/document/project.ts";
import type { CallSetup } from "../../engine/call/state.ts";
import { readConfig } from "../../engine/kinds/config.ts";
import { field, type ConfigOf } from "../../engine/kinds/field.ts";
import { defineLibraryKind } from "../../engine/kinds/kind.ts";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import { NOTES_LIMIT, notesLength, type Contact, type ContactKey } from "./rules.ts";

const contactForm = {
  firstName: field.text("First name"),
  lastName: field.text("Last name"),
  phones: field.texts("Phone numbers", { format: "phone" }),
  emails: field.texts("Email addresses", { format: "email" }),
  tags: field.texts("Tags"),
  notes: field.list(
    "Notes",
    "line",
    {
      text: field.text("Line", { multiline: true }),
      by: field.select("Written by", [
        { value: "person", label: "A person" },
        { value: "agent", label: "An agent" },
      ]),
    },
    {
      help: `Up to ${NOTES_LIMIT} characters in all. An agent's oldest lines make room; a person's never do.`,
    },
  ),
  attributes: field.list(
    "Attributes",
    "attribute",
    { name: field.text("Name", { required: true }), value: field.text("Value") },
    { unique: "name" },
  ),
};

const form = {
  recognize: field.toggle("Recognize callers", {
    initial: true,
    help: "Tells the agent whose number is calling. A number can be faked, so it proves nothing.",
  }),
  recognizeBy: field.template("Also recognize by", {
    advanced: true,
    showIf: { key: "recognize", is: [true] },
    placeholder: "{{visitor_email}}",
    help: "A call input that holds an email address or a number. A chat has no caller's number, so it needs this.",
  }),
  attributes: field.list(
    "Attributes",
    "attribute",
    {
      name: field.text("Name", { required: true, placeholder: "Preferred language" }),
      agentCanEdit: field.toggle("Agent can edit"),
    },
    { unique: "name" },
  ),
  contacts: field.list("Sample contacts", "contact", contactForm, {
    help: "For simulated calls only. What an agent changes lasts for that call.",
  }),
};

const KIND = "contacts";

export type ContactList = ConfigOf<typeof form> & { id: string };

/** A call has one contact, so a project has one list. */
export function contactListOf(project: Project): ContactList | undefined {
  const item = project.library.find(({ kind }) => kind === KIND);
  return item && { ...readConfig(form, item.config), id: item.id };
}

export function sampleContacts({ contacts }: ContactList): Contact[] {
  return contacts.map((contact, index) => ({ ...contact, id: `sample-${index + 1}` }));
}

/** Reads a contact from untrusted data. Missing fields are empty. */
export function readContact(data: Json | undefined): Contact | undefined {
  if (!isJsonObject(data)) return undefined;
  return { ...readConfig(contactForm, data), id: typeof data.id === "string" ? data.id : "" };
}

export function contactKey(text: string, country: string): ContactKey | undefined {
  if (text.includes("@")) return { email: text.trim() };
  const phone = tidyPhoneNumber(text, country)?.number;
  return phone === undefined ? undefined : { phone };
}

/** The lookup keys by which to recognize the caller, in order. Quick preview has none. */
export function callerKeys(project: Project, setup: CallSetup): ContactKey[] {
  const list = contactListOf(project);
  if (!list?.recognize || setup.mode === "preview") return [];
  return [setup.callerNumber ?? "", renderTemplate(list.recognizeBy, setup.variables ?? {}).text].flatMap(
    (text) => contactKey(text, project.settings.country) ?? [],
  );
}

/** Reports settings that keep the contact tools from ever being offered. */
export function checkRecognition(project: Project): Finding[] {
  const list = contactListOf(project);
  if (!list) return [error("no-contacts", "The project has no contacts. Add Contacts in the library.")];
  return list.recognize
    ? []
    : [
        warning(
          "not-recognizing",
          "It is never offered. Switch on Recognize callers in the library's Contacts.",
        ),
      ];
}

export const contactList = defineLibraryKind({
  kind: KIND,
  label: "Contacts",
  description: "The people whom agents can recognize, look up and keep notes on.",
  icon: BookUser,
  colour: "teal",
  group: "Sample data",
  form,
  summary: ({ contacts: { length }, recognize }) =>
    `${counted(length, "sample contact")}${recognize ? " · recognizes callers" : ""}`,
  check({ contacts }, { project, item }) {
    if (contactListOf(project)?.id !== item.id)
      return [
        warning("second-contacts", "Only the project's first Contacts is used. Move these people into it."),
      ];
    const held = new Set<string>();
    return contacts.flatMap(({ notes, phones, emails }, index) => {
      const findings: Finding[] = [];
      const length = notesLength(notes);
      if (length > NOTES_LIMIT) {
        const message = `The notes of contact ${index + 1} have ${length} characters, and the limit is ${NOTES_LIMIT}. Shorten them.`;
        findings.push(error("too-long", message, ["contacts", index, "notes"]));
      }
      for (const key of new Set([...phones, ...emails].filter(Boolean).map((text) => text.toLowerCase()))) {
        const message = `${key} belongs to more than one contact, so only the first is ever found. Keep it on one.`;
        if (held.has(key)) findings.push(warning("repeated", message, ["contacts", index]));
        held.add(key);
      }
      return findings;
    });
  },
});
