import type { Value } from "../../expression-lang/index.ts";
import { fixed, rule, contextOf, step, words, type StepDraft } from "../../nodes/scripted-call.testing.ts";
import type { ProjectContext } from "../../engine/kinds/kind.ts";
import { answering, settle, timed } from "../../engine/run/offline.ts";
import { compile } from "../../engine/machine/program.ts";
import type { Pick } from "../run/random-call.testing.ts";
import type { CallAction } from "../../engine/call/request.ts";
import { advance, startCall, traceOf } from "../../engine/run/run.ts";
import type { CallState } from "../../engine/call/state.ts";
import { logLength } from "../../engine/call/trace.ts";

// Small, rule-heavy flows, and a brute-force search of their calls to check the explorer against.

const TESTS = [
  ["n >= 2", "n = 1", "n < 1", "n > x", "x > 1", "x <= 2", "x = null", "x > 1 and x < 2", "x * 2 = n"],
  ['t = "a"', 't != "b"', 'text(t) = ""', 'contains(t, "a")', "number(t) > 1", "is_number(t)", "t = given"],
  ["x >= n", "n = x", "x != n", "t < given", "given != t", 'contains(text(t), "ab")', 'starts_with(t, "a")'],
  ['t = "12"', "number(t) > 98", "number(t) = 7"],
  ['given = "a"', 'channel = "chat"', "b", "not b", 'llm: "Upset?"', "true"],
].flat();
const UPDATES = [
  ["n", "n + 1"],
  ["n", "0"],
  ["x", "x - 1"],
  ["x", "x + 1"],
  ["n", "x"],
  ["x", "n"],
  ["t", '"a"'],
  ["t", "given"],
  ["t", "null"],
  ["b", "n > 0"],
  ["x", "number(t)"],
];
const VALUES: Record<string, Value[]> = {
  number: [0, 1, 1.5, 2, 3],
  text: ["a", "b", "ab", "2", ""],
  boolean: [true, false],
};

export function smallFlow(pick: Pick): ProjectContext {
  const flowOf = (ids: string[], inner: boolean): StepDraft[] =>
    ids.map((id) => {
      const linksFor = (...exits: string[]): Record<string, string> =>
        Object.fromEntries(exits.flatMap((exit) => (pick([1, 1, 1, 1, 1, 0]) ? [[exit, pick(ids)]] : [])));
      const test = (): string =>
        pick([
          () => pick(TESTS),
          () => `(${pick(TESTS.slice(0, -2))}) ${pick(["and", "or"])} (${pick(TESTS)})`,
        ])();
      const conditions = [rule("first", test()), pick([rule("second", test()), words("second")])];
      const routing = (kind: string, config: object = {}, more: object = {}): StepDraft =>
        step(id, kind, config, linksFor("first", "second", "otherwise"), { conditions, ...more });
      const [variable, type] = pick([
        ["x", "number"],
        ["t", "text"],
        ["b", "boolean"],
      ]);
      const [target, value] = pick(UPDATES);
      const update = (): StepDraft =>
        step(
          id,
          "update-state",
          { updates: [{ variable: target, value }] },
          linksFor("done", pick(["failed", "done"])),
        );
      const anywhere = {
        ...pick([words("a"), rule("a", pick(TESTS))]),
        ...pick([{}, { goBack: [words("back")] }, { goBackWhenDone: true }]),
      };
      return pick([
        () => routing("branch"),
        () => routing("branch"),
        () => routing("conversation", { instruction: "Ask" }),
        () => routing("conversation", { instruction: "Ask", collect: [{ variable, type }] }, { anywhere }),
        () =>
          routing(
            "conversation",
            { instruction: "Ask" },
            { tools: [{ id: "t", kind: "set-variable", config: { variables: [{ variable, type }] } }] },
          ),
        () => routing("extract", { variables: [{ variable, type, choices: pick([[], ["a", "b"]]) }] }),
        () => (inner ? step(id, "return") : routing("subflow", { flow: "inner" })),
        update,
        update,
        () => ({ ...update(), anywhere }) as StepDraft,
        () => step(id, "transfer", { destination: "desk" }, linksFor(pick(["busy", "failed"]))),
        () => (inner ? update() : routing("agent", { prompt: "Help", carryOver: "everything" })),
        () =>
          step(
            id,
            "keypad",
            {
              prompt: fixed("Code?"),
              variable: "t",
              length: "exact",
              digits: pick([1, 2]),
              tries: 1,
              symbols: pick([false, false, true]),
            },
            linksFor("complete", "no_input"),
          ),
        () => step(id, "say", { line: fixed("{{t}}") }, linksFor("next")),
      ])();
    });
  const agent = step("agent", "agent", { goesStraightOn: true }, { next: "a" });
  const inner = [step("in", "start", {}, { next: "p" }), ...flowOf(["p", "q"], true)];
  return contextOf([agent, ...flowOf(["a", "b", "c", "d", "e"].slice(0, pick([3, 4, 5])), false)], {
    flows: [{ id: "inner", steps: inner }],
    destinations: [{ id: "desk", name: "Desk", live: "+14155550101" }],
    variables: [
      { name: "n", type: "number", initial: 0 },
      { name: "x", type: "number", initial: pick([null, 1]) },
      { name: "t", type: "text", initial: pick([null, "b"]) },
      { name: "b", type: "boolean", initial: false },
      { name: "given", type: "text", input: true },
      { name: "channel", type: "text", fact: "channel" },
    ],
  });
}

