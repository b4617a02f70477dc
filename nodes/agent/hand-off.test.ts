import { describe, expect, test } from "vitest";
import { fixed, problemsOf, contextOf, ScriptedCall, step, words } from "../scripted-call.testing.ts";

function pair(second = {}, destination = {}) {
  const tools = [{ id: "t", kind: "transfer-tool", config: { destinations: ["d"] } }];
  return contextOf(
    [
      step(
        "first",
        "agent",
        { greeting: fixed("First here."), voice: "alto" },
        { go: "second", again: "first", bye: "end" },
        { conditions: [words("go"), words("again"), words("bye")], tools },
      ),
      step(
        "second",
        "agent",
        { greeting: fixed("Second here, {{name}}."), voice: "bass", ...second },
        { back: "first" },
        { conditions: [words("back")] },
      ),
      step("end", "end"),
    ],
    {
      variables: [{ name: "name", initial: "Ada" }],
      destinations: [{ id: "d", name: "Specialist", type: "agent", live: "second", ...destination }],
    },
  );
}
const seen = (call) => call.view.messages.map(({ text }) => text);

describe.each([
  ["a link", (call) => call.choose("go")],
  ["the tool", (call) => call.useTool("transfer_call", { destination: "Specialist" })],
])("a hand-off by %s", (_, handOff) => {
  const play = (second, setup) => handOff(new ScriptedCall(pair(second), setup).say("My secret"));

  test("changes the voice, carries variables and rings nothing", () => {
    const call = play();
    expect([call.state.context.leg.voice, call.spoken.at(-1), call.entries("outside")]).toEqual([
      "bass",
      "Second here, Ada.",
      [],
    ]);
  });

  test("carries a summary by default", () => {
    const call = play();
    expect(call.view.system).toContain("first's summary");
    expect(seen(call)).toEqual(["Second here, Ada."]);
  });

  test("carries nothing, or the whole conversation", () => {
    expect(play({ carryOver: "nothing" }).view.system).not.toContain("summary");
    expect(seen(play({ carryOver: "everything" }))).toContain("My secret");
  });

  test.each([
    [{ published: false }, "not published"],
    [{ channels: ["chat"] }, "phone switched off"],
  ])("fails for a receiver with %o, and the first agent keeps the call", (second, cause) => {
    const call = play(second);
    expect(call.state.context.leg.agent).toBe("first");
    expect(seen(call).join()).toMatch(new RegExp(`hand-off to (second|Specialist) failed.*${cause}`));
  });

  test("in chat skips the greeting and answers the visitor's last message at once", () => {
    const call = play({ carryOver: "nothing" }, { channel: "chat" });
    expect(call.spoken).not.toContain("Second here, Ada.");
    expect(seen(call)[0]).toBe("My secret");
    expect(call.view.messages.at(-1).role).toBe("assistant");
  });
});

test("the first agent and a link back to the same agent are not hand-offs", () => {
  const call = new ScriptedCall(pair()).choose("again").choose("again");
  expect(call.state.context.handOffs).toBe(0);
  expect(call.spoken.filter((line) => line === "First here.")).toHaveLength(1);
});

test("the fourth hand-off is refused", () => {
  const call = new ScriptedCall(pair()).choose("go").choose("back").choose("go").choose("back");
  expect([call.state.context.handOffs, call.state.context.leg.agent, call.step]).toEqual([
    3,
    "second",
    "second",
  ]);
  expect(seen(call).join()).toContain("already been handed off 3 times");
});

test("what was held back stays hidden from every later agent", () => {
  const ctx = pair({ carryOver: "nothing" });
  ctx.project.flows[0].steps[1].config.carryOver = "everything";
  expect(seen(new ScriptedCall(ctx).say("My secret").choose("go").choose("back"))).not.toContain("My secret");
});

test("a destination's carry-over overrides the receiver's", () => {
  const call = new ScriptedCall(pair({}, { carryOver: "everything" }))
    .say("My secret")
    .useTool("transfer_call", { destination: "Specialist" });
  expect(seen(call)).toContain("My secret");
});

test("a call can be pointed straight at an agent", () => {
  const call = new ScriptedCall(pair(), { pointedAt: "second" });
  expect([call.path, call.state.context.handOffs]).toEqual([["second"], 0]);
});

test("a receiver that is not published is a warning", () => {
  expect(problemsOf(pair({ published: false }))).toEqual(["handoff-will-fail@second"]);
});

test("a failure returns to the agent who was handed the call, even if it went straight on", () => {
  const ctx = contextOf([
    step("first", "agent", {}, { go: "second" }, { conditions: [words("go")] }),
    step("second", "agent", { goesStraightOn: true }, { next: "third", silence: "third" }),
    step("third", "agent", { published: false }),
  ]);
  const call = new ScriptedCall(ctx).choose("go");
  expect([call.step, call.state.context.leg.agent]).toEqual(["second", "second"]);
  expect(call.wait().wait().endings).toEqual(["0:inactivity"]);
});
