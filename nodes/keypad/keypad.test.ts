import { describe, expect, test } from "vitest";
import { fixed, problemsOf, contextOf, ScriptedCall, step } from "../scripted-call.testing.ts";
import { callWithTools, contextWithTools, tool, toolOutcome, whyWithheld } from "../tool-call.testing.ts";
import { keypadForm } from "./form.ts";

const SIX = { prompt: fixed("Type it."), digits: 6, variable: "account" };
const ends = ["complete", "incomplete", "no_input"];
const flow = (config = {}, more = {}, linked = ends) =>
  contextOf(
    [
      step("pad", "keypad", { ...SIX, ...config }, Object.fromEntries(linked.map((id) => [id, id]))),
      ...linked.map((id) => step(id, "end")),
    ],
    more,
  );
const play = (config = {}, setup = {}, more = {}) => new ScriptedCall(flow(config, more), setup);
const waitLeft = (call) => call.request.deadline - call.state.context.now;

describe("as a step", () => {
  test("words, a length and a variable are all that it needs, even before any agent", () =>
    expect(problemsOf(flow())).toEqual([]));
  test("the last digit completes the entry, which keeps its zeros", () => {
    const call = play().press("007").press("123");
    expect([call.step, call.variables.account]).toEqual(["complete", "007123"]);
  });
  test("three short entries are incomplete, and set nothing", () => {
    const call = play().press("12#").press("123").wait().press("#");
    expect([call.step, call.variables]).toEqual(["incomplete", {}]);
    expect(call.spoken.filter((line) => line === "Type it.")).toHaveLength(3);
  });
  test("a later try starts afresh", () =>
    expect(play().press("99#").press("123456").variables.account).toBe("123456"));
  test("silence on every try is no input, which ends the call if it has no link", () => {
    expect(play().wait().wait().wait().step).toBe("no_input");
    expect(new ScriptedCall(flow({ tries: 1 }, {}, ["complete"])).wait().endings).toEqual(["0:inactivity"]);
  });
  test("the finish key or a pause ends an entry of a valid length", () => {
    const range = { length: "range", shortest: 2, longest: 8 };
    expect(play(range).press("123#").variables.account).toBe("123");
    expect(play({ ...range, finishKey: "*" }).press("1#23*").variables.account).toBe("123");
    expect(
      play({ ...range, finishKey: "none" })
        .press("12#")
        .wait().variables.account,
    ).toBe("12");
  });
  test("a menu can take * as its key", () =>
    expect(play({ digits: 1, symbols: true }).press("*").variables.account).toBe("*"));
  test("a finish key pressed after a full entry does not corrupt the next one", () => {
    const ctx = contextOf([
      step("a", "keypad", SIX, { complete: "b" }),
      step("b", "keypad", { ...SIX, tries: 1, variable: "pin" }),
    ]);
    expect(new ScriptedCall(ctx).press("123456").press("#").press("654321").variables.pin).toBe("654321");
  });
  test("the overall timeout is 10 s from the end of the request, and the gap 3 s within it", () => {
    const call = play();
    const { deadline } = call.request;
    expect(waitLeft(call)).toBe(10_000);
    expect(waitLeft(call.press("1"))).toBe(3000);
    for (const before of [7000, 4500, 2000])
      call.input({ type: "keys", party: "caller", digits: "2", at: deadline - before });
    expect(call.request.deadline).toBe(deadline);
  });
  test("a stored timeout past the ceiling is capped when the call runs", () => {
    expect(waitLeft(play({ timeoutSeconds: 60 }))).toBe(14_000);
    expect(waitLeft(play({}, {}, { settings: { toolTimeoutSeconds: 5 } }))).toBe(4000);
  });
  test("digits typed over the request count, whether or not they cut it short", () => {
    for (const keysInterrupt of [true, false]) {
      const call = new ScriptedCall(flow({ keysInterrupt }), {}, false).press("12");
      expect(call.request.type).toBe(keysInterrupt ? "listen" : "speech");
      if (!keysInterrupt) call.answer();
      expect(call.press("3456").variables.account).toBe("123456");
    }
  });
  test("speech does not end the collection or get a reply", () => {
    const call = play().say("Hang on");
    expect([call.request.keypad.maxDigits, call.spoken]).toEqual([6, ["Type it."]]);
  });
  test("Quick preview gives 1234 and succeeds, but a reviewer's own 1234 is judged", () => {
    expect(play({}, { mode: "preview" }).variables.account).toBe("1234");
    expect(
      new ScriptedCall(flow({ tries: 1 }), { mode: "preview" }, false).answer().press("1234").wait().step,
    ).toBe("incomplete");
  });
  test.each([
    {},
    { digits: 1 },
    { digits: 32 },
    { finishKey: "none" },
    { length: "range", shortest: 3, longest: 9 },
  ])("its sample entries reach both outcomes with %j", (config) => {
    const fresh = () => play({ ...config, tries: 1 });
    const reached = fresh().request.keypad.examples.map((digits) => fresh().press(digits).wait().step);
    expect(new Set(reached)).toEqual(new Set(["complete", "incomplete"]));
  });
  test("a chat has no keypad, so it gives no input", () =>
    expect(play({}, { channel: "chat" }).step).toBe("no_input"));
  test.each([
    [{ digits: 0 }, {}, "out-of-range"],
    [{ digits: 33 }, {}, "out-of-range"],
    [{ length: "range", shortest: 5, longest: 4 }, {}, "keypad-length"],
    [{ timeoutSeconds: 15 }, {}, "keypad-timeout"],
    [{}, { toolTimeoutSeconds: 5 }, "keypad-timeout"],
    [{ gapSeconds: 10 }, {}, "keypad-gap"],
    [{ digits: 16 }, {}, "keypad-tight"],
  ])("%j under %j is %s", (config, settings, code) =>
    expect(problemsOf(flow(config, { settings }))).toContain(`${code}@pad`),
  );
  test("14 seconds is allowed by default", () =>
    expect(problemsOf(flow({ timeoutSeconds: 14 }))).toEqual([]));
});

