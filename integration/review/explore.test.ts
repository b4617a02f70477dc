import { describe, expect, it } from "vitest";
import { fixed, rule, contextOf, step, words } from "../../nodes/scripted-call.testing.ts";
import { compile } from "../../engine/machine/program.ts";
import { replay } from "../../engine/run/recording.ts";
import { traceOf } from "../../engine/run/run.ts";
import { explore } from "../../engine/review/explore.ts";
import { Explorer } from "../../engine/review/explore/explorer.ts";
import { withExploredTests } from "../../engine/review/explored-tests.ts";
import { runTests } from "../../engine/review/run-test.ts";

const agent = (next, more = {}) => step("agent", "agent", { goesStraightOn: true }, { next }, more);
const end = step("end", "end");
const update = (id, variable, value, done) =>
  step(id, "update-state", { updates: [{ variable, value }] }, { done });
const extract = (id, variables, otherwise) =>
  step(
    id,
    "extract",
    { variables: Object.entries(variables).map(([variable, type]) => ({ variable, type })) },
    { otherwise },
  );
const branch = (id, rules, links = {}) =>
  step(
    id,
    "branch",
    {},
    { ...Object.fromEntries(rules.map((_, index) => [`r${index}`, "end"])), otherwise: "end", ...links },
    { conditions: rules.map((text, index) => rule(`r${index}`, text)) },
  );
const talk = (id, links, more = {}) =>
  step(id, "conversation", { instruction: "Talk" }, links, {
    conditions: Object.keys(links).map((exit) => words(exit)),
    ...more,
  });
const desk = { destinations: [{ id: "desk", name: "Desk", live: "+14155550101" }] };

/** The exits of `check` that are not covered, once the saved calls have been shown to pass. */
function leftOver(steps, more = {}) {
  const ctx = contextOf([...steps, end], more);
  const { exits, tests } = explore(ctx, { makesTests: true });
  const results = runTests(compile({ ...ctx, project: withExploredTests(ctx.project, tests) }));
  expect(results.flatMap(({ failures }) => failures)).toEqual([]);
  const left = exits.filter(({ step: id, status }) => id === "check" && status !== "covered");
  return Object.fromEntries(left.map(({ exit, reason }) => [exit, reason ?? "undecided"]));
}

