import { initializeLogger, voice } from "@livekit/agents";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fixed, step, words } from "../../nodes/scripted-call.testing.ts";
import { orThrow } from "../index.ts";
import { CHOOSE_TOOL } from "../model/agent.ts";
import { deskThen, listening, projectOf, runtimeFor, until } from "../calls.testing.ts";
import { runSession } from "./index.ts";

initializeLogger({ pretty: false, level: "silent" });

/** LiveKit's fake LLM matches on the whole message, and ours end with a note. */
class Model extends voice.testing.FakeLLM {
  lookup(input) {
    if (!input.includes(CHOOSE_TOOL)) return { content: "Let me think about that." };
    if (input.startsWith("Spanish"))
      return { toolCalls: [{ name: "switch_language", args: { language: "es" } }] };
    return {
      toolCalls: [
        { name: CHOOSE_TOOL, args: { condition: { go: "1", no: "2" }[input.slice(0, 2)] ?? "none" } },
      ],
    };
  }
}

const history = (session) =>
  session.history.items.flatMap((item) => (item.type === "message" ? [item.textContent] : []));

async function dialIn(project, { answer, ...options } = {}) {
  const done = [];
  const errors = [];
  const start = vi.spyOn(voice.AgentSession.prototype, "start");
  onTestFinished(() => start.mockRestore());
  const seat = () => ({
    watch(events) {
      this.events = events;
    },
    sendKey: async (digit) => void done.push(digit),
  });
  const [caller, destination] = [seat(), seat()];
  const noted = (name) => async () => void done.push(name);
  const telephony = {
    caller,
    dial: async ({ address, mode }) => (
      done.push(address),
      answer ?? (mode === "cold" ? "answered" : destination)
    ),
    bridge: noted("bridge"),
    drop: noted("drop"),
    hangUp: noted("hangUp"),
  };
  const runtime = await runtimeFor(project, { model: undefined, onError: (error) => errors.push(error) });
  const settings = { llm: new Model(), vad: null, turnHandling: { turnDetection: null } };
  const { call, session } = orThrow(await runSession(telephony, runtime, { session: settings, ...options }));
  onTestFinished(async () => {
    call.hangUp();
    await call.ended;
    expect(errors).toEqual([]);
  });
  await listening(call);
  const sessions = start.mock.contexts;
  async function say(userInput, on = session) {
    const { id } = call.waitingFor;
    on.generateReply({ userInput });
    await until(() => call.waitingFor?.id !== id);
    await listening(call);
  }
  return { call, session, sessions, say, done, caller, destination };
}

const bye = step("bye", "end");

test("a turn goes to the machine, and only the machine's reply is spoken", async () => {
  const { call, session, say, done } = await dialIn(deskThen([bye]));
  await session.run({ userInput: "Hi" }).wait();
  await listening(call);
  await say("go");
  expect((await call.ended).transcript.map(({ text }) => text)).toEqual([
    "Hello.",
    "Hi",
    "Let me think about that.",
    "go",
  ]);
  expect(history(session).slice(0, 3)).toEqual(["Hello.", "Hi", "Let me think about that."]);
  expect(done).toEqual(["hangUp"]);
});

test("keypad keys come in and tones go out, with recording paused around them", async () => {
  const setRecording = vi.fn();
  const project = projectOf([
    step("stop", "stop-recording", {}, { done: "pin" }),
    step(
      "pin",
      "keypad",
      { prompt: fixed("PIN?"), length: "exact", digits: 2, variable: "pin" },
      { complete: "tones" },
    ),
    step("tones", "send-tones", { digits: "{{pin}}#", delaySeconds: 0 }, { otherwise: "bye" }),
    bye,
  ]);
  const { call, caller, done } = await dialIn(project, { setRecording });
  for (const digit of "07") caller.events.key(digit);
  expect((await call.ended).withheld).toEqual(["pin"]);
  expect([done, setRecording.mock.calls[0][0]]).toEqual([["0", "7", "#", "hangUp"], false]);
});

test("a pause fails while LiveKit itself records", async () => {
  const project = projectOf([
    step("stop", "stop-recording", {}, { done: "bye", failed: "sorry" }),
    step("sorry", "say", { line: fixed("Not now.") }, { next: "bye" }),
    bye,
  ]);
  const { call } = await dialIn(project, { record: true });
  expect((await call.ended).transcript[0].text).toBe("Not now.");
});

