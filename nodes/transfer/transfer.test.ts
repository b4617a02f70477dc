import { describe, expect, test } from "vitest";
import { fixed, problemsOf, rule, contextOf, ScriptedCall, step, words } from "../scripted-call.testing.ts";

const billing = {
  id: "billing",
  name: "Billing",
  live: "+14155550132",
  test: "+14155550100",
  extension: "12#",
};
const briefing = [
  step(
    "briefer",
    "agent",
    { isTransferAgent: true, greeting: fixed("{{caller_number}} is waiting.") },
    { yes: "note", no: "cancel" },
    { conditions: [words("yes"), words("no")] },
  ),
  step("note", "update-state", { updates: [{ variable: "topic", value: '"private"' }] }, { done: "bridge" }),
  step("bridge", "bridge", { line: fixed("Connecting you.") }),
  step("cancel", "cancel"),
];

function flow(mount, config = {}, links = {}, more = {}) {
  const asTool = mount === "tool";
  const { steps = briefing, ...rest } = more;
  return contextOf(
    [
      step(
        "desk",
        "agent",
        { greeting: fixed("Hello.") },
        { [asTool ? "to:billing" : "bill"]: "transfer", bye: "end" },
        {
          conditions: asTool ? [words("bye")] : [words("bill"), words("bye")],
          tools: asTool ? [{ id: "t", kind: "transfer-tool", config: { destinations: ["billing"] } }] : [],
        },
      ),
      step(
        "transfer",
        "transfer",
        { destination: "billing", mode: "agentic", announcement: fixed("One moment."), ...config },
        { ...((config.mode ?? "agentic") === "agentic" && { briefing: "briefer" }), ...links },
      ),
      ...steps,
      step("end", "end"),
    ],
    { destinations: [billing], variables: [{ name: "topic", initial: "bill" }], ...rest },
  );
}

