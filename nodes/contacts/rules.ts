// The rules of a contact list, over plain records. Sample data and a live store both go through them.

export const NOTES_LIMIT = 4000;

export type NoteLine = { by: "person" | "agent"; text: string };

export type Contact = {
  id: string;
  firstName: string;
  lastName: string;
  /** E.164. */
  phones: readonly string[];
  emails: readonly string[];
  /** Oldest first. */
  notes: readonly NoteLine[];
  tags: readonly string[];
  attributes: readonly { name: string; value: string }[];
};

/** All that an agent can change. Empty text leaves a value as it was. */
export type ContactChanges = Pick<Contact, "firstName" | "lastName" | "tags" | "attributes"> & {
  note: string;
};

export type ContactKey = { phone: string } | { email: string };

export type UpdateAnswer = { outcome: "saved" | "notes_full"; data: Contact };

/** In characters, with a line break between lines. */
export function notesLength(notes: readonly NoteLine[]): number {
  return Array.from(notes.map(({ text }) => text).join("\n")).length;
}

function sameText(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

export function findContact(contacts: readonly Contact[], key: ContactKey): Contact | undefined {
  return contacts.find(({ phones, emails }) =>
    "phone" in key ? phones.includes(key.phone) : emails.some((email) => sameText(email, key.email)),
  );
}

/**
 * Appends a note, dropping the agent's oldest lines to fit. A person's are never dropped; undefined if it still does
 * not fit.
 */
function withAgentLine(notes: readonly NoteLine[], text: string): readonly NoteLine[] | undefined {
  const line: NoteLine = { by: "agent", text };
  let kept = notes;
  while (notesLength([...kept, line]) > NOTES_LIMIT) {
    const oldest = kept.findIndex(({ by }) => by === "agent");
    if (oldest < 0) return undefined;
    kept = kept.toSpliced(oldest, 1);
  }
  return [...kept, line];
}

/** Names and attributes replace; notes and tags append. If the note does not fit, the other changes still apply. */
export function updateContact(contact: Contact, changes: ContactChanges): UpdateAnswer {
  const notes = changes.note === "" ? contact.notes : withAgentLine(contact.notes, changes.note);
  const tags = [...contact.tags, ...changes.tags];
  const attributes = [...contact.attributes, ...changes.attributes];
  return {
    outcome: notes ? "saved" : "notes_full",
    data: {
      ...contact,
      firstName: changes.firstName || contact.firstName,
      lastName: changes.lastName || contact.lastName,
      notes: notes ?? contact.notes,
      tags: tags.filter((tag, index) => tags.findIndex((other) => sameText(other, tag)) === index),
      attributes: [...new Map(attributes.map((attribute) => [attribute.name, attribute])).values()],
    },
  };
}

/** A contact as text for the model. */
export function describeContact(contact: Contact): string {
  const rows = [
    ["Name", `${contact.firstName} ${contact.lastName}`.trim()],
    ["Phone", contact.phones.join(", ")],
    ["Email", contact.emails.join(", ")],
    ["Tags", contact.tags.join(", ")],
    ...contact.attributes.map(({ name, value }) => [name, value]),
    ["Notes", contact.notes.map(({ text }) => text).join("\n")],
  ];
  return rows.flatMap(([label, value]) => (value ? [`${label}: ${value}`] : [])).join("\n");
}
