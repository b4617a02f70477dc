import { toText, valueOf, type Value, type Variables } from "../../../expression-lang/index.ts";
import type { JsonObject } from "../../../utils/json.ts";
import { timeIn } from "../../kinds/behaviour/facts.ts";
import type { CallAction } from "../../call/request.ts";
import type { CallSetup } from "../../call/state.ts";
import { pathTo, type CallTree, type Moment, type Opening } from "./call-tree.ts";
import type { Free } from "./path-formulas.ts";

function withValue(
  values: Readonly<Record<string, Value>> | undefined,
  name: string,
  value: Value,
): Record<string, Value> {
  return { ...values, [name]: value };
}

function changedSetup(setup: CallSetup, { from }: Free, value: Value, zone: string): CallSetup {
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

function changedMove(move: CallAction, { from }: Free, value: Value): CallAction {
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

/** Makes the moves of `path` again from another moment, for as long as the call asks the same things. */
function follow(
  tree: CallTree,
  from: Moment,
  path: readonly Moment[],
  moveAt: (moment: Moment) => CallAction,
): Moment {
  let at = from;
  for (const moment of path) {
    const [asked, asks] = [moment.parent?.state.context.request, at.state.context.request];
    if (asked?.step !== asks?.step || asked?.type !== asks?.type) break;
    at = tree.after(at, moveAt(moment));
    // An entry with no finish key ends when the caller stops pressing.
    const { request } = at.state.context;
    const isTyping = ({ state }: Moment): boolean =>
      state.context.request?.type === "listen" && Boolean(state.context.request.keypad?.entered);
    if (request && isTyping(at) && !isTyping(moment)) at = tree.after(at, { type: "time" });
  }
  return at;
}

/** Runs a call again with other values from outside. */
export function replayWith(tree: CallTree, last: Moment, changes: ReadonlyMap<Free, Value>): Moment {
  const [root = last, ...path] = pathTo(last);
  const changed = [...changes];
  const inSetup = changed.filter(([free]) => free.moment === root && free.from.type !== "answer");
  const { variables, settings } = tree.program.ctx.project;
  const zone = variables.find(({ fact }) => fact === "hour")?.timezone ?? settings.timezone;
  const setup = inSetup.reduce(
    (next, [free, value]) => changedSetup(next, free, value, zone),
    root.state.context.setup,
  );
  return follow(tree, inSetup.length > 0 ? tree.begin(root.opening, setup) : root, path, (moment) => {
    const own = changed.filter(([free]) => free.moment === moment);
    const move = own.reduce(
      (next, [free, value]) => changedMove(next, free, value),
      moment.move as CallAction,
    );
    if (own.length > 0 && moment.parent) tree.learn(moment.parent, move);
    return move;
  });
}

/** Runs a call again from another beginning, giving these variables wherever they are asked for. */
export function replayFrom(tree: CallTree, last: Moment, opening: Opening, given: Variables = {}): Moment {
  return follow(tree, tree.begin(opening), pathTo(last).slice(1), ({ move, parent, seen }) => {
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
    const typed = seen.find((one) => one.type === "set" && one.step === request?.step);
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
