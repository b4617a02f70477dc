import { excerpt } from "../../../utils/text.ts";
import { finish, goTo, wait, type Move } from "../../call/move.ts";
import { CALL_LIMITS } from "../../document/limits.ts";
import { linkedStep } from "../../document/lookup.ts";
import { withoutCasts } from "../../rules/rule-words.ts";
import { toolsInCall } from "../offered-tools.ts";
import type { Call } from "./call.ts";
import { openRoutes } from "./conditions.ts";
import type { Here, Phase } from "./phase.ts";

// Where a call goes from a step with conditions: rules, then one model choice, then *otherwise*.

/** `routing` means that the step decides at once, without tools. `rule` counts the rules already tried. */
export type Turn = { routing: boolean; toolCalls: number; rule: number };

export const NEW_TURN: Turn = { routing: false, toolCalls: 0, rule: 0 };
/** A step that routes enters `deciding` with no data. */
export const ROUTING: Turn = { ...NEW_TURN, routing: true };

export type ToolUse = { turn: Turn; name: string; arguments: Here<object>["data"]; opening?: boolean };

export function canUseTools(call: Call, { routing, toolCalls }: Turn): boolean {
  if (routing || toolCalls >= CALL_LIMITS.toolCallsPerTurn || call.agentHasLeft) return false;
  return toolsInCall(call).offered.length > 0;
}

/** The move for an answer that calls a tool, if it does and may. */
export function toolMove(call: Call, { answer, data }: Here<object>, opening?: boolean): Move | undefined {
  const before = data as Turn;
  if (answer.tool === undefined || !canUseTools(call, before)) return undefined;
  const turn = { ...before, toolCalls: before.toolCalls + 1, rule: 0 };
  return goTo("usingTool", {
    turn,
    name: answer.tool,
    arguments: answer.arguments,
    opening,
  } satisfies ToolUse);
}

function otherwise(call: Call, { routing }: Turn): Move {
  const step = call.plan.step(call.leg.step ?? "");
  if (!linkedStep(call.project, step, "otherwise")) {
    if (routing) return finish("otherwise");
    call.show({ type: "outcome", exit: "otherwise" });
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
export function afterRules(call: Call, turn: Turn): Move {
  const choices = openRoutes(call, "words", turn.routing);
  if (choices.length === 0 && !canUseTools(call, turn)) return otherwise(call, turn);
  if (call.agent) return goTo("choosing", turn);
  // Rendering notes each unset variable, whether or not a model is there to read the result.
  for (const { text } of choices) call.render(text);
  call.note("no-agent", "Conditions in words were skipped, because no agent has the call yet.");
  return otherwise(call, turn);
}

/** The rules are this state's guards. It waits only while the model answers a rule's `llm:` question. */
export const deciding: Phase<object> = {
  next: ["choosing", "speaking"],
  enter: (_call, { data = ROUTING }) => ({ do: "decide", routing: (data as Turn).routing, passed: [] }),
  answered(call, { data, answer }) {
    const { routing, rule } = data as Turn;
    const ids = openRoutes(call, "rule", routing).map(({ id }) => id);
    return { do: "decide", routing, passed: ids.slice(0, rule), asked: { rule: ids[rule] ?? "", answer } };
  },
};

export const choosing: Phase<object> = {
  next: ["usingTool", "speaking"],
  enter(call, { step, data }) {
    const turn = data as Turn;
    const choices = openRoutes(call, "words", turn.routing).map(({ id, label, text }) => ({
      id,
      label,
      words: call.render(text),
    }));
    const none = linkedStep(call.project, step, "otherwise") ? "Otherwise" : "Reply and stay";
    return wait({ type: "choice", choices, mayUseTools: canUseTools(call, turn), none }, { data });
  },
  answered(call, here) {
    const turn = here.data as Turn;
    const { choice, error } = here.answer;
    if (choice !== undefined && openRoutes(call, "words", turn.routing).some(({ id }) => id === choice))
      return { do: "choose", condition: choice, routing: turn.routing };
    if (error !== undefined) call.note("model-failed", `The model made no choice: ${error}`);
    else if (choice !== undefined)
      call.note("model-failed", `"${excerpt(choice, 60)}" is not a way out of this step.`);
    return toolMove(call, here) ?? otherwise(call, turn);
  },
};
