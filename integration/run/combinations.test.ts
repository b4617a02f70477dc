import { describe, expect, test } from "vitest";
import {
  fixed,
  problemsOf,
  contextOf,
  ScriptedCall,
  step,
  words,
} from "../../nodes/scripted-call.testing.ts";
import { callWithTools, contextWithTools, tool, toolOutcome } from "../../nodes/tool-call.testing.ts";

const billing = { destinations: [{ id: "d", name: "Billing", live: "+14155550132" }] };
const agent = (id, links = {}, more = {}, config = {}) =>
  step(id, "agent", { greeting: fixed("Hello"), ...config }, links, {
    conditions: Object.keys(links).map((exit) => words(exit)),
    ...more,
  });
const talk = (id, next, more = {}) =>
  step(id, "conversation", { instruction: id }, { on: next }, { conditions: [words("on")], ...more });
const transfer = (links = {}, more = {}, config = {}) =>
  step("transfer", "transfer", { destination: "d", ...config }, links, more);
const keypad = (id, links, config = {}) =>
  step(id, "keypad", { prompt: fixed("Type it"), variable: "entry", ...config }, links);
const anywhere = (more = {}) => ({ anywhere: { type: "words", text: "They ask", ...more } });
const subflow = (...steps) => ({
  flows: [{ id: "f", name: "F", steps: [step("in", "start", {}, { next: steps[0].id }), ...steps] }],
});
const end = step("end", "end");

describe("digits keyed while recording is paused", () => {
  const CARD = "4242424242424242";
  const seen = (call) => JSON.stringify([call.view.system, call.view.messages, call.request]);

  test("reach the flow, but no prompt, choice or transcript that a model is given", () => {
    const ctx = contextOf([
      agent("desk", { pay: "stop" }),
      step("stop", "stop-recording", {}, { done: "card" }),
      keypad("card", { complete: "resume" }, { digits: 16 }),
      step("resume", "resume-recording", {}, { done: "read" }),
      step("read", "say", { line: fixed("You typed {{entry}}") }, { next: "check" }),
      step(
        "check",
        "conversation",
        { instruction: "Confirm {{entry}}" },
        { ok: "end" },
        { conditions: [words("ok", "{{entry}} is right")] },
      ),
      end,
    ]);
    const call = new ScriptedCall(ctx).choose("pay").outcome("done");
    for (const key of CARD) call.press(key);
    call.outcome("done").say("Yes, 4242 4242 4242 4242");
    expect([call.variables.entry, call.request.type]).toEqual([CARD, "choice"]);
    expect(call.spoken).toContain(`You typed ${CARD}`);
    expect(seen(call)).not.toMatch(/4242|pressed \d/);
  });

  test("are not asked for again on the record when a later step fails", () => {
    const steps = [
      agent("desk", { pay: "stop" }),
      step("stop", "stop-recording", {}, { done: "card" }),
      keypad("card", { complete: "code" }),
      keypad("code", { complete: "resume" }),
      step("resume", "resume-recording", {}, { done: "transfer" }),
      transfer(),
    ];
    const call = new ScriptedCall(contextOf(steps, billing)).choose("pay").outcome("done");
    expect(call.press("1234").press("5678").outcome("done").outcome("busy").step).toBe("desk");
  });

  test("are counted for an agent that asked for them, and kept for its other tools", () => {
    const call = callWithTools([tool("recording"), tool("keypad", { keepIn: "card" })])
      .useTool("pause_recording")
      .outcome("done")
      .useTool("capture_keypad", { prompt: "Your card, please" })
      .press(CARD);
    expect([call.result, call.variables.card]).toEqual([expect.stringContaining("16 digits"), CARD]);
    expect(seen(call)).not.toContain("4242");
  });
});

describe("keys at awkward moments", () => {
  const flow = (next) =>
    contextOf([agent("desk", { go: "pin" }), keypad("pin", { complete: next.id }), next, end]);

  test("the finish key after a full entry is no reply to the next step", () => {
    const ask = step("ask", "conversation", { instruction: "Ask", leaves: "reply" }, { next: "end" });
    const call = new ScriptedCall(flow(ask)).choose("go").press("1234").press("#");
    expect([call.step, call.request.type]).toEqual(["ask", "listen"]);
  });

  test("a finish key long after a full entry counts", () => {
    const call = new ScriptedCall(flow(keypad("more", { incomplete: "end" }, { tries: 1 })));
    call.choose("go").press("1234");
    call.input({ type: "keys", party: "caller", digits: "#", at: call.state.context.now + 6000 });
    expect(call.step).toBe("end");
  });

  test("keys pressed while a transfer rings do not answer the menu that follows its failure", () => {
    const steps = [transfer({ failed: "menu" }), keypad("menu", { complete: "end" }, { digits: 1 }), end];
    const call = new ScriptedCall(contextOf(steps, billing)).press("0").outcome("busy");
    expect([call.step, call.variables.entry]).toEqual(["menu", undefined]);
  });
});