test("a hand-off and a change of language each change the speech models", async () => {
  const languages = [{ language: "en" }, { language: "es", voice: "lucia" }];
  const speech = vi.fn(() => ({}));
  const { session, say } = await dialIn(
    deskThen([
      step("billing", "agent", { prompt: "Bills.", greeting: fixed("Billing."), voice: "ben", languages }),
    ]),
    { speech },
  );
  await say("go");
  await say("Spanish, please");
  expect(speech.mock.calls.map(([it]) => [it.agent.id, it.voice, it.language])).toEqual([
    ["desk", "", ""],
    ["billing", "ben", "en"],
    ["billing", "lucia", "es"],
  ]);
  expect(session.history.items.findLast(({ type }) => type === "agent_handoff")).toMatchObject({
    oldAgentId: "desk",
    newAgentId: "billing",
  });
  expect(history(session)).toContain("Billing.");
});

test("a session that closes is a hang-up", async () => {
  const { call, session } = await dialIn(deskThen([bye]));
  await session.close();
  expect((await call.ended).ending.reason).toBe("user_hangup");
});

test("silence on an outbound call is not taken for voicemail", async () => {
  const project = deskThen([bye]);
  const asStep = projectOf([
    step("who", "voicemail", { listenSeconds: 5 }, { person: "desk" }),
    ...project.flows[0].steps.slice(1),
  ]);
  const { session } = await dialIn(asStep, { direction: "outbound" });
  expect([history(session), session.amd ?? null]).toEqual([["Hello."], null]);
});

describe("transfers", () => {
  const NUMBER = "+14155550132";
  const destinations = [{ id: "d", name: "Billing", live: NUMBER, test: "+14155550100" }];
  const transfer = (config, links, steps = []) =>
    deskThen([step("t", "transfer", { destination: "d", ...config }, links), ...steps], { destinations });
  const agentic = transfer(
    { mode: "agentic", introduction: fixed("You are both on.") },
    { briefing: "briefer" },
    [
      step(
        "briefer",
        "agent",
        { isTransferAgent: true, greeting: fixed("Can you take a call?") },
        { yes: "bridge", no: "cancel" },
        { conditions: [words("yes"), words("no")] },
      ),
      step("bridge", "bridge", { line: fixed("Connecting.") }),
      step("cancel", "cancel"),
    ],
  );
  async function transferred(project, options) {
    const line = await dialIn(project, options);
    await line.say("go");
    return line;
  }
  const stillWithAgent = { type: "listen", party: "caller", step: "desk" };

  test("cold", async () => {
    const { call, done } = await transferred(transfer({}));
    expect([(await call.ended).ending.reason, done]).toEqual(["call_transfer", [NUMBER, "bridge"]]);
  });
  test("busy leaves the caller with the agent", async () => {
    const { call, done } = await transferred(transfer({}), { answer: "busy" });
    expect([call.waitingFor, done]).toMatchObject([stillWithAgent, [NUMBER, "drop"]]);
  });
  test("warm: only the destination hears the private message", async () => {
    const { call, sessions, done } = await transferred(
      transfer({ mode: "warm", privateMessage: fixed("It is Ana.") }),
    );
    await call.ended;
    expect([sessions.map(history), done]).toEqual([
      [["Hello.", "go"], ["It is Ana."]],
      [NUMBER, "bridge"],
    ]);
  });
  test("agentic: accepted, with a record of its own", async () => {
    const { call, session, sessions, say, done } = await transferred(agentic);
    await say("go ahead", sessions[1]);
    const { briefings, ending } = await call.ended;
    expect([ending.reason, done]).toEqual(["call_transfer", [NUMBER, "bridge"]]);
    expect(briefings).toMatchObject([
      { to: "Billing", agent: "briefer", ending: { reason: "transfer_bridged" } },
    ]);
    expect([history(session), history(sessions[1])]).toEqual([
      ["Hello.", "go", "You are both on."],
      ["Can you take a call?", "go ahead", "Connecting."],
    ]);
  });
  test.each([
    ["declined", ({ say, sessions }) => say("no, sorry", sessions[1])],
    ["hung up on", ({ destination }) => destination.events.hangUp()],
  ])("agentic: %s", async (_how, refuse) => {
    const line = await transferred(agentic);
    await refuse(line);
    await listening(line.call);
    expect([line.call.waitingFor, line.done]).toMatchObject([stillWithAgent, [NUMBER, "drop"]]);
  });
  test("agentic: a caller who hangs up on hold is never bridged", async () => {
    const { call, caller, done } = await transferred(agentic);
    caller.events.hangUp();
    await call.ended;
    expect(done).toEqual([NUMBER, "drop", "hangUp"]);
  });
});
