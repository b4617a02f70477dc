import type { Program } from "../engine/machine/program.ts";
import type { Answer, OutsideRequest } from "../engine/call/request.ts";
import type { CallState } from "../engine/call/state.ts";
import type { FailureOutcome } from "../nodes/use-tool/response.ts";
import type { Model } from "./model/model.ts";
import type { Vault } from "./secrets/vault.ts";

export interface ConnectorContext {
  program: Program;
  state: CallState;
  /** Any secret that it reveals is scrubbed from the answer. */
  vault: Vault;
  model: Model | undefined;
  fetch: typeof fetch;
}

/**
 * Does what an outside request asks, and answers with one of its outcomes or with an `error`. It may throw:
 * the message becomes the error. The signal fires when the call has stopped waiting.
 */
export type Connector = (
  request: OutsideRequest,
  context: ConnectorContext,
  signal: AbortSignal,
) => Promise<Answer>;

/** Keyed by service name. */
export type Connectors = Readonly<Record<string, Connector>>;

/** Thrown by a connector to fail with a particular outcome. The message goes to the model and the trace. */
export class Fault extends Error {
  readonly outcome: FailureOutcome;

  constructor(outcome: FailureOutcome, message: string) {
    super(message);
    this.outcome = outcome;
  }
}

/** Maps an HTTP error status to a fault. `who` is the subject of its message. */
export function statusFault(who: string, status: number, detail: string): Fault {
  const said = detail.trim() === "" ? "" : ` It said: ${detail}`;
  if (status === 401 || status === 403)
    return new Fault("refused", `${who} refused the key (${status}).${said}`);
  if (status === 429)
    return new Fault("rate-limited", `${who} has had too many requests (429). Try again later.${said}`);
  return new Fault("error", `${who} answered with an error (${status}).${said}`);
}
