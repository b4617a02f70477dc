import type { JsonObject } from "../../../utils/json.ts";
import { toText, valueOf, type Value, type Variables } from "../../../expression-lang/index.ts";
import type { CallAction } from "../../call/request.ts";
import type { CallSetup } from "../../call/state.ts";
import { timeIn } from "../../kinds/behaviour/facts.ts";
import { pathTo, type CallTree, type SearchNode, type Scenario } from "./call-tree.ts";
import type { SymbolicValue } from "./symbolic-paths.ts";

function withValue(
  values: Readonly<Record<string, Value>> | undefined,
  name: string,
  value: Value,
): Record<string, Value> {
  return { ...values, [name]: value };
}

function changedSetup(setup: CallSetup, { from }: SymbolicValue, value: Value, zone: string): CallSetup {
  if (from.type === "input") return { ...setup, variables: withValue(setup.variables, from.name, value) };
  if (from.type !== "fact") return setup;
  if (from.fact === "hour") {
    const minutes = Math.ceil(Number(value) * 60);
    const time = timeIn(Date.parse(setup.startedAt), zone).set({
      hour: Math.floor(minutes / 60),
      minute: minutes % 60,
    });
    return { ...setup, startedAt: new Date(time.toMillis()).toISOString() };
  }
  const keys: Partial<Record<string, keyof CallSetup>> = {
    caller_number: "callerNumber",
    agent_number: "agentNumber",
    call_id: "callId",
  };
  return { ...setup, [keys[from.fact] ?? from.fact]: value ?? undefined };
}

function changedMove(move: CallAction, { from }: SymbolicValue, value: Value): CallAction {
  if (move.type === "keys" && from.type === "keys") {
    const digits = toText(value);
    return {
      ...move,
      digits: digits.length < from.keypad.maxDigits ? digits + from.keypad.finishKey : digits,
    };
  }
  if (move.type !== "answer") return move;
  const { answer } = move;
  if (from.type === "answer" && from.name !== "")
    return { ...move, answer: { ...answer, values: withValue(answer.values, from.name, value) } };
  if (from.type !== "argument") return move;
  const given = answer.arguments as JsonObject;
  const typed = typeof given[from.name] === "string" ? toText(value) : value;
  return { ...move, answer: { ...answer, arguments: { ...given, [from.name]: typed } } };
}

/** Replays the moves of `path` from another node, until the call makes a different request. */
function follow(
  tree: CallTree,
  from: SearchNode,
  path: readonly SearchNode[],
  moveAt: (node: SearchNode) => CallAction,
): SearchNode {
  let at = from;
  for (const node of path) {
    const [asked, asks] = [node.parent?.state.context.request, at.state.context.request];
    if (asked?.step !== asks?.step || asked?.type !== asks?.type) break;
    at = tree.after(at, moveAt(node));
    // A keypad entry with no finish key ends by a timeout.
    const { request } = at.state.context;
    const isTyping = ({ state }: SearchNode): boolean =>
      state.context.request?.type === "listen" && Boolean(state.context.request.keypad?.entered);
    if (request && isTyping(at) && !isTyping(node)) at = tree.after(at, { type: "time" });
  }
  return at;
}

/** Replays a call with new values for some of its symbols. */
export function replayWith(
  tree: CallTree,
  last: SearchNode,
  changes: ReadonlyMap<SymbolicValue, Value>,
): SearchNode {
  const [root = last, ...path] = pathTo(last);
  const changed = [...changes];
  const inSetup = changed.filter(([symbol]) => symbol.node === root && symbol.from.type !== "answer");
  const { variables, settings } = tree.program.ctx.project;
  const zone = variables.find(({ fact }) => fact === "hour")?.timezone ?? settings.timezone;
  const setup = inSetup.reduce(
    (next, [symbol, value]) => changedSetup(next, symbol, value, zone),
    root.state.context.setup,
  );
  return follow(tree, inSetup.length > 0 ? tree.begin(root.scenario, setup) : root, path, (node) => {
    const own = changed.filter(([symbol]) => symbol.node === node);
    const move = own.reduce(
      (next, [symbol, value]) => changedMove(next, symbol, value),
      node.move as CallAction,
    );
    if (own.length > 0 && node.parent) tree.addSolvedMove(node.parent, move);
    return move;
  });
}

/** Replays a call in another scenario, answering with `given` wherever those variables are asked for. */
export function replayFrom(
  tree: CallTree,
  last: SearchNode,
  scenario: Scenario,
  given: Variables = {},
): SearchNode {
  return follow(tree, tree.begin(scenario), pathTo(last).slice(1), ({ move, parent, events }) => {
    const request = parent?.state.context.request;
    const names = request?.type === "extract" || request?.type === "outside" ? (request.wanted ?? []) : [];
    const values = names
      .filter(({ name }) => Object.hasOwn(given, name))
      .map(({ name }) => [name, valueOf(given, name)] as const);
    if (move?.type === "answer" && values.length > 0)
      return {
        ...move,
        answer: { ...move.answer, values: { ...move.answer.values, ...Object.fromEntries(values) } },
      };
    const typed = events.find((event) => event.type === "set" && event.step === request?.step);
    if (
      move?.type !== "keys" ||
      typed?.type !== "set" ||
      !Object.hasOwn(given, typed.name) ||
      request?.type !== "listen"
    )
      return move as CallAction;
    const { maxDigits = 0, finishKey = "" } = request.keypad ?? {};
    return {
      ...move,
      digits: toText(valueOf(given, typed.name)).replace(/\D/g, "").slice(-maxDigits) + finishKey,
    };
  });
}
