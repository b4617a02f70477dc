import type { Evaluation } from "../../expression-lang/index.ts";
import { excerpt } from "../../utils/text.ts";
import type { Move } from "../call/move.ts";
import { askModel, modelAnswer } from "../kinds/behaviour/ask-model.ts";
import type { Call } from "../kinds/behaviour/call.ts";
import { isOpen, openRoutes, type Route } from "../kinds/behaviour/routes.ts";
import { afterRules, ROUTING, type TurnProgress } from "../kinds/behaviour/decide.ts";
import { withoutCasts } from "../rules/rule-words.ts";
import type { CallEvent, DecideEvent } from "./events.ts";

// Guards pick the rule, but cannot write to the trace. The action that follows explains the rules that they tried.

function evaluateRule(call: Call, { asked }: DecideEvent, rule: Route, unwatched: boolean): Evaluation {
  const answer = asked?.rule === rule.id ? modelAnswer(asked.answer) : undefined;
  return call.evaluate(rule.text, { expected: "boolean", answer, unwatched });
}

function isCandidate(call: Call, event: DecideEvent, rule: Route): boolean {
  return isOpen(call, rule, event.routing) && !event.passed.includes(rule.id);
}

export function ruleHolds(call: Call, event: DecideEvent, rule: Route): boolean {
  const result = isCandidate(call, event, rule) && evaluateRule(call, event, rule, true);
  return result && result.status === "value" && result.value === true;
}

export function ruleAsksModel(call: Call, event: DecideEvent, rule: Route): boolean {
  if (!call.agent || event.asked?.rule === rule.id || !isCandidate(call, event, rule)) return false;
  return evaluateRule(call, event, rule, true).status === "ask";
}

/** Notes each rule before `picked` that could not be evaluated. Gives the position and result of that one. */
function explainRules(call: Call, event: DecideEvent, picked?: Route): [number, Evaluation?] {
  const rules = openRoutes(call, "rule", event.routing);
  for (const [position, rule] of rules.entries()) {
    if (position < event.passed.length) continue;
    if (rule.id === picked?.id) return [position, evaluateRule(call, event, picked, false)];
    const result = evaluateRule(call, event, rule, false);
    if (result.status === "value" && typeof result.value === "boolean") continue;
    const cause =
      result.status === "error"
        ? result.message
        : result.status === "ask"
          ? (event.asked?.answer.error ?? "The model gave no answer.")
          : "It does not give true or false.";
    call.note("rule-failed", `The rule ${excerpt(rule.text, 80)} counts as false. ${cause}`);
  }
  return [rules.length];
}

function turnOf({ leg }: Call): TurnProgress {
  return (leg.frames[0]?.data ?? ROUTING) as TurnProgress;
}

export function askForRule(call: Call, event: DecideEvent, rule: Route): Move {
  const [position, result] = explainRules(call, event, rule);
  if (result?.status !== "ask") throw new Error(`The rule ${rule.text} asks the model nothing.`);
  return askModel(rule.text, result, { ...turnOf(call), rule: position });
}

export function noRuleHeld(call: Call, event: DecideEvent): Move {
  explainRules(call, event);
  return afterRules(call, turnOf(call));
}

/** Why a route is taken, to follow "because". */
export function explainRoute(call: Call, event: CallEvent, route: Route): string {
  const { label, text } = route;
  if (event.type !== "decide")
    return label === text.trim() ? "it was judged to fit" : `this was judged to fit: ${excerpt(text)}`;
  explainRules(call, event, route);
  const { asked } = event;
  const answer = asked?.rule === route.id && JSON.stringify(modelAnswer(asked.answer));
  return call.explain(withoutCasts(text)) + (answer === false ? "" : ` and the answer was ${answer}`);
}