function everyMove(state: CallState): CallAction[] {
  const { request } = state.context;
  switch (request?.type) {
    case "listen":
      return [
        ...(request.keypad
          ? ["12", "07", "99", "*1"].map((digits): CallAction => ({
              type: "keys",
              party: request.party,
              digits,
            }))
          : [{ type: "say", party: request.party, text: "Hi" } as const]),
        { type: "time" },
      ];
    case "choice": {
      const sets = Object.entries({ x: "2", t: "a", b: "true" }).map(([name, value]) => ({
        tool: "set_workflow_variable",
        arguments: { name, value },
      }));
      return [
        {},
        ...request.choices.map(({ id }) => ({ choice: id })),
        ...(request.mayUseTools ? sets : []),
      ].map((answer) => answering(state, answer));
    }
    case "extract": {
      const given = request.wanted.flatMap(({ name, type }) =>
        (VALUES[type] ?? []).map((value) => ({ [name]: value })),
      );
      return [{}, ...given].map((values) => answering(state, { values }));
    }
    case "outside":
      return request.outcomes.map(({ id }) => answering(state, { outcome: id }));
    default:
      return [];
  }
}

/** Each exit that some call takes, as `step exit`, by trying every move in every state up to a limit. */
export function bruteForce(ctx: ProjectContext, mostStates: number): Set<string> {
  const program = compile(ctx);
  const taken = new Set<string>();
  const states = new Map<string, CallState>();
  const note = (reached: CallState, from = 0): void => {
    const { state } = settle(program, reached);
    for (const entry of traceOf(state, from))
      if (entry.type === "exit" && entry.exit) taken.add(`${entry.step} ${entry.exit}`);
    const { leg, request, setup, handOffs } = state.context;
    const key = JSON.stringify([{ ...leg, sees: 0 }, request?.type, setup.channel, handOffs]);
    if (request && states.size < mostStates && !states.has(key)) states.set(key, state);
  };
  for (const channel of ["phone", "chat"] as const)
    for (const given of [null, "a", "2"])
      note(
        startCall(program, {
          channel,
          direction: "inbound",
          startedAt: "2026-03-03T15:00:00Z",
          mode: "test",
          variables: { given },
        }),
      );
  for (const state of states.values())
    for (const move of everyMove(state))
      note(advance(program, state, timed(program, state, move, "test")), logLength(state.context.log));
  return taken;
}
