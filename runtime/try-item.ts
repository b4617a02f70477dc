import type { Variables } from "../expression-lang/index.ts";
import type { JsonObject } from "../utils/json.ts";
import { findLibraryItem } from "../engine/document/lookup.ts";
import { usable } from "../engine/kinds/operation.ts";
import { Call } from "../engine/kinds/behaviour/call.ts";
import type { Program } from "../engine/machine/program.ts";
import type { Answer } from "../engine/call/request.ts";
import { startCall } from "../engine/run/run.ts";
import type { AnswerOptions } from "./answer-request.ts";
import { builtInConnectors } from "./built-in-connectors.ts";
import { useItem } from "./use-item.ts";

export interface Trial {
  item: string;
  /** The tool's name, as a model would call it. */
  tool: string;
  arguments: JsonObject;
  variables: Variables;
  /** What the caller said, for an item that reads the conversation. */
  said?: string;
}

/** Runs a library item once at the designer's request, even if it has side effects. */
export async function tryItem(program: Program, trial: Trial, options: AnswerOptions): Promise<Answer> {
  const { ctx } = program.plan;
  const used = usable(ctx, findLibraryItem(ctx.project, trial.item));
  const tool = used?.operation.tools(used.config, used.item).find(({ name }) => name === trial.tool);
  if (!used || !tool) return { outcome: "error", error: "It is not in the Library." };
  const state = startCall(program, {
    channel: "phone",
    direction: "inbound",
    mode: "simulation",
    startedAt: new Date().toISOString(),
  });
  const call = new Call(program.plan, state.context);
  call.leg.variables = { ...call.leg.variables, ...trial.variables };
  // Fake a pending request, so that connectors behave as in mid-call even if the flow has already ended.
  call.context.request = { type: "listen", id: 0, step: "", party: "caller" };
  if (trial.said) call.log({ type: "said", who: "caller", name: "Caller", text: trial.said });
  const connectors = builtInConnectors([used.operation.service.id]);
  return useItem(program, { ...state, context: call.context }, used, tool, trial.arguments, {
    ...options,
    connectors,
  });
}
