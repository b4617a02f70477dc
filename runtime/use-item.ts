import type { JsonObject } from "../utils/json.ts";
import { allSteps } from "../engine/document/lookup.ts";
import type { LibraryTool, Usable } from "../engine/kinds/operation.ts";
import { Call } from "../engine/kinds/behaviour/call.ts";
import type { Program } from "../engine/machine/program.ts";
import type { Answer } from "../engine/call/request.ts";
import { isOver, traceOf } from "../engine/run/run.ts";
import type { CallState } from "../engine/call/state.ts";
import { requestFor } from "../nodes/use-tool/invocation.ts";
import { runConnector, type AnswerOptions } from "./answer-request.ts";
import { itemsInUse } from "./held-back.ts";

/** Invokes a library item outside any step, with the variables and the conversation of `state`. */
export function useItem(
  program: Program,
  state: CallState,
  used: Usable,
  tool: LibraryTool,
  given: JsonObject,
  options: AnswerOptions,
): Promise<Answer> {
  return runConnector(
    program,
    state,
    requestFor(new Call(program.plan, state.context), used, tool, given),
    options,
  );
}

export interface AfterCallResult {
  /** The name of the skill. */
  name: string;
  answer: Answer;
}

/** Runs, once each, the after-call skills of the agents and steps that a finished call went through. */
export async function runAfterCall(
  program: Program,
  state: CallState,
  options: AnswerOptions,
): Promise<AfterCallResult[]> {
  if (!isOver(state) || state.context.setup.mode === "test") return [];
  const { ctx } = program.plan;
  const visited = new Set(traceOf(state).map((entry) => (entry.type === "agent" ? entry.agent : entry.step)));
  const due = itemsInUse(
    ctx,
    allSteps(ctx.project).filter(({ id }) => visited.has(id)),
  ).filter(
    ({ operation, config }) =>
      operation.runsAfterCall?.(config) && options.connectors?.[operation.service.id],
  );
  return Promise.all(
    due.flatMap((used) =>
      used.operation.tools(used.config, used.item).map(async (tool) => {
        const answer = await useItem(program, state, used, tool, {}, options);
        return { name: used.item.name, answer };
      }),
    ),
  );
}
