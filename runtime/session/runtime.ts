import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Variables } from "../../expression-lang/index.ts";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";
import { allSteps } from "../../engine/document/lookup.ts";
import { describeShapeFault } from "../../engine/document/read-shape.ts";
import type { Channel, Direction, Project } from "../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { compile } from "../../engine/machine/program.ts";
import { setupSchema } from "../../engine/run/recording.ts";
import { startCall } from "../../engine/run/run.ts";
import type { CallSetup } from "../../engine/call/state.ts";
import { calendarIn } from "../../nodes/callbacks/calendar.ts";
import { contactListOf } from "../../nodes/contacts/list.ts";
import type { Contact } from "../../nodes/contacts/rules.ts";
import { CALLER_CONTACT } from "../../nodes/contacts/service.ts";
import { catalog } from "../../nodes/index.ts";
import { builtInConnectors } from "../built-in-connectors.ts";
import type { Connectors } from "../connector.ts";
import { messagingConnectors, type Messaging } from "../connectors/messaging.ts";
import { itemsInUse } from "../held-back.ts";
import type { Model } from "../model/model.ts";
import { warmUpPython } from "../sandbox/sandbox.ts";
import { SecretFile } from "../secrets/secret-file.ts";
import type { Secrets } from "../secrets/vault.ts";
import { bookingPage } from "../stores/booking-page.ts";
import { callbackConnectors } from "../stores/callbacks.ts";
import { contactConnectors, recognizeCaller, tidyContact } from "../stores/contacts.ts";
import type { BookingStore, ContactStore } from "../stores/contracts.ts";
import { Database } from "../stores/database.ts";
import { sqliteBookings, sqliteContacts } from "../stores/sqlite.ts";
import type { CallHooks } from "./contracts.ts";
import { LiveCall, type Host } from "./live-call.ts";
import { isFile, obstaclesTo, readProject, type ProjectSource } from "./project-source.ts";
import { readSavedCall, revisionOf, type SavedCall } from "./saved-call.ts";

export interface RuntimeOptions {
  model?: Model;
  messaging?: Messaging;
  /** By service name. They add to the built-in ones, or replace them. */
  connectors?: Connectors;
  /** By default, those of `callboard secrets`. */
  secrets?: Secrets;
  /** Replaces the global `fetch` in the built-in connectors. */
  fetch?: typeof fetch;
  /** The SQLite file. By default it lies beside the project's file, with the ending `.sqlite`. */
  database?: string;
  contacts?: ContactStore;
  bookings?: BookingStore;
  /** The public address at which you serve `bookingPage`. Without it, nobody is given a link to change or cancel. */
  bookingUrl?: string;
  /** Keeps in the log what was said, entered on the keypad or set while recording was paused. */
  keepUnrecorded?: boolean;
  /** Gets failures of the model, a hook or a store. The call carries on. By default they go to standard error. */
  onError?(error: unknown, callId?: string): void;
}

export interface CallDetails {
  /** `phone` and `inbound` unless set. */
  channel?: Channel;
  direction?: Direction;
  /** The other person's number, also on an outbound call. */
  callerNumber?: string;
  agentNumber?: string;
  /** The call's inputs. */
  variables?: Variables;
  /** The id or name of an agent to point the call straight at. */
  agent?: string;
}

export interface Runtime {
  readonly project: Project;
  /** A hash of everything in the project that can affect a call. */
  readonly revision: string;
  readonly contacts: ContactStore;
  readonly bookings: BookingStore;
  startCall(call: CallDetails & CallHooks): Promise<Result<LiveCall>>;
  /** Resumes a saved call, given as an object or as JSON text. Timers that fell due meanwhile fire at once. */
  resumeCall(saved: SavedCall | string, hooks: CallHooks): Result<LiveCall>;
  /** Adds a contact, or replaces the one with its id. Numbers are tidied, using the project's country. */
  saveContact(contact: Partial<Contact>): Promise<Result<Contact>>;
  /** Answers the link to change or cancel a callback, for GET and POST. */
  bookingPage(request: Request): Promise<Response>;
  /** Closes the database, once its writes are done. */
  close(): Promise<void>;
}

const SECRETS_MILLISECONDS = 1000;

/** Caches the secrets file briefly, because every answer is scrubbed against it. */
function recentSecrets(file: Secrets): Secrets {
  let read: { at: number; all: ReturnType<Secrets["all"]> } | undefined;
  return {
    all() {
      const at = performance.now();
      if (!read || at - read.at > SECRETS_MILLISECONDS) read = { at, all: file.all() };
      return read.all;
    },
    renew(name, value) {
      read = undefined;
      file.renew?.(name, value);
    },
  };
}

