import type { Json, JsonObject } from "../../utils/json.ts";
import type { Variables } from "../../expression-lang/index.ts";
import type { NamedValue, TestAnswer, TestCall } from "../document/project.ts";
import type { CallAction, Request } from "../call/request.ts";
import type { CallSetup, CallState } from "../call/state.ts";
import { logLength } from "../call/trace.ts";
import { answering } from "../run/offline.ts";
import { traceOf } from "../run/run.ts";

// A test call's script, and how it maps to the inputs of a run.

export type Expectations = TestCall["expect"];
export type Script = Pick<TestCall, "setup" | "answers">;

export function namedValues(variables: Variables | undefined): NamedValue[] | undefined {
  const list = Object.entries(variables ?? {}).map(([name, value]) => ({ name, value }));
  return list.length > 0 ? list : undefined;
}

function variablesFrom(list: readonly NamedValue[] | undefined): Variables | undefined {
  return list && Object.fromEntries(list.map(({ name, value }) => [name, value]));
}

export function callSetupOf({ variables, facts, ...setup }: Script["setup"]): CallSetup {
  return {
    ...setup,
    mode: "test",
    variables: variablesFrom(variables),
    facts: facts as JsonObject | undefined,
  };
}

/** Distinguishes requests of the same type at one step. */
export function aboutOf(request: Request): string | undefined {
  if (request.type === "outside") return request.service;
  return request.type === "extract" && request.expression ? request.wanted[0]?.description : undefined;
}

export function actionOf(state: CallState, scripted: TestAnswer): CallAction {
  const party = scripted.party ?? state.context.request?.party ?? "caller";
  if (scripted.action === "wait") return { type: "time" };
  if (scripted.action === "hangup") return { type: "hangup", party };
  if (scripted.say !== undefined) return { type: "say", party, text: scripted.say };
  if (scripted.keys !== undefined) return { type: "keys", party, digits: scripted.keys };
  const { choice, tool, outcome, text, language, error } = scripted;
  const given = { arguments: scripted.arguments as Json, data: scripted.data as Json };
  const values = variablesFrom(scripted.values);
  return answering(state, { choice, tool, outcome, text, language, error, values, ...given });
}

/** Counts a call's visits to each step, reading its trace incrementally. */
export class Visits {
  readonly #counts = new Map<string | null, number>();
  #read = 0;

  current(state: CallState): number {
    for (const { type, step } of traceOf(state, this.#read))
      if (type === "step") this.#counts.set(step, (this.#counts.get(step) ?? 0) + 1);
    this.#read = logLength(state.context.log);
    return this.#counts.get(state.context.request?.step ?? null) ?? 1;
  }
}