describe.each(["step", "tool"])("an agentic warm transfer as a %s", (mount) => {
  const ring = (ctx = flow(mount), setup = {}) => {
    const call = new ScriptedCall(ctx, { callerNumber: "+14155550111", ...setup }).say("My bill is wrong");
    return mount === "tool" ? call.useTool("transfer_call", { destination: "Billing" }) : call.choose("bill");
  };
  const brief = (ctx) => ring(ctx).outcome("answered");

  test("has no problems", () => expect(problemsOf(flow(mount))).toEqual([]));

  test("dials the test number unless the call is live", () => {
    expect(ring().request.payload).toMatchObject({ address: "+14155550100", extension: "12#" });
    expect(ring(undefined, { mode: "live" }).request.payload.address).toBe("+14155550132");
  });

  test("nests the transfer agent's states in the transfer's", () => {
    expect(brief().state.value).toEqual({
      Main: { transfer: { briefing: { Main: { briefer: "listening" } } } },
    });
  });

  test("starts the second leg with the caller's variables and four more", () => {
    expect(brief().variables).toEqual({
      topic: "bill",
      original_transcript: "desk: Hello.\nCaller: My bill is wrong\ndesk: One moment.",
      original_call_id: "simulated-call",
      transfer_destination: "+14155550100",
      caller_number: "+14155550111",
    });
  });

  test("bridges after the transfer agent has finished speaking, and nothing flows back", () => {
    const call = brief().choose("yes");
    expect(call.endings).toEqual(["1:transfer_bridged", "0:call_transfer"]);
    expect(call.spoken.at(-1)).toBe("Connecting you.");
    expect(call.variables).toEqual({ topic: "bill", transfer_outcome: "connected" });
    expect(call.state.value).toBe("call_transfer");
  });

  test("on cancel returns to the agent, who tells the caller and waits before looking at exits", () => {
    const call = brief().choose("no");
    expect(call.endings).toEqual(["1:transfer_cancelled"]);
    expect(call.state.value).toEqual({ Main: { desk: "listening" } });
    expect(call.request).toMatchObject({ type: "listen", party: "caller" });
    expect(call.view.messages.slice(-2)).toMatchObject([
      { role: "note", text: expect.stringContaining("Billing could not take the call") },
      { role: "assistant" },
    ]);
    expect(call.view.messages.some(({ text }) => text?.includes("is waiting"))).toBe(false);
    expect(call.choose("bye").endings.at(-1)).toBe("0:agent_hangup");
  });

  test("counts briefing time from the answer, and cancels when it runs out", () => {
    const call = brief();
    const answeredAt = call.entries("leg")[0].at;
    call.wait().wait().wait();
    expect(call.entries("ended")).toMatchObject([
      { leg: 1, reason: "briefing_timeout", at: answeredAt + 60_000 },
    ]);
    expect(call.variables.transfer_outcome).toBe("declined");
    expect(call.step).toBe("desk");
  });

  test("bridges on timeout only when set to, with a warning", () => {
    const ctx = flow(mount, { onTimeout: "bridge" });
    expect(problemsOf(ctx)).toEqual(["bridge-on-timeout@transfer"]);
    expect(brief(ctx).wait().wait().wait().endings).toEqual(["1:briefing_timeout", "0:call_transfer"]);
  });

  test("never bridges by ringing out, and ignores an answer that comes too late", () => {
    const call = ring(flow(mount, { onTimeout: "bridge" }));
    const { id, deadline } = call.request;
    expect(deadline - call.state.context.now).toBe(30_000);
    call.input({ type: "answer", request: id, answer: { outcome: "answered" }, at: deadline + 1 });
    expect(call.variables.transfer_outcome).toBe("no_answer");
    expect(call.entries("leg")).toEqual([]);
  });

  test("ends both legs when the caller hangs up on hold, even during the bridge's last words", () => {
    const call = brief().say("Yes");
    call.settles = false;
    call.answer({ choice: "yes" }).hangUp("caller");
    expect(call.endings).toEqual(["0:user_hangup", "1:transfer_cancelled"]);
    expect(call.state.context).toMatchObject({ held: null, request: null });
  });

  test("fails when the destination hangs up", () => {
    const call = brief().hangUp("destination");
    expect([call.endings, call.variables.transfer_outcome, call.step]).toEqual([
      ["1:destination_hangup"],
      "declined",
      "desk",
    ]);
  });

  test("does not take what the held caller says as the destination's answer", () => {
    const call = brief();
    const { id } = call.request;
    expect(call.say("Hello?", "caller").request.id).toBe(id);
  });

  test("gives a second attempt its own leg", () => {
    const call = brief().choose("no");
    (mount === "tool" ? call.useTool("transfer_call", { destination: "Billing" }) : call.choose("bill"))
      .outcome("answered")
      .choose("yes");
    expect(call.endings).toEqual(["1:transfer_cancelled", "2:transfer_bridged", "0:call_transfer"]);
  });
});

