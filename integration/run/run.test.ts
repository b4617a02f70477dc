import { describe, expect, test } from "vitest";
import {
  fixed,
  rule,
  contextOf,
  ScriptedCall,
  SETUP,
  step,
  words,
} from "../../nodes/scripted-call.testing.ts";
import { describeEntry } from "../../engine/call/describe.ts";
import { createRecording, loadRecording, replay } from "../../engine/run/recording.ts";
import { traceOf } from "../../engine/run/run.ts";

const end = step("end", "end");
const desk = (links = {}, more = {}, config = {}) =>
  step("desk", "agent", { greeting: fixed("Hello."), ...config }, links, more);
const straight = (next) => step("desk", "agent", { goesStraightOn: true }, { next });
const talk = (id, links = {}, more = {}) => step(id, "conversation", { instruction: id }, links, more);
const say = (id, next, more) => step(id, "say", { line: fixed(id) }, next ? { next } : {}, more);

describe("after a caller's turn", () => {
  const ctx = (tries, links = {}) =>
    contextOf(
      [
        desk(
          { w: "a", many: "b", broken: "a", ...links },
          {
            conditions: [
              words("w"),
              words("unlinked"),
              rule("broken", "unset > 1"),
              rule("many", "tries >= 3"),
            ],
          },
        ),
        say("a", "end"),
        say("b", "end"),
        end,
      ],
      {
        variables: [
          { name: "tries", type: "number", initial: tries },
          { name: "unset", type: "number" },
        ],
      },
    );

  test("rules come before the model's choice, and explain themselves", () => {
    const call = new ScriptedCall(ctx(3)).say();
    expect(call.trace.map(describeEntry)).toContain("Took tries ≥ 3 because tries (3) >= 3");
    expect(call.spoken.at(-1)).toBe("b");
  });

  test("a rule that cannot be evaluated counts as false, and the trace says why", () => {
    expect(new ScriptedCall(ctx(0)).say().entries("note")).toMatchObject([
      { code: "rule-failed", text: expect.stringContaining("unset") },
    ]);
  });

  test("an unlinked exit is never offered or taken", () => {
    const call = new ScriptedCall(ctx(0)).say();
    expect(call.request.choices.map(({ id }) => id)).toEqual(["w"]);
    expect(call.answer({ choice: "unlinked" }).step).toBe("desk");
  });

  test("otherwise is taken if it is linked; else the agent replies and stays", () => {
    expect(new ScriptedCall(ctx(0, { otherwise: "b" })).say().answer().spoken.at(-1)).toBe("b");
    expect(new ScriptedCall(ctx(0)).say().answer().entries("said").at(-1)).toMatchObject({
      who: "agent",
      placeholder: true,
    });
  });

  test("collected variables are filled before the rules run, and what is not found stays", () => {
    const collect = [{ variable: "age", type: "number" }, { variable: "name" }];
    const ask = step(
      "ask",
      "conversation",
      { opening: "Age?", collect },
      { adult: "end" },
      { conditions: [rule("adult", "age >= 18")] },
    );
    const call = new ScriptedCall(contextOf([straight("ask"), ask, end]))
      .say()
      .answer({ values: { age: "many", name: "Ada" } });
    expect([call.step, call.notes[0]]).toEqual(["ask", "bad-value"]);
    expect(call.say().answer({ values: { age: 30 } }).variables).toEqual({ name: "Ada", age: 30 });
    expect(call.step).toBe("end");
  });

  test("a conversation can leave after any reply, ahead of from-anywhere steps, or without waiting", () => {
    const flow = (leaves) =>
      contextOf([
        straight("ask"),
        step("ask", "conversation", { instruction: "Ask", leaves }, { next: "end" }),
        end,
        say("help", "end", { anywhere: words("help") }),
      ]);
    expect(new ScriptedCall(flow("reply")).say().step).toBe("end");
    expect(new ScriptedCall(flow("immediately")).step).toBe("end");
  });

  test("a model cannot call tools for ever in one turn", () => {
    const tools = [{ id: "u", kind: "update-state", config: { updates: [{ variable: "a", value: "1" }] } }];
    const call = new ScriptedCall(contextOf([desk({}, { tools })])).say();
    while (call.request.type === "choice") call.answer({ tool: "update_state" });
    expect(call.entries("tool")).toHaveLength(10);
  });
});

describe("time", () => {
  test("silence gets one reminder after 10 seconds, then ends the call", () => {
    const call = new ScriptedCall(contextOf([desk()]));
    const { now } = call.state.context;
    expect(call.wait().entries("note")).toMatchObject([{ code: "silence", at: now + 10_000 }]);
    expect(call.wait().endings).toEqual(["0:inactivity"]);
  });

  test("silence takes its exit if that is linked, by the step's own rule", () => {
    const call = new ScriptedCall(
      contextOf([desk({ silence: "end" }, { silence: { reminders: 0, remindAfterSeconds: 4 } }), end]),
    );
    expect(call.request.deadline - call.state.context.now).toBe(4000);
    expect(call.wait().endings).toEqual(["0:agent_hangup"]);
  });

  test("a call has a longest duration", () => {
    const call = new ScriptedCall(contextOf([desk()], { settings: { longestCallSeconds: 30 } }));
    while (call.request) call.say();
    expect(call.entries("ended")).toMatchObject([{ reason: "max_duration_reached", at: 30_000 }]);
  });

  test("a loop that never waits is stopped, and its steps are named", () => {
    const ctx = contextOf([
      say("before", "a"),
      step("a", "branch", {}, { otherwise: "b" }),
      step("b", "branch", {}, { otherwise: "a" }),
    ]);
    expect(new ScriptedCall(ctx).state.context.ending).toEqual({
      reason: "endless_loop",
      detail: "These steps loop without waiting for anyone: a, b.",
    });
  });

  test("a long straight run is no loop", () => {
    const steps = Array.from({ length: 1500 }, (_, index) =>
      step(`b${index}`, "branch", {}, { otherwise: index < 1499 ? `b${index + 1}` : "end" }),
    );
    expect(new ScriptedCall(contextOf([...steps, end])).endings).toEqual(["0:agent_hangup"]);
  });

  test("the caller can speak first, and the agent begins anyway if they do not", () => {
    const ctx = contextOf([step("start", "start", { speaksFirst: "caller" }, { next: "desk" }), desk()]);
    expect(new ScriptedCall(ctx).spoken).toEqual([]);
    expect(new ScriptedCall(ctx).wait().spoken).toEqual(["Hello."]);
  });
});