function defaultDatabase(source: ProjectSource): string {
  if (!isFile(source)) return "callboard.sqlite";
  return `${(source instanceof URL ? fileURLToPath(source) : source).replace(/\.json$/i, "")}.sqlite`;
}

function setupFor({ program }: Host, details: CallDetails): Result<CallSetup> {
  const { project } = program.ctx;
  const { channel = "phone", direction = "inbound", variables, agent } = details;
  const given = {
    channel,
    direction,
    variables,
    callerNumber: details.callerNumber,
    agentNumber: details.agentNumber,
    mode: "live",
    callId: randomUUID(),
    startedAt: new Date().toISOString(),
  };
  const { data: setup, error } = setupSchema.safeParse(given);
  if (error) return fail(`The call cannot start: ${describeShapeFault(error, given)}`);
  for (const key of ["callerNumber", "agentNumber"] as const)
    setup[key] =
      tidyPhoneNumber(setup[key] ?? "", project.settings.country)?.number ?? (setup[key] || undefined);
  if (agent === undefined) return succeed(setup);
  const agents = allSteps(project).flatMap(({ id }) => program.plan.agent(id) ?? []);
  const found = agents.find(({ id }) => id === agent) ?? agents.find(({ name }) => name === agent);
  if (!found)
    return fail(
      `There is no agent "${agent}". The project has: ${agents.map(({ name }) => name).join(", ")}.`,
    );
  if (!found.published || found.isTransferAgent || !found.channels.includes(channel))
    return fail(
      `${found.name} cannot take this call. It must be published, have ${channel} on, and be no transfer agent.`,
    );
  return succeed({ ...setup, pointedAt: found.id });
}

function printError(error: unknown, callId?: string): void {
  console.error(`Callboard${callId ? `, call ${callId}` : ""}:`, error);
}

/** Gets a project ready for live calls. One runtime serves any number of them. */
export async function loadRuntime(
  source: ProjectSource,
  options: RuntimeOptions = {},
): Promise<Result<Runtime>> {
  const read = await readProject(source);
  if (!read.ok) return read;
  const project = read.value;
  const obstacles = obstaclesTo(project);
  if (obstacles.length > 0) return fail(["The project cannot take live calls:", ...obstacles].join("\n- "));
  const { model, messaging = {}, bookingUrl, keepUnrecorded = false, onError = printError } = options;
  if (bookingUrl !== undefined && !(/^https?:\/\//i.test(bookingUrl) && URL.canParse(bookingUrl)))
    return fail("bookingUrl must be a whole address, such as https://example.com/callback.");

  const database = new Database(resolve(options.database ?? defaultDatabase(source)));
  const { contacts = sqliteContacts(database), bookings = sqliteBookings(database) } = options;
  const hasCalendar = project.library.some(({ id }) => calendarIn(project, id));
  if ((hasCalendar && !options.bookings) || (contactListOf(project) && !options.contacts)) {
    const opened = await database.open();
    if (!opened.ok) return opened;
  }
  const connectors = {
    ...builtInConnectors(),
    ...messagingConnectors(messaging),
    ...contactConnectors(contacts),
    ...callbackConnectors({ bookings, messaging, bookingUrl, onError }),
    ...options.connectors,
  };
  const secrets = options.secrets ?? recentSecrets(new SecretFile());
  const host: Host = {
    program: compile({ project, catalog }),
    revision: revisionOf(project),
    answerers: { model, connectors, secrets, fetch: options.fetch },
    keepUnrecorded,
    onError,
  };
  const services = itemsInUse(host.program.ctx).map(({ operation }) => operation.service.id);
  if (services.includes("python") && !options.connectors?.python) warmUpPython();

  return succeed({
    project,
    revision: host.revision,
    contacts,
    bookings,
    async startCall(call) {
      if (!call.voice) return fail("The call cannot start: it needs a voice to say its lines.");
      const setup = setupFor(host, call);
      if (!setup.ok) return setup;
      const contact = await recognizeCaller(contacts, project, setup.value, onError);
      const facts = contact && { [CALLER_CONTACT]: contact };
      return succeed(new LiveCall(host, call, startCall(host.program, { ...setup.value, facts }), false));
    },
    resumeCall(saved, hooks) {
      const state = readSavedCall(host.program, host.revision, saved);
      return state.ok ? succeed(new LiveCall(host, hooks, state.value, true)) : state;
    },
    async saveContact(given) {
      const contact = tidyContact(given, project.settings.country);
      if (contact.ok) await contacts.save(contact.value);
      return contact;
    },
    bookingPage: (request) => bookingPage(project, bookings, request),
    close: () => database.close(),
  });
}