describe("outcomes", () => {
  const cold = (links, more = {}) =>
    new ScriptedCall(
      flow("step", { mode: "cold" }, links, {
        steps: [step("sorry", "say", { line: fixed("{{transfer_outcome}}") }, { next: "end" })],
        ...more,
      }),
    );

  test("cold connects on answer", () =>
    expect(cold({}).choose("bill").outcome("answered").endings).toEqual(["0:call_transfer"]));

  test.each(["declined", "busy", "no_answer", "voicemail", "invalid", "error"])(
    "%s takes its own link, or else the one for any failure",
    (outcome) => {
      expect(cold({ failed: "sorry" }).choose("bill").outcome(outcome).spoken.at(-1)).toBe(outcome);
      expect(
        cold({ failed: "sorry", [outcome]: "end" })
          .choose("bill")
          .outcome(outcome).path,
      ).not.toContain("sorry");
    },
  );

  test("a failure before any step has waited ends the call with that error", () => {
    const ctx = contextOf([step("transfer", "transfer", { destination: "billing" })], {
      destinations: [billing],
    });
    expect(new ScriptedCall(ctx).outcome("busy").endings).toEqual(["0:dial_busy"]);
  });

  test("talking over the announcement neither loses nor repeats the transfer", () => {
    const call = cold({}).say();
    call.settles = false;
    call.answer({ choice: "bill" }).say("Thanks!");
    call.settles = true;
    expect(call.request.service).toBe("dial");
    expect(call.outcome("busy").request.type).toBe("listen");
    expect(call.entries("outside")).toHaveLength(1);
  });

  test("only silent steps may follow connected", () => {
    const after = (next) => flow("step", { mode: "cold" }, { connected: next.id }, { steps: [next] });
    const silent = after(
      step("log", "update-state", { updates: [{ variable: "topic", value: '"done"' }] }, { done: "end" }),
    );
    const call = new ScriptedCall(silent).choose("bill").outcome("answered");
    expect([problemsOf(silent), call.variables.topic, call.endings]).toEqual([
      [],
      "done",
      ["0:call_transfer"],
    ]);
    const spoken = after(step("bye", "say", { line: fixed("Bye") }, { next: "end" }));
    expect(problemsOf(spoken)).toEqual(["speaks-after-transfer@bye"]);
    expect(new ScriptedCall(spoken).choose("bill").outcome("answered").spoken).not.toContain("Bye");
  });

  test("warm gives the private message on a second leg, then connects", () => {
    const call = new ScriptedCall(
      flow(
        "step",
        {
          mode: "warm",
          privateMessage: fixed("About a {{topic}}."),
          introduction: fixed("You are through."),
        },
        {},
        { steps: [] },
      ),
    );
    call.choose("bill").outcome("answered");
    expect(call.entries("said").slice(-2)).toMatchObject([
      { leg: 1, text: "About a bill." },
      { leg: 0, text: "You are through." },
    ]);
    expect(call.endings).toEqual(["1:transfer_bridged", "0:call_transfer"]);
  });

  test("in chat a transfer to a person fails, and is not offered as a tool", () => {
    expect(
      new ScriptedCall(flow("step"), { channel: "chat" }).choose("bill").variables.transfer_outcome,
    ).toBe("error");
    expect(new ScriptedCall(flow("tool"), { channel: "chat" }).view).toMatchObject({
      tools: [{ name: "set_thinking_hint" }],
      withheld: [{ reason: "Phone only" }],
    });
  });
});

describe("numbers", () => {
  const dialling = (type, allowedNumbers) =>
    contextOf(
      [
        step("desk", "agent", { goesStraightOn: true }, { next: "transfer" }),
        step("transfer", "transfer", { destination: "d" }),
      ],
      {
        destinations: [
          { id: "d", name: "Anyone", type, live: type === "model" ? "The best number" : "{{phone}}" },
        ],
        variables: [{ name: "phone", input: true }],
        settings: { allowedNumbers },
      },
    );

  test("the model can only pick a listed name", () => {
    const call = new ScriptedCall(flow("tool")).useTool("transfer_call", { destination: "+19005550199" });
    expect(call.result).toBe('transfer_call was not run: destination must be one of "Billing".');
    expect(call.path).not.toContain("transfer");
  });

  test("a number from a variable is dialled only if it is allowed", () => {
    const ctx = dialling("variable", ["+14155550132"]);
    expect(problemsOf(ctx)).toEqual(["unlisted-number"]);
    expect(new ScriptedCall(ctx, { variables: { phone: "+1 (415) 555-0132" } }).request.payload.address).toBe(
      "+14155550132",
    );
    expect(new ScriptedCall(ctx, { variables: { phone: "+19005550199" } }).endings).toEqual([
      "0:invalid_destination",
    ]);
  });

  test("a model-made number is dialled only if it is allowed", () => {
    const answer = (number) =>
      new ScriptedCall(dialling("model", ["+14155550132"])).answer({ values: { number } });
    expect(answer("+14155550132").request.service).toBe("dial");
    expect(answer("+19005550199").endings).toEqual(["0:invalid_destination"]);
  });
});