describe("speech", () => {
  test("a value that holds braces stays text, and an unset variable gives empty text and a note", () => {
    const ctx = contextOf([step("s", "say", { line: fixed("{{a}}|{{b}}|") })], {
      variables: [{ name: "a", initial: "{{b}}" }, { name: "b" }],
    });
    const call = new ScriptedCall(ctx);
    expect([call.spoken, call.notes[0]]).toEqual([["{{b}}||"], "unset-variable"]);
  });

  test("the caller can hang up in the middle of a line", () => {
    const call = new ScriptedCall(contextOf([desk()]), {}, false).hangUp();
    expect([call.entries("said")[0].interrupted, call.endings, call.request]).toEqual([
      true,
      ["0:user_hangup"],
      null,
    ]);
  });

  test("words spoken over a question count as the reply to it", () => {
    const flow = (interruptible) =>
      contextOf([desk({ w: "end" }, { conditions: [words("w")] }, { interruptible }), end]);
    expect(new ScriptedCall(flow(true), {}, false).say().request.type).toBe("choice");
    const patient = new ScriptedCall(flow(false), {}, false).say();
    expect([patient.request.type, patient.answer().request.type]).toEqual(["speech", "choice"]);
  });

  test("every agent is told the date, weekday and time in its zone", () => {
    expect(new ScriptedCall(contextOf([desk({}, {}, { timezone: "Asia/Tokyo" })])).view.system).toContain(
      "Wednesday, March 4, 2026 at 12:00 AM (Asia/Tokyo)",
    );
  });
});

describe("subflows and from-anywhere steps", () => {
  const inner = {
    id: "f",
    name: "F",
    steps: [
      step("in", "start", {}, { next: "ask" }),
      talk("ask", { ok: "out" }, { conditions: [words("ok")] }),
      step("out", "return"),
    ],
  };
  const runs = (id, next) => step(id, "subflow", { flow: "f" }, { otherwise: next });
  const ctx = (extra) =>
    contextOf([straight("one"), runs("one", "two"), runs("two", "end"), end, ...extra], { flows: [inner] });

  test("a subflow comes back to whichever step ran it", () => {
    expect(new ScriptedCall(ctx([])).choose("ok").choose("ok").path.slice(2)).toEqual([
      "one",
      "in",
      "ask",
      "out",
      "one",
      "two",
      "in",
      "ask",
      "out",
      "two",
      "end",
    ]);
  });

  test("a way back resumes the interrupted step inside its subflow", () => {
    const call = new ScriptedCall(
      ctx([talk("help", {}, { anywhere: { ...words("help"), goBack: [words("done")] } })]),
    );
    expect(call.choose("anywhere:help").choose("done").step).toBe("ask");
    expect(call.choose("ok").path).toContain("two");
  });

  test("a step can go back by itself, and then cools down", () => {
    const call = new ScriptedCall(
      ctx([say("hours", undefined, { anywhere: { ...words("hours"), goBackWhenDone: true, coolDown: 2 } })]),
    );
    const offered = () => call.say().request.choices.map(({ id }) => id);
    expect(call.choose("anywhere:hours").step).toBe("ask");
    expect(offered()).toEqual(["ok"]);
    call.choose("ok");
    expect(offered()).toEqual(["ok", "anywhere:hours"]);
  });

  test("a call can start at any step, with the agent and the subflow that it would be in", () => {
    const call = new ScriptedCall(ctx([]), { startAt: "ask" });
    expect(call.state.context.leg).toMatchObject({ agent: "desk", subflows: ["one"] });
    expect(call.choose("ok").path).toContain("two");
  });
});

describe("dead ends", () => {
  test("the agent stays on the line", () => {
    const call = new ScriptedCall(contextOf([straight("a"), say("a")]));
    expect([call.notes, call.request.type]).toEqual([["dead-end"], "listen"]);
  });

  test("with no agent, or no Start, the call ends", () => {
    expect(new ScriptedCall(contextOf([say("a")])).endings).toEqual(["0:dead_end"]);
    const ctx = contextOf([end]);
    ctx.project.flows[0].steps.shift();
    expect(new ScriptedCall(ctx).state.context.ending.detail).toBe("The flow has no Start step.");
  });
});

test("a recording replays to the same trace", () => {
  const call = new ScriptedCall(contextOf([desk({ w: "end" }, { conditions: [words("w")] }), end]))
    .wait()
    .say()
    .answer()
    .choose("w");
  const loaded = loadRecording(JSON.parse(JSON.stringify(createRecording(SETUP, call.inputs))));
  expect(traceOf(replay(call.program, loaded.value))).toEqual(call.trace);
  expect(loadRecording({ ...loaded.value, inputs: [{ type: "say", party: "caller", at: 1 }] }).message).toBe(
    "The recording is damaged: inputs[0].text is missing.",
  );
});
