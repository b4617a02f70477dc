import { randomUUID } from "node:crypto";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import type { Project } from "../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import type { Answer } from "../../engine/call/request.ts";
import type { CallSetup } from "../../engine/call/state.ts";
import { callerKeys, readContact } from "../../nodes/contacts/list.ts";
import { NOTES_LIMIT, notesLength, updateContact, type Contact } from "../../nodes/contacts/rules.ts";
import {
  LOOKUP_CONTACT,
  UPDATE_CONTACT,
  type LookupContactPayload,
  type UpdateContactPayload,
} from "../../nodes/contacts/service.ts";
import { answerWithin } from "../answer-request.ts";
import type { Connectors } from "../connector.ts";
import type { ContactStore } from "./contracts.ts";

/** Short, because the caller hears silence during the lookup. */
const RECOGNITION_MILLISECONDS = 2000;

export function contactConnectors(contacts: ContactStore): Connectors {
  return {
    async [LOOKUP_CONTACT]({ payload }) {
      const data = await contacts.find((payload as LookupContactPayload).key);
      return { outcome: data ? "found" : "not_found", data };
    },
    async [UPDATE_CONTACT]({ payload }, _context, signal) {
      const { contact: id, changes } = payload as UpdateContactPayload;
      let answer: Answer = { outcome: "failed" };
      await contacts.update(id, (contact) => {
        signal.throwIfAborted();
        const updated = updateContact(contact, changes);
        answer = updated;
        return updated.data;
      });
      return answer;
    },
  };
}

/** A store that fails or is slow recognizes nobody, and the call goes ahead. */
export async function recognizeCaller(
  contacts: ContactStore,
  project: Project,
  setup: CallSetup,
  onError: (error: unknown, callId?: string) => void,
): Promise<Contact | undefined> {
  const keys = callerKeys(project, setup);
  if (keys.length === 0) return undefined;
  const { data, error } = await answerWithin(RECOGNITION_MILLISECONDS, {}, async () => ({
    data: (await Promise.all(keys.map((key) => contacts.find(key)))).find(Boolean),
  }));
  if (error !== undefined) onError(new Error(`The caller could not be looked up. ${error}`), setup.callId);
  return readContact(data);
}

export function tidyContact(given: Partial<Contact>, country: string): Result<Contact> {
  const blank = { firstName: "", lastName: "", phones: [], emails: [], notes: [], tags: [], attributes: [] };
  const defined = Object.entries(given).filter(([, value]) => value !== undefined && value !== null);
  const contact: Contact = { ...blank, ...Object.fromEntries(defined), id: given.id || randomUUID() };
  const phones: string[] = [];
  for (const typed of contact.phones) {
    const number = tidyPhoneNumber(typed, country)?.number;
    if (!number)
      return fail(`"${typed}" is not a phone number. Write it with its country code, like +14155550132.`);
    phones.push(number);
  }
  if (notesLength(contact.notes) > NOTES_LIMIT)
    return fail(`The notes are longer than ${NOTES_LIMIT} characters. Shorten them.`);
  return succeed({ ...contact, phones });
}