describe("returning to the agent", () => {
  test("a finished subflow is opened again, and its Return still leads on", () => {
    const steps = [
      agent("desk", { go: "verify" }),
      step("verify", "subflow", { flow: "f" }, { otherwise: "transfer" }),
      transfer(),
    ];
    const ctx = contextOf(steps, { ...billing, ...subflow(talk("ask", "out"), step("out", "return")) });
    const call = new ScriptedCall(ctx).choose("go").choose("on").outcome("busy");
    expect([call.step, call.request.type]).toEqual(["ask", "listen"]);
    expect(call.choose("on").outcome("answered").endings).toEqual(["0:call_transfer"]);
  });

  test("it never goes to a step of an earlier agent", () => {
    const second = step("second", "agent", { goesStraightOn: true }, { next: "transfer" });
    const ctx = contextOf([agent("desk", { go: "ask" }), talk("ask", "second"), second, transfer()], billing);
    const call = new ScriptedCall(ctx).choose("go").choose("on").outcome("busy");
    expect([call.step, call.state.context.leg.agent]).toEqual(["second", "second"]);
  });

  test("it ends an interruption that failed, so a later step does not go back", () => {
    const last = step("last", "say", { line: fixed("Noted") });
    const steps = [agent("desk", { go: "last" }), last, transfer({}, anywhere({ goBackWhenDone: true }))];
    const call = new ScriptedCall(contextOf(steps, billing)).choose("anywhere:transfer").outcome("busy");
    expect([call.step, call.choose("go").step]).toEqual(["desk", "last"]);
  });

  test("it keeps an interruption that had waited, with its way back", () => {
    const help = talk("help", "transfer", anywhere({ goBack: [words("back")] }));
    const call = new ScriptedCall(contextOf([agent("desk"), help, transfer()], billing));
    call.choose("anywhere:help").choose("on").outcome("busy");
    expect([call.step, call.choose("back").step]).toEqual(["help", "desk"]);
  });
});

describe("a destination that is an agent", () => {
  const more = { destinations: [{ id: "d", name: "Sales", type: "agent", live: "real", test: "trial" }] };
  const receivers = [agent("real", { bye: "end" }), agent("trial", { bye: "end" }), end];
  const tools = [tool("transfer-tool", { destinations: ["d"] })];

  test.each([
    ["simulation", "trial"],
    ["live", "real"],
  ])("in %s mode is its %s agent, by a step or by the tool", (mode, expected) => {
    const byStep = contextOf([agent("desk", { go: "transfer" }), transfer(), ...receivers], more);
    const byTool = contextOf([agent("desk", {}, { tools }), ...receivers], more);
    expect(new ScriptedCall(byStep, { mode }).choose("go").step).toBe(expected);
    expect(new ScriptedCall(byTool, { mode }).useTool("transfer_call", { destination: "Sales" }).step).toBe(
      expected,
    );
    expect([...problemsOf(byStep), ...problemsOf(byTool)]).toEqual([]);
  });

  test("must not be bypassed by a link from Handed off", () => {
    const ctx = contextOf(
      [agent("desk", { go: "transfer" }), transfer({ connected: "end" }), ...receivers],
      more,
    );
    expect(problemsOf(ctx)).toContain("destination-link@transfer");
  });
});

describe("briefings", () => {
  const briefed = (briefer, setup = {}, more = {}) => {
    const steps = [
      agent("desk", { go: "transfer" }),
      transfer({ briefing: "briefer" }, {}, { mode: "agentic", onTimeout: "bridge" }),
      ...briefer,
    ];
    return new ScriptedCall(contextOf(steps, { ...billing, ...more }), setup)
      .choose("go")
      .outcome("answered");
  };
  const briefer = (links, more) => agent("briefer", links, more, { isTransferAgent: true });

  test("voicemail that a transfer agent detects is the transfer's outcome", () => {
    const call = briefed(
      [briefer({ yes: "bridge" }, { tools: [tool("voicemail")] }), step("bridge", "bridge")],
      { direction: "outbound" },
    );
    expect(call.useTool("voicemail_detected").variables.transfer_outcome).toBe("voicemail");
  });

  test("a tool works in a subflow of a briefing, and Return stays on the second leg", () => {
    const inner = subflow(talk("ask", "out", { tools: [tool("keypad")] }), step("out", "return"));
    const steps = [
      briefer({ yes: "run" }),
      step("run", "subflow", { flow: "f" }, { otherwise: "bridge" }),
      step("bridge", "bridge"),
    ];
    const call = briefed(steps, {}, inner)
      .choose("yes")
      .useTool("capture_keypad", { prompt: "PIN?" })
      .press("12#");
    expect(call.result).toBe("The caller entered 12.");
    expect(call.choose("on").endings).toEqual(["1:transfer_bridged", "0:call_transfer"]);
  });

  test("when the longest duration ties with the briefing's timer, nothing is bridged", () => {
    const { deadline } = briefed([briefer({})]).state.context.leg;
    const call = briefed([briefer({})], {}, { settings: { longestCallSeconds: deadline / 1000 } });
    call.input({ type: "time", at: deadline });
    expect(call.endings).toEqual(["0:max_duration_reached", "1:transfer_cancelled"]);
  });
});

test("a call sends five texts, however it is handed off", () => {
  const call = callWithTools([tool("send-text", { message: fixed("Hi") })]);
  for (let sent = 0; sent < 5; sent++)
    expect(toolOutcome(call.useTool("send_sms").outcome("sent"))).toBe("sent");
  expect(call.choose("pass").useTool("send_sms").result).toContain("used all 5");
});

test("what a hand-off held back is not passed on when a chat continues on the phone", () => {
  const ctx = contextWithTools([tool("continue-on-phone")], {}, { carryOver: "nothing" });
  const call = new ScriptedCall(ctx, { channel: "chat" }).say("A private matter").answer({});
  call.say("Sales, please").choose("pass").useTool("continue_on_phone", { phone_number: "+14155550132" });
  expect(call.request.payload.transcript).toContain("Sales, please");
  expect(call.request.payload.transcript).not.toContain("private");
});

test.each([
  ["transfer_call", "reserved-name@desk"],
  ["hang up", "bad-format@desk"],
])("a built-in tool cannot be renamed %s", (toolName, problem) =>
  expect(problemsOf(contextWithTools([tool("end", { toolName })]))).toContain(problem),
);
