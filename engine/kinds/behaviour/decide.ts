import { CALL_LIMITS } from "../../document/limits.ts";
import { flowOfStep, linkedStep, mainFlow } from "../../document/lookup.ts";
import type { Condition, Step } from "../../document/project.ts";
import { stepName } from "../catalog.ts";
import { conditionLabel } from "../exits.ts";
import { withoutCasts } from "../../rules/rule-words.ts";
import { subflowOf } from "../traits.ts";
import { askModel, modelAnswer } from "./ask-model.ts";
import type { Call } from "./call.ts";
import { excerpt } from "../../../utils/text.ts";
import { wait, type Here, type Move } from "./move.ts";
import { toolsInCall } from "../offered-tools.ts";

// Where a call goes from a step with conditions: rules, then one model choice, then *otherwise*.

export const ANYWHERE = "anywhere:";

/** `routing` is a step that decides at once, so that tools and from-anywhere steps have no part in it. */
export type Deciding = { routing: boolean; toolCalls: number; rule: number };

interface Way extends Pick<Condition, "id" | "type" | "text"> {
  label: string;
  move(why: string): Move;
}

/** The conditions that could be taken now: the step's linked ones, its ways back, and from-anywhere steps. */
function waysOut(call: Call, step: Step, routing: boolean): Way[] {
  const way = (condition: Condition, move: Way["move"]): Way => ({
    id: condition.id,
    type: condition.type,
    text: condition.text,
    label: conditionLabel(condition),
    move,
  });
  const ways = (step.conditions ?? [])
    .filter(({ id }) => linkedStep(call.project, step, id))
    .map((condition) => way(condition, (why) => ({ do: "take", exit: condition.id, why })));
  if (call.leg.interruptions.some(({ by }) => by === step.id)) {
    for (const back of step.anywhere?.goBack ?? [])
      ways.push(way(back, (why) => ({ do: "go-back", exit: back.id, why })));
  }
  for (const other of routing ? [] : interrupters(call, step)) {
    const { type, text } = other.anywhere ?? { type: "words", text: "" };
    const label = stepName(call.projectContext.catalog, other);
    ways.push({
      id: ANYWHERE + other.id,
      type,
      text,
      label,
      move: (why) => ({ do: "interrupt", step: other.id, why }),
    });
  }
  return ways.filter(({ text }) => text.trim() !== "");
}

function interrupters(call: Call, current: Step): Step[] {
  const { plan, leg, project, context } = call;
  const candidates = context.held
    ? (plan.graph.briefings.get(context.held.step ?? "")?.anywhere ?? [])
    : plan.graph.anywhere;
  if (candidates.length === 0) return candidates;
  const open = [
    mainFlow(project),
    flowOfStep(project, current.id),
    ...leg.subflows.map((id) => subflowOf(call.projectContext, plan.step(id))),
  ];
  return candidates.filter(
    (step) =>
      step !== current &&
      open.includes(flowOfStep(project, step.id)) &&
      !leg.cooling.some((entry) => entry.step === step.id),
  );
}

/** Tries the rules from `deciding.rule` on, then asks the model. `answered` resumes a rule that asked it something. */
export function decide(call: Call, here: Here<object>, deciding: Deciding, answered = false): Move {
  const ways = waysOut(call, here.step, deciding.routing);
  const rules = ways.filter(({ type }) => type === "rule");
  for (let rule = deciding.rule; rule < rules.length; rule++) {
    const way = rules[rule] as Way;
    const asked = answered && rule === deciding.rule;
    const answer = asked ? modelAnswer(here.answer) : undefined;
    const result = call.evaluate(way.text, { expected: "boolean", answer });
    if (result.status === "ask" && !asked && call.agent)
      return askModel(way.text, result, "ruleAnswered", { ...deciding, rule });
    if (result.status === "value" && result.value === true) {
      return way.move(
        call.explain(withoutCasts(way.text)) + (asked ? ` and the answer was ${JSON.stringify(answer)}` : ""),
      );
    }
    if (result.status === "value" && result.value === false) continue;
    const cause =
      result.status === "error"
        ? result.message
        : result.status === "ask"
          ? (here.answer.error ?? "The model gave no answer.")
          : "It does not give true or false.";
    call.note("rule-failed", `The rule ${excerpt(way.text, 80)} counts as false. ${cause}`);
  }

  const choices = ways
    .filter(({ type }) => type === "words")
    .map(({ id, label, text }) => ({ id, label, words: call.render(text) }));
  const mayUseTools = !deciding.routing && canUseTools(call, deciding);
  if (choices.length === 0 && !mayUseTools) return fallThrough(call, here.step, deciding);
  if (!call.agent) {
    call.note("no-agent", "Conditions in words were skipped, because no agent has the call yet.");
    return fallThrough(call, here.step, deciding);
  }
  const none = linkedStep(call.project, here.step, "otherwise") ? "Otherwise" : "Reply and stay";
  return wait({ type: "choice", choices, mayUseTools, none }, "chosen", { keep: deciding });
}

export function canUseTools(call: Call, { toolCalls }: Deciding): boolean {
  return (
    toolCalls < CALL_LIMITS.toolCallsPerTurn && !call.agentHasLeft && toolsInCall(call).offered.length > 0
  );
}

/** The move for an answer that calls a tool, if it does and may. */
export function toolMove(call: Call, { answer }: Here<object>, deciding: Deciding): Move | undefined {
  if (answer.tool === undefined || deciding.routing || !canUseTools(call, deciding)) return undefined;
  const keep = { ...deciding, toolCalls: deciding.toolCalls + 1, rule: 0 };
  return { do: "use-tool", name: answer.tool, arguments: answer.arguments ?? {}, phase: "toolDone", keep };
}

export function chosen(call: Call, here: Here<object>): Move {
  const deciding = here.kept as Deciding;
  const { choice, error } = here.answer;
  const way = waysOut(call, here.step, deciding.routing).find(
    ({ id, type }) => type === "words" && id === choice,
  );
  if (way)
    return way.move(
      way.label === way.text.trim() ? "it was judged to fit" : `this was judged to fit: ${excerpt(way.text)}`,
    );
  if (error !== undefined) call.note("model-failed", `The model made no choice: ${error}`);
  else if (choice !== undefined)
    call.note("model-failed", `"${excerpt(choice, 60)}" is not a way out of this step.`);
  return toolMove(call, here, deciding) ?? fallThrough(call, here.step, deciding);
}

function fallThrough(call: Call, step: Step, { routing }: Deciding): Move {
  if (!linkedStep(call.project, step, "otherwise")) {
    if (!routing) call.show({ type: "outcome", exit: "otherwise" });
    return routing ? { do: "finish", outcome: "otherwise" } : { do: "converse", from: "reply" };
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