describe("the explorer finds the values that rules need", () => {
  it.each([
    [
      "boundaries",
      { x: "number" },
      ["x < -40", "x = 17.25", "x > 1000 and x < 1001", "x * 3 + 1 = 2404", "x = null"],
    ],
    [
      "exact texts",
      { t: "text" },
      [
        't = "gold"',
        'lower(t) = "vip" and t != "vip"',
        'contains(t, "a1") and contains(t, "b2")',
        "length(t) = 11",
      ],
    ],
    ["casts", { t: "text" }, ["number(t) > 250", "bool(t)", "is_number(t) and number(t) < 0"]],
    [
      "combinations",
      { a: "number", b: "text", c: "boolean", d: "number" },
      ['a > 10 and b = "x" and not c and d = a + 7', 'a > 10 and b = "x"'],
    ],
  ])("for %s", (_, variables, rules) => {
    expect(leftOver([agent("ask"), extract("ask", variables, "check"), branch("check", rules)])).toEqual({});
  });

  it("from call inputs and facts", () => {
    const variables = [
      { name: "tier", input: true },
      { name: "hour", type: "number", fact: "hour" },
      { name: "way", fact: "direction" },
    ];
    const rules = [
      'tier = "gold" and way = "outbound"',
      "hour >= 22",
      'starts_with(caller_number, "+44")',
      "caller_number = null",
    ];
    expect(leftOver([branch("check", rules)], { variables })).toEqual({});
  });

  it("from the keypad, through a copy", () => {
    const keypad = step(
      "pin",
      "keypad",
      { prompt: fixed("PIN?"), variable: "pin", shortest: 6, longest: 6, digits: 6 },
      { complete: "copy" },
    );
    expect(
      leftOver([
        keypad,
        update("copy", "n", "number(pin) - 5", "check"),
        branch("check", ['pin = "007123"', "n = 900000"]),
      ]),
    ).toEqual({});
  });

  it("from the model's answers and its tools", () => {
    const tools = [{ id: "t", kind: "set-variable", config: { variables: [{ variable: "plan" }] } }];
    const rules = ['llm: "Age?" >= 65', 'plan = "family"'];
    expect(leftOver([agent("ask"), talk("ask", { on: "check" }, { tools }), branch("check", rules)])).toEqual(
      {},
    );
  });

  it("when two tools set one variable", () => {
    const tools = [
      { id: "u", kind: "update-state", config: { updates: [{ variable: "plan", value: '"basic"' }] } },
      { id: "x", kind: "extract", config: { variables: [{ variable: "plan" }] } },
    ];
    expect(
      leftOver([
        agent("ask"),
        talk("ask", { on: "check" }, { tools }),
        branch("check", ['plan = "family"', 'plan = "basic"']),
      ]),
    ).toEqual({});
  });

  it("keeping to the rules that were passed on the way", () => {
    const steps = [
      agent("ask"),
      extract("ask", { x: "number" }, "gate"),
      branch("gate", ["x > 50"], { r0: "check" }),
      branch("check", ["x < 52", "x < 40"]),
    ];
    expect(leftOver(steps)).toEqual({ r1: "Its rule is never true here." });
  });

  it("looping a counter as far as it must go, and no further", () => {
    const steps = [
      agent("ask"),
      talk("ask", { again: "count" }),
      update("count", "n", "n + 1", "check"),
      branch("check", ["n > 40", "n >= 40"], { otherwise: "ask" }),
    ];
    expect(leftOver(steps, { variables: [{ name: "n", type: "number", initial: 0 }] })).toEqual({
      r0: "Its rule is never true here.",
    });
  });

  it("from a copy that a loop makes on its first lap", () => {
    const steps = [
      branch("check", ['t = "a"'], { otherwise: "copy" }),
      update("copy", "t", "given", "check"),
    ];
    expect(leftOver(steps, { variables: [{ name: "given", input: true }] })).toEqual({});
  });

  it("taking a counter round a long loop", () => {
    const laps = Array.from({ length: 12 }, (_, index) =>
      talk(`t${index}`, {
        on: index < 11 ? `t${index + 1}` : "count",
        skip: `t${(index * 5) % 12}`,
        out: "check",
      }),
    );
    const steps = [
      agent("t0"),
      ...laps,
      update("count", "n", "n + 1", "t0"),
      branch("check", ["n >= 20"], { otherwise: "t0" }),
    ];
    expect(leftOver(steps, { variables: [{ name: "n", type: "number", initial: 0 }] })).toEqual({});
  });

  it("for a sum that only a huge number breaks, which is no finding", () => {
    const steps = [
      agent("ask"),
      extract("ask", { x: "number" }, "gate"),
      branch("gate", ["x != null"], { r0: "check" }),
      update("check", "y", "x + 1", "end"),
    ];
    expect(leftOver(steps)).toEqual({});
    expect(explore(contextOf([...steps, end])).findings).toEqual([]);
  });

  it("at open and closed hours and on holidays", () => {
    const hours = {
      hours: [{ days: ["sun"], opens: "02:00", closes: "02:30" }],
      holidays: [{ date: "2026-12-25" }],
    };
    expect(
      leftOver([step("check", "opening-hours", hours, { open: "end", closed: "end", holiday: "end" })]),
    ).toEqual({});
  });

  it("for every outcome of a transfer", () => {
    expect(leftOver([step("check", "transfer", { destination: "desk" }, { busy: "end" })], desk)).toEqual({});
  });
});

