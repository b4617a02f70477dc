// callboard/runtime. docs/runtime.md is its manual.

export { loadRuntime, type CallDetails, type Runtime, type RuntimeOptions } from "./session/runtime.ts";
export type { LiveCall } from "./session/live-call.ts";
export type { CallHooks, Line, Phone, Speaker, Voice } from "./session/contracts.ts";
export type { Messaging } from "./connectors/messaging.ts";
export type { CallLog, LegLog, Turn } from "./session/call-log.ts";
export type { SavedCall } from "./session/saved-call.ts";
export { orThrow } from "./session/or-throw.ts";
export type { Result } from "../utils/result.ts";

export { loadMachine, type LoadedMachine } from "./machine.ts";

export { problemsIn as checkProject, readProject, type ProjectSource } from "./session/project-source.ts";
export type { Problem } from "../engine/document/problem.ts";
export type { Project } from "../engine/document/project.ts";
export * as expressions from "../expression-lang/index.ts";
export type { Value, Variables } from "../expression-lang/index.ts";

export { openModel, type Completion, type Model, type ModelSettings, type Prompt } from "./model/model.ts";
export type { Connector, Connectors } from "./connector.ts";
export { fixedSecrets, type Secrets } from "./secrets/vault.ts";
export type { Answer, OutsideRequest, Party } from "../engine/call/request.ts";
export { describeEntry } from "../engine/call/describe.ts";
export type { EndReason, Entry } from "../engine/call/trace.ts";
export type { DialOutcome, DialPayload } from "../nodes/transfer/service.ts";

export type { BookingStore, ContactStore, StoredBooking } from "./stores/contracts.ts";
export type { Contact, ContactKey } from "../nodes/contacts/rules.ts";