describe("transfer agents", () => {
  const brief = (steps, more = {}) =>
    new ScriptedCall(flow("step", {}, {}, { steps, ...more })).choose("bill").outcome("answered");

  test("one with no steps is offered just bridge and cancel, and is given the transcript", () => {
    const call = brief([
      step(
        "briefer",
        "agent",
        { isTransferAgent: true },
        {},
        {
          tools: [
            { id: "e", kind: "end" },
            { id: "b", kind: "bridge", description: "When they say yes." },
          ],
        },
      ),
    ]);
    expect(call.view.tools.map(({ name }) => name)).toEqual(["bridge_transfer", "cancel_transfer"]);
    expect(call.view.tools[0].description).toBe("When they say yes.");
    expect(call.view.system).toMatch(/on hold[^]*Original call transcript\ndesk: Hello\./);
    expect(call.useTool("bridge_transfer").endings).toEqual(["1:transfer_bridged", "0:call_transfer"]);
  });

  test("a briefing can run a subflow without leaving the transfer", () => {
    const inner = [
      step("in", "start", {}, { next: "ask" }),
      step("ask", "conversation", { opening: "PIN?", leaves: "reply" }, { next: "out" }),
      step("out", "return"),
    ];
    const steps = [
      step("briefer", "agent", { isTransferAgent: true, goesStraightOn: true }, { next: "verify" }),
      step("verify", "subflow", { flow: "f" }, { otherwise: "bridge" }),
      step("bridge", "bridge"),
    ];
    const call = brief(steps, { flows: [{ id: "f", name: "Verify", steps: inner }] });
    expect(call.state.value).toEqual({ Main: { transfer: { briefing: { Verify: { ask: "listening" } } } } });
    expect(call.say().endings).toEqual(["1:transfer_bridged", "0:call_transfer"]);
  });

  test("from-anywhere steps stay on their own leg", () => {
    const anywhere = (text) => ({ anywhere: { type: "words", text } });
    const steps = [
      ...briefing,
      step("machine", "say", { line: fixed("Sorry") }, { next: "cancel" }, anywhere("A machine")),
      step("rude", "end", {}, {}, anywhere("Abuse")),
    ];
    expect(
      new ScriptedCall(flow("step", {}, {}, { steps })).say().request.choices.map(({ id }) => id),
    ).toEqual(["bill", "bye", "anywhere:rude"]);
    const call = brief(steps).say();
    expect(call.request.choices.map(({ id }) => id)).toEqual(["yes", "no", "anywhere:machine"]);
    expect(call.choose("anywhere:machine").endings).toEqual(["1:transfer_cancelled"]);
  });

  test("only one that is marked as such can brief, and it cannot transfer or hand off", () => {
    expect(problemsOf(flow("step", {}, {}, { steps: [step("briefer", "agent")] }))).toContain(
      "not-a-transfer-agent@transfer",
    );
    const steps = [
      step(
        "briefer",
        "agent",
        { isTransferAgent: true },
        { a: "again", b: "desk" },
        { conditions: [words("a"), words("b")] },
      ),
      step("again", "transfer", { destination: "billing" }),
    ];
    expect(problemsOf(flow("step", {}, {}, { steps }))).toEqual(
      expect.arrayContaining(["transfer-in-briefing@again", "transfer-in-briefing@desk"]),
    );
    for (const exit of ["a", "b"])
      expect(brief(steps).choose(exit).request).toMatchObject({ party: "destination", step: "briefer" });
  });

  test("Bridge or Cancel anywhere else is a problem", () => {
    const ctx = contextOf([
      step("pick", "branch", {}, { r: "bridge", otherwise: "cancel" }, { conditions: [rule("r", "true")] }),
      step("bridge", "bridge"),
      step("cancel", "cancel"),
    ]);
    expect(problemsOf(ctx)).toEqual(["outside-briefing@bridge", "outside-briefing@cancel"]);
  });
});

test("a loop in a briefing ends that leg, as promptly each time", () => {
  const steps = [
    step("briefer", "agent", { isTransferAgent: true, goesStraightOn: true }, { next: "spin" }),
    step("spin", "branch", {}, { otherwise: "spin" }),
  ];
  const call = new ScriptedCall(flow("step", {}, { failed: "transfer" }, { steps })).choose("bill");
  for (let attempt = 0; attempt < 5; attempt++) call.outcome("answered");
  expect(call.endings).toEqual([1, 2, 3, 4, 5].map((leg) => `${leg}:endless_loop`));
  expect(call.path.length).toBeLessThan(5 * 140);
});