describe("an impossible exit has its reason", () => {
  const numbers = [agent("ask"), extract("ask", { a: "number", b: "number", c: "number" }, "gate")];

  it("for one variable against another", () => {
    const rules = ["a > b and b >= a", "a > b and b > c and c > 100", "a > b", "b < a", "a = b"];
    expect(
      leftOver([...numbers, branch("gate", [], { otherwise: "check" }), branch("check", rules)]),
    ).toEqual({
      r0: "Its rule can never be true.",
      r3: "Whenever its rule is true, the earlier rule “a > b” is true too and wins.",
    });
  });

  it("for a rule that contradicts an earlier step's, until a variable changes", () => {
    const check = branch("check", ["b > a", "a > 20 and c = 1"]);
    const gate = (to) => branch("gate", ["a > 10 and c = 1", "a > b"], { r1: to });
    const reason = "Its rule is never true after the rules on the way here.";
    expect(leftOver([...numbers, gate("check"), check])).toEqual({ r0: reason, r1: reason });
    expect(leftOver([...numbers, gate("more"), extract("more", { a: "number" }, "check"), check])).toEqual(
      {},
    );
  });

  it("for a text that holds another", () => {
    const rules = [
      'starts_with(t, "gold")',
      'contains(t, "gold")',
      'ends_with(t, "golden")',
      'contains(t, "old")',
    ];
    const left = leftOver([agent("ask"), extract("ask", { t: "text" }, "check"), branch("check", rules)]);
    expect(left).toEqual({ r2: expect.stringContaining("is true too and wins") });
  });

  it("for what a keypad cannot enter", () => {
    const keypad = (next, symbols) =>
      step(
        "pin",
        "keypad",
        { prompt: fixed("PIN?"), variable: "pin", length: "exact", digits: 4, symbols },
        { complete: next },
      );
    const rules = [
      "number(pin) > 9999",
      "number(pin) > 9998",
      'pin = "12"',
      "number(pin) = 12",
      "number(pin) < 0",
    ];
    const left = leftOver([keypad("check", false), branch("check", rules)]);
    expect(left).toEqual(
      Object.fromEntries(["r0", "r2", "r4"].map((id) => [id, "Its rule is never true here."])),
    );
    const cast = update("check", "n", "number(pin)", "end");
    expect(leftOver([keypad("check", false), cast])).toEqual({ failed: "None of its updates can fail." });
    expect(leftOver([keypad("check", true), cast])).toEqual({});
  });

  it("for a fifth agent, which traps the caller with the fourth", () => {
    const ids = ["a", "b", "c", "d", "check", "end"];
    const agents = ids
      .slice(0, -1)
      .map((id, index) =>
        step(id, "agent", { greeting: fixed("Hi") }, { on: ids[index + 1] }, { conditions: [words("on")] }),
      );
    expect(leftOver(agents).on).toBe("Every call has used up its 3 hand-offs before it comes here.");
    expect(
      explore(contextOf([...agents, end])).findings.map(({ code, step: id }) => `${code}@${id}`),
    ).toEqual(["caller-trapped@d", "hand-off-limit@check"]);
  });

  it("in rules", () => {
    const rules = ["x > 5", "x > 10", "x < 1 and x > 2", 'mode = "b"', "x +", "late = 1"];
    const steps = [
      agent("ask"),
      extract("ask", { x: "number" }, "check"),
      branch("check", rules),
      update("after", "late", "1", "end"),
    ];
    expect(leftOver(steps, { variables: [{ name: "mode", initial: "a" }] })).toEqual({
      r1: "Whenever its rule is true, the earlier rule “x > 5” is true too and wins.",
      r2: "Its rule can never be true.",
      r3: 'Its rule is never true here: mode can only be "a".',
      r4: "Its rule has a mistake, so it always counts as false.",
      r5: "Its rule is never true here: late is never set before it.",
    });
  });

  it("for a counter that only ever goes up", () => {
    const steps = [
      agent("ask"),
      talk("ask", { again: "count" }),
      update("count", "n", "n + 1", "check"),
      branch("check", ["n < 1"], { otherwise: "ask" }),
    ];
    expect(leftOver(steps, { variables: [{ name: "n", type: "number", initial: 0 }] })).toEqual({
      r0: "Its rule is never true here.",
    });
  });

  it("in links and settings", () => {
    expect(leftOver([step("check", "say", { line: fixed("Hi") })])).toEqual({ next: "It is not linked." });
    expect(leftOver([step("bye", "end"), step("check", "say", {}, { next: "end" })])).toEqual({
      next: "No link leads to check from Start.",
    });
    const destinations = [{ id: "desk", name: "Desk", live: "" }];
    expect(leftOver([step("check", "transfer", { destination: "desk" })], { destinations }).connected).toBe(
      "Its destination has no number that can be dialled.",
    );
    expect(
      leftOver([agent("check"), talk("check", { on: "end" })], { settings: { longestCallSeconds: 20 } }),
    ).toEqual({
      silence: "The call reaches its longest duration before the silence runs out.",
    });
  });

  it("and what can be neither taken nor disproved is undecided", () => {
    expect(
      leftOver([agent("ask"), extract("ask", { x: "number" }, "check"), branch("check", ["x * x < 0"])]),
    ).toEqual({ r0: "undecided" });
  });
});

