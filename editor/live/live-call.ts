import { create } from "zustand";
import type { Result } from "../../utils/result.ts";
import { WeakCache } from "../../utils/weak-cache.ts";
import type { Program } from "../../engine/machine/program.ts";
import type { CallAction, Request } from "../../engine/call/request.ts";
import type { CallState } from "../../engine/call/state.ts";
import type { Answered } from "../../runtime/answer-request.ts";
import { heldBack, isForModel } from "../../runtime/held-back.ts";
import type { AfterCallResult } from "../../runtime/use-item.ts";
import { currentContext } from "../state/document.ts";
import { answer, claimRequests, give } from "../run/store.ts";
import { askAbout } from "./server.ts";
import { isLive, modelOf, useLive, type LiveSettings } from "./settings.ts";

/** The live request in progress for one call state. */
export interface Progress {
  state?: CallState;
  busy?: boolean;
  /** The line that the model has written so far. */
  text?: string;
  fault?: string;
}

export const useProgress = create<Progress>(() => ({}));

function claims({ modelOn, playsCaller, connectors }: LiveSettings, request: Request): boolean {
  if (request.type === "listen") return modelOn && playsCaller;
  if (request.type !== "outside") return modelOn && isForModel(request);
  return connectors.includes(request.service) && !heldBack(currentContext(), { mode: "simulation" }, request);
}

function followSettings(settings: LiveSettings): void {
  claimRequests(isLive(settings) ? (request) => claims(settings, request) : undefined);
}

followSettings(useLive.getState());
useLive.subscribe(followSettings);

function turnedOn(state: CallState): object {
  const settings = useLive.getState();
  return { state, model: modelOf(settings), connectors: settings.connectors, persona: settings.persona };
}

let running: AbortController | undefined;

export function stopAsking(): void {
  running?.abort();
  useProgress.setState({}, true);
}

/** Asks the local server to answer the pending request. The answer becomes an ordinary input. */
export async function askLive({ ctx }: Program, state: CallState): Promise<void> {
  stopAsking();
  const { signal } = (running = new AbortController());
  useProgress.setState({ state, busy: true }, true);
  const onText = (piece: string): void => {
    if (!signal.aborted) useProgress.setState(({ text = "" }) => ({ text: text + piece }));
  };
  const route = state.context.request?.type === "listen" ? "caller" : "answer";
  const asked = await askAbout<Answered | CallAction | null>(ctx, route, turnedOn(state), {
    signal,
    onText,
  });
  if (signal.aborted) return;
  if (!asked.ok || !asked.value)
    return useProgress.setState(
      { state, fault: asked.ok ? "Nothing that is turned on can answer this." : asked.message },
      true,
    );
  if ("type" in asked.value) give(asked.value, "model");
  else answer(asked.value.answer, asked.value.by);
}

const afterCalls = new WeakCache<CallState, Promise<Result<AfterCallResult[]>>>();

/** Runs the after-call actions once per ending, however often it is shown. */
export function afterCall({ ctx }: Program, state: CallState): Promise<Result<AfterCallResult[]>> {
  return afterCalls.get(state, () => askAbout<AfterCallResult[]>(ctx, "after-call", turnedOn(state)));
}
