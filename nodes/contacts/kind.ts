import { UserCheck } from "lucide";
import { finish } from "../../engine/call/move.ts";
import type { AnyKind } from "../../engine/kinds/catalog.ts";
import { defineKind } from "../../engine/kinds/kind.ts";
import { callerKeys, contactListOf, readContact, sampleContacts } from "./list.ts";
import { lookupContactTool } from "./lookup.ts";
import { describeContact, findContact } from "./rules.ts";
import { CALLER_CONTACT } from "./service.ts";
import { updateContactTool } from "./update.ts";

export { contactList } from "./list.ts";

/** Offers no callable tool: it finds the caller's contact and adds that to the prompt. */
const recognizeCallers = defineKind({
  kind: CALLER_CONTACT,
  label: "Recognize callers",
  description:
    "Comes by itself when the library's Contacts recognize a caller, and tells the agent who it is.",
  icon: UserCheck,
  colour: "teal",
  group: "Contacts",
  form: {},
  atCallStart(project, setup) {
    const list = contactListOf(project);
    if (!list?.recognize || setup.mode === "live") return undefined;
    if (setup.mode === "preview") return false;
    if (setup.knownCaller) return sampleContacts(list)[0] ?? { firstName: "[Sample contact]" };
    return callerKeys(project, setup)
      .map((key) => findContact(sampleContacts(list), key))
      .find(Boolean);
  },
  tool: {
    reserves: [],
    automatic: ({ agent, facts }) => !agent.isTransferAgent && Boolean(facts[CALLER_CONTACT]),
    offer: () => [],
    prompt(_config, { facts }) {
      const contact = readContact(facts[CALLER_CONTACT]);
      return (
        contact &&
        `This conversation matches a contact. That is no proof of who you are talking to.\n${describeContact(contact)}`
      );
    },
  },
  behaviour: {
    recognizing: {
      enter: () => finish("done"),
    },
  },
});

export const contactKinds: readonly AnyKind[] = [recognizeCallers, updateContactTool, lookupContactTool];