describe("as a tool", () => {
  const asked = (more = {}) =>
    callWithTools([tool("keypad")]).useTool("capture_keypad", {
      prompt: "Your PIN, {{caller_number}}?",
      ...more,
    });
  test("its defaults have no problems", () =>
    expect(problemsOf(contextWithTools([tool("keypad")]))).toEqual([]));
  test("it speaks the model's words as they are, and returns up to 16 digits", () => {
    expect(asked().spoken.at(-1)).toBe("Your PIN, {{caller_number}}?");
    expect(asked().press("12345678901234567890").result).toBe("The caller entered 1234567890123456.");
  });
  test("complete, incomplete and no input differ", () => {
    const calls = [asked().press("42#"), asked({ expected_digits: 4 }).press("42#"), asked().wait()];
    expect(calls.map((call) => toolOutcome(call))).toEqual(ends);
  });
  test("an entry that the overall timeout cuts off is incomplete", () => {
    const call = asked();
    call.input({ type: "keys", party: "caller", digits: "12", at: call.request.deadline - 500 });
    expect(toolOutcome(call.wait())).toBe("incomplete");
  });
  test("the caller hears the whole request, and keys typed over it count", () => {
    const call = callWithTools([tool("keypad")]).say();
    call.settles = false;
    expect(call.useTool("capture_keypad", { prompt: "PIN?" }).press("12").request.type).toBe("speech");
    expect(call.answer().press("3#").result).toBe("The caller entered 123.");
  });
  test("keypresses interrupt an agent that speech may not, unless switched off", () => {
    const cut = (config) =>
      new ScriptedCall(contextWithTools([tool("keypad", config)], {}, { interruptible: false }), {}, false)
        .press("0")
        .entries("said")[0]?.interrupted;
    expect([cut({}), cut({ keysInterrupt: false })]).toEqual([true, undefined]);
  });
  test.each([{ prompt: " " }, { expected_digits: 17 }, { expected_digits: 0 }])("%j is refused", (args) =>
    expect(toolOutcome(asked(args))).toBe("refused"),
  );
  test("Quick preview gives 1234", () =>
    expect(
      callWithTools([tool("keypad")], { mode: "preview" }).useTool("capture_keypad", { prompt: "PIN?" })
        .result,
    ).toBe("The caller entered 1234."));
  test("it is phone only", () =>
    expect(whyWithheld(callWithTools([tool("keypad")], { channel: "chat" }))).toEqual(["Phone only"]));
});

test("the example words name no length, which the next field could contradict", () => {
  expect(keypadForm.prompt.placeholder).not.toMatch(/digit|\d/);
});
