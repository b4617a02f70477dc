import { onTestFinished } from "vitest";
import type { JsonObject } from "../utils/json.ts";
import type { ProjectDraft } from "../engine/document/project.ts";
import { usable } from "../engine/kinds/operation.ts";
import type { Answer } from "../engine/call/request.ts";
import type { CallSetup } from "../engine/call/state.ts";
import { catalog } from "../nodes/index.ts";
import { contextOf, ScriptedCall, step } from "../nodes/scripted-call.testing.ts";
import { answerRequest, type AnswerOptions } from "./answer-request.ts";
import { builtInConnectors } from "./built-in-connectors.ts";
import { loopback, type Loopback } from "./http/loopback.testing.ts";

export async function closing(starting: Promise<Loopback>): Promise<Loopback> {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

export const serve = (reply: Parameters<typeof loopback>[0]): Promise<Loopback> => closing(loopback(reply));

/** A `fetch` that reroutes requests for a service's host to a test's server. */
export function sentTo(server: Loopback, host: string): typeof fetch {
  return (url, init) => {
    const { origin, pathname } = url as URL;
    if (origin !== `https://${host}`) throw new Error(`Unexpected origin ${origin}`);
    return fetch(server.url + pathname, init);
  };
}

/** A call whose agent holds one library item, named `tool`, that has passed Test. */
export function callWith(
  kind: string,
  given: JsonObject,
  setup: Partial<CallSetup> = {},
  more: Partial<ProjectDraft> = {},
): ScriptedCall {
  const item = { id: "item", kind, name: "tool", config: given };
  const used = usable({ catalog }, item);
  const config = { tested: used?.operation.fingerprint?.(used.config), ...given };
  const tools = [{ id: "t", kind: "use-tool", config: { item: "item" } }];
  const ctx = contextOf([step("Ava", "agent", { prompt: "Help." }, {}, { tools })], {
    ...more,
    library: [{ ...item, config }],
  });
  return new ScriptedCall(ctx, { mode: "live", ...setup });
}

/** Answers the call's pending request with the built-in connectors, and feeds the answer to the call. */
export async function answerLive(
  call: ScriptedCall,
  options: AnswerOptions = {},
): Promise<Answer | undefined> {
  const answered = await answerRequest(call.program, call.state, {
    connectors: builtInConnectors(),
    ...options,
  });
  if (answered)
    call.input({ type: "answer", request: call.request?.id ?? 0, ...answered, at: call.state.context.now });
  return answered?.answer;
}