describe("findings", () => {
  const first = (id, links) =>
    step(id, "agent", { greeting: fixed("Hi") }, links, {
      conditions: Object.keys(links).map((exit) => words(exit)),
    });
  const greet = step("greet", "say", { line: fixed("Hello {{name}}") }, { next: "end" });

  it.each([
    ["caller-trapped", "a", [agent("a"), talk("a", { on: "b" }), talk("b", { on: "a" })]],
    ["endless-loop", "a", [step("a", "branch", {}, { otherwise: "a" })]],
    ["dead-end", "a", [step("a", "say", { line: fixed("Hi") })]],
    [
      "left-in-silence",
      "a",
      [step("a", "keypad", {}, { complete: "end", incomplete: "end", no_input: "end" })],
    ],
    ["transfer-nowhere", "a", [step("a", "transfer", { destination: "desk" })]],
    ["recording-paused", "a", [step("a", "stop-recording", {}, { done: "end", failed: "end" })]],
    [
      "formula-fails",
      "check",
      [
        agent("ask"),
        extract("ask", { x: "number" }, "gate"),
        branch("gate", ["x != null"], { r0: "check" }),
        branch("check", ["10 / x > 1"]),
      ],
    ],
    [
      "unset-variable",
      "greet",
      [
        first("a", { known: "set", other: "b" }),
        update("set", "name", '"Ada"', "c"),
        talk("b", { on: "c" }),
        talk("c", { on: "greet" }),
        greet,
      ],
    ],
    [
      "rule-beaten",
      "check",
      [
        agent("ask"),
        extract("ask", { t: "text" }, "check"),
        branch("check", ['text(t) != ""', 'text(t) = "gold"']),
      ],
    ],
    ["hand-off-limit", "a", [first("a", { on: "b", bye: "end" }), first("b", { on: "a" })]],
  ])("%s comes with a call that shows it", (code, id, steps) => {
    const ctx = contextOf([...steps, end], desk);
    const { findings } = explore(ctx);
    expect(findings.map((finding) => `${finding.code}@${finding.step}`)).toEqual([`${code}@${id}`]);
    expect(traceOf(replay(compile(ctx), findings[0].example))).toContainEqual(
      expect.objectContaining({ type: "step", step: id }),
    );
  });

  it("are absent from a sound flow", () => {
    const steps = [
      first("a", { pay: "stop" }),
      step("stop", "stop-recording", {}, { done: "go" }),
      step("go", "resume-recording", {}, { done: "end" }),
      end,
    ];
    expect(explore(contextOf(steps)).findings).toEqual([]);
  });
});

it("saves a call that the agent ends with its tool", () => {
  const tools = [{ id: "bye", kind: "end", config: {} }];
  const { tests } = explore(contextOf([step("a", "agent", { greeting: fixed("Hi") }, {}, { tools })]), {
    makesTests: true,
  });
  expect(tests.map(({ name }) => name)).toContain("a uses end_call (the agent hung up)");
});

it("replaces the calls that it saved before, and keeps the reviewer's", () => {
  const ctx = contextOf([agent("a"), talk("a", { on: "end" }), end], {
    tests: [{ id: "explored-1", name: "Mine" }],
  });
  const { tests } = explore(ctx, { makesTests: true });
  const saved = withExploredTests(withExploredTests(ctx.project, tests), tests).tests;
  expect(new Set(saved.map(({ id }) => id)).size).toBe(saved.length);
  expect(saved.map(({ name }) => name)).toEqual([
    "Mine",
    "a → Otherwise (nobody spoke)",
    "a → on (the agent hung up)",
  ]);
});

it("places outbound calls for an agent that listens for voicemail", () => {
  const tools = [{ id: "machine", kind: "voicemail", config: {} }];
  const explorer = new Explorer(contextOf([step("a", "agent", { greeting: fixed("Hi") }, {}, { tools })]));
  explorer.run();
  const endings = explorer.tree.nodes.map(({ state }) => state.context.ending?.reason);
  expect(endings).toContain("voicemail_reached");
});

it("finds what goes wrong only on an outbound call", () => {
  const ctx = contextOf(
    [
      step(
        "a",
        "update-state",
        { updates: [{ variable: "n", value: 'if way = "outbound" then 1 / 0 else 1' }] },
        { done: "end", failed: "end" },
      ),
      end,
    ],
    {
      variables: [{ name: "way", type: "text", fact: "direction" }],
    },
  );
  expect(explore(ctx).findings.map(({ code, example }) => [code, example.setup.direction])).toEqual([
    ["formula-fails", "outbound"],
  ]);
});
