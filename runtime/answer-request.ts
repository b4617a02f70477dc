import { own } from "../utils/json.ts";
import { excerpt } from "../utils/text.ts";
import { modelView } from "../engine/run/model-view.ts";
import type { Program } from "../engine/machine/program.ts";
import type { Answer, OutsideRequest } from "../engine/call/request.ts";
import type { CallState } from "../engine/call/state.ts";
import { Fault, type Connectors } from "./connector.ts";
import { heldBack, isForModel, untestedIn } from "./held-back.ts";
import { answerAsAgent } from "./model/agent.ts";
import type { Model } from "./model/model.ts";
import { NO_SECRETS, Vault, type Secrets } from "./secrets/vault.ts";

/** What can answer a call's requests. A request with no answerer stays unanswered, so by default nothing is sent anywhere. */
export interface Answerers {
  model?: Model;
  connectors?: Connectors;
  secrets?: Secrets;
  /** Replaces the global `fetch` in connectors, for example to use a proxy. */
  fetch?: typeof fetch;
}

export interface AnswerOptions extends Answerers {
  signal?: AbortSignal;
  /** Receives each chunk of the model's streamed text. */
  onText?: (piece: string) => void;
}

export interface Answered {
  answer: Answer;
  by: "model" | "live";
}

export const MODEL_MILLISECONDS = 60_000;
/** A connector times out just before the call's own deadline, so that the trace gets the connector's error. */
const MARGIN_MILLISECONDS = 100;
const LONGEST_ERROR = 500;

/** Runs `work` with a timeout. Never throws, and scrubs secrets from the answer. */
export async function answerWithin(
  milliseconds: number,
  options: Pick<AnswerOptions, "secrets" | "signal">,
  work: (vault: Vault, signal: AbortSignal) => Promise<Answer>,
): Promise<Answer> {
  const vault = new Vault(options.secrets ?? NO_SECRETS);
  const controller = new AbortController();
  const { signal } = controller;
  const stopped = new Promise<never>((_resolve, reject) =>
    signal.addEventListener("abort", () => reject(signal.reason as Fault)),
  );
  const late = (): Fault =>
    new Fault("timeout", `There was no answer within ${Math.round(milliseconds / 1000) || 1} s.`);
  const timer = setTimeout(() => controller.abort(late()), milliseconds);
  const cancel = (): void => controller.abort(new Fault("error", "It was cancelled."));
  options.signal?.addEventListener("abort", cancel);
  if (options.signal?.aborted) cancel();
  try {
    return vault.scrubAnswer(await (signal.aborted ? stopped : Promise.race([stopped, work(vault, signal)])));
  } catch (thrown) {
    // Scrub before truncating, which could leave a partial secret that no longer matches.
    const error = excerpt(
      vault.scrub(thrown instanceof Error ? thrown.message : String(thrown)),
      LONGEST_ERROR,
    );
    return { outcome: thrown instanceof Fault ? thrown.outcome : "error", error };
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener("abort", cancel);
  }
}

/** Runs a request's connector without the `heldBack` and untested checks, as the Library's Test button needs. */
export function runConnector(
  program: Program,
  state: CallState,
  request: OutsideRequest & { deadline?: number },
  options: AnswerOptions,
): Promise<Answer> {
  const { model, connectors = {}, fetch: send = fetch } = options;
  const { now } = state.context;
  const due = request.deadline ?? now + program.plan.ctx.project.settings.toolTimeoutSeconds * 1000;
  return answerWithin(due - now - MARGIN_MILLISECONDS, options, async (vault, signal) => {
    const connector = own(connectors, request.service);
    if (!connector) throw new Fault("error", `The ${request.service} connector is off.`);
    return connector(request, { program, state, vault, model, fetch: send }, signal);
  });
}

/**
 * Answers the model or outside request that a call is waiting for. It never throws: a fault is an answer
 * with an `error`. Undefined means that someone else must answer: the request is for the caller or is a fixed
 * line, nothing here serves it, or `heldBack` keeps it from a call that is not a production one.
 */
export async function answerRequest(
  program: Program,
  state: CallState,
  options: AnswerOptions,
): Promise<Answered | undefined> {
  const { request, setup } = state.context;
  const { model, connectors = {}, onText } = options;
  if (!request || setup.mode === "test") return undefined;
  if (request.type === "outside") {
    const { ctx } = program.plan;
    if (!own(connectors, request.service) || heldBack(ctx, setup, request)) return undefined;
    const untested = untestedIn(ctx, request);
    const answer = untested
      ? { outcome: "error", error: untested }
      : await runConnector(program, state, request, options);
    return { answer, by: "live" };
  }
  if (!model || !isForModel(request)) return undefined;
  const { outcome: _outcome, ...answer } = await answerWithin(MODEL_MILLISECONDS, options, (_vault, signal) =>
    answerAsAgent(model, request, modelView(program, state), signal, onText),
  );
  return { answer, by: "model" };
}
