import { excerpt } from "../../../utils/text.ts";
import { CALL_LIMITS } from "../../document/limits.ts";
import { linkedStep } from "../../document/lookup.ts";
import { finish, goTo, wait, type Move } from "../../call/move.ts";
import { withoutCasts } from "../../rules/rule-words.ts";
import { toolsInCall } from "../offered-tools.ts";
import type { Call } from "./call.ts";
import type { Here, Phase } from "./phase.ts";
import { openRoutes } from "./routes.ts";

// How a step with conditions picks its exit: rules in order, then one model choice, then *otherwise*.

/**
 * How far one turn has got. `routing` means that the step decides without conversing, so no tools are offered and no
 * from-anywhere step interrupts. `rule` counts the rules already tried.
 */
export type TurnProgress = { routing: boolean; toolCalls: number; rule: number };

export const NEW_TURN: TurnProgress = { routing: false, toolCalls: 0, rule: 0 };
/** A step that routes enters `deciding` with no data. */
export const ROUTING: TurnProgress = { ...NEW_TURN, routing: true };

export type ToolUse = {
  turn: TurnProgress;
  name: string;
  arguments: Here<object>["data"];
  opening?: boolean;
};

export function canUseTools(call: Call, { routing, toolCalls }: TurnProgress): boolean {
  if (routing || toolCalls >= CALL_LIMITS.toolCallsPerTurn || call.agentHasLeft) return false;
  return toolsInCall(call).offered.length > 0;
}

/** The move that runs the answer's tool call. Undefined if there is none, or tools are not allowed now. */
export function toolMove(call: Call, { answer, data }: Here<object>, opening?: boolean): Move | undefined {
  const before = data as TurnProgress;
  if (answer.tool === undefined || !canUseTools(call, before)) return undefined;
  const turn = { ...before, toolCalls: before.toolCalls + 1, rule: 0 };
  return goTo("usingTool", {
    turn,
    name: answer.tool,
    arguments: answer.arguments,
    opening,
  } satisfies ToolUse);
}

function otherwise(call: Call, { routing }: TurnProgress): Move {
  const step = call.plan.step(call.leg.step ?? "");
  if (!linkedStep(call.project, step, "otherwise")) {
    if (routing) return finish("otherwise");
    call.notify({ type: "outcome", exit: "otherwise" });
    return goTo("speaking");
  }
  const conditions = step.conditions ?? [];
  const [only] = conditions;
  const why =
    conditions.length === 1 && only?.type === "rule"
      ? `${call.explain(withoutCasts(only.text))} did not hold`
      : conditions.length > 0
        ? "no condition held"
        : undefined;
  return { do: "take", exit: "otherwise", why };
}

/** What follows when no rule holds. */
export function afterRules(call: Call, turn: TurnProgress): Move {
  const choices = openRoutes(call, "words", turn.routing);
  if (choices.length === 0 && !canUseTools(call, turn)) return otherwise(call, turn);
  if (call.agent) return goTo("choosing", turn);
  // Rendered for the side effect: unset variables are noted even when no model reads the result.
  for (const { text } of choices) call.render(text);
  call.note("no-agent", "Conditions in words were skipped, because no agent has the call yet.");
  return otherwise(call, turn);
}

/** The rules are this state's guards. It waits only while the model answers a rule's `llm:` question. */
export const deciding: Phase<object> = {
  next: ["choosing", "speaking"],
  enter: (_call, { data = ROUTING }) => ({
    do: "decide",
    routing: (data as TurnProgress).routing,
    passed: [],
  }),
  answered(call, { data, answer }) {
    const { routing, rule } = data as TurnProgress;
    const ids = openRoutes(call, "rule", routing).map(({ id }) => id);
    return { do: "decide", routing, passed: ids.slice(0, rule), asked: { rule: ids[rule] ?? "", answer } };
  },
};

export const choosing: Phase<object> = {
  next: ["usingTool", "speaking"],
  enter(call, { step, data }) {
    const turn = data as TurnProgress;
    const choices = openRoutes(call, "words", turn.routing).map(({ id, label, text }) => ({
      id,
      label,
      words: call.render(text),
    }));
    const none = linkedStep(call.project, step, "otherwise") ? "Otherwise" : "Reply and stay";
    return wait({ type: "choice", choices, mayUseTools: canUseTools(call, turn), none }, { data });
  },
  answered(call, here) {
    const turn = here.data as TurnProgress;
    const { choice, error } = here.answer;
    if (choice !== undefined && openRoutes(call, "words", turn.routing).some(({ id }) => id === choice))
      return { do: "choose", condition: choice, routing: turn.routing };
    if (error !== undefined) call.note("model-failed", `The model made no choice: ${error}`);
    else if (choice !== undefined)
      call.note("model-failed", `"${excerpt(choice, 60)}" is not a way out of this step.`);
    return toolMove(call, here) ?? otherwise(call, turn);
  },
};
