import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { saveProject } from "../../engine/document/save.ts";
import { fixed, rule, step } from "../../nodes/scripted-call.testing.ts";
import { tool } from "../../nodes/tool-call.testing.ts";
import { checkProject, expressions, loadRuntime, orThrow, readProject } from "../index.ts";
import {
  deskThen,
  listening,
  obedientModel,
  projectOf,
  ringUp,
  runtimeFor,
  until,
} from "../calls.testing.ts";

const folder = mkdtempSync(join(tmpdir(), "callboard-"));
afterAll(() => rmSync(folder, { recursive: true }));
beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date", "performance"] }));
afterEach(() => void vi.useRealTimers());

const bye = step("bye", "end");
const plain = deskThen([bye]);
const silent = { voice: { say() {} } };
const never = () => new Promise(() => {});
const texts = (log) => log.transcript.map(({ text }) => text);
const CALLER = { callerNumber: "+14155550101" };
const texting = deskThen([step("text", "send-text", { message: fixed("Hi") }, { sent: "bye" }), bye]);

describe("loading", () => {
  test("errors, an untested API tool and a newer format are refused, each by name", async () => {
    const broken = projectOf([step("say", "say")]);
    expect((await loadRuntime(broken)).message).toMatch(/cannot take live calls:\n- say: /);
    expect(checkProject(orThrow(await readProject(broken)))[0].severity).toBe("error");
    const library = [
      {
        id: "api",
        kind: "api-tool",
        name: "orders",
        config: { description: "Orders", url: "https://example.com/" },
      },
    ];
    const untested = deskThen([bye], { library }, [tool("use-tool", { item: "api" })]);
    expect((await loadRuntime(untested)).message).toContain("orders has not passed Test");
    expect((await loadRuntime({ ...plain, version: 99 })).message).toContain("newer Callboard");
  });
  test("a file that is missing or cut short, and text given for a path, name the cause", async () => {
    const path = join(folder, "short.json");
    expect((await loadRuntime(path)).message).toBe(`${path}: There is no such file.`);
    writeFileSync(path, saveProject(plain).slice(0, 90));
    expect((await loadRuntime(path)).message).toContain("cut short");
    expect((await loadRuntime(saveProject(plain))).message).toContain("not its text");
  });
  test("the examples load, unless they have an API tool to test first", async () => {
    for (const name of readdirSync("public/examples").filter((file) => file.endsWith(".json"))) {
      const loaded = await loadRuntime(`public/examples/${name}`, {
        database: join(folder, "examples.sqlite"),
      });
      if (loaded.ok) await loaded.value.close();
      else expect(loaded.message).toMatch(/^[^\n]*(\n- .* has not passed Test.*)+$/);
    }
  });
  test("a call with unusable details does not start", async () => {
    const runtime = await runtimeFor(plain);
    expect((await runtime.startCall({ ...silent, channel: "fax" })).message).toContain(
      "channel should be one of phone, chat",
    );
    expect((await runtime.startCall({ ...silent, agent: "Zed" })).message).toContain("The project has: desk");
    expect((await runtime.startCall({})).message).toContain("needs a voice");
  });
  test("the expression language is exported", () =>
    expect(expressions.compile("n + 1")({ n: 2 })).toMatchObject({ value: 3 }));
});

describe("a call", () => {
  test("has its own id, and a log that is filed under the first agent with what was captured", async () => {
    const runtime = await runtimeFor(
      deskThen([
        step(
          "note",
          "update-state",
          { updates: [{ variable: "topic", value: '"bill"' }] },
          { done: "billing" },
        ),
        step("billing", "agent", { prompt: "Bills.", greeting: fixed("Billing here.") }),
      ]),
    );
    const [{ call, turn }, other] = [
      await ringUp(runtime, { callerNumber: "(415) 555-0101" }),
      await ringUp(runtime),
    ];
    await turn("go");
    call.hangUp();
    const log = await call.ended;
    expect(log).toMatchObject({
      ...CALLER,
      callId: call.id,
      agent: "desk",
      agents: ["desk", "billing"],
      extracted: { topic: "bill" },
    });
    expect([texts(log), log.ending.reason]).toEqual([["Hello.", "go", "Billing here."], "user_hangup"]);
    expect(other.call.id).not.toBe(call.id);
  });
  test("reminds a silent caller, hangs up, and leaves no timer behind", async () => {
    const hangUp = vi.fn();
    const { call, said } = await ringUp(await runtimeFor(plain), { phone: { hangUp } });
    await vi.advanceTimersByTimeAsync(9999);
    expect(said).toHaveLength(1);
    await vi.advanceTimersByTimeAsync(10_001);
    expect(await call.ended).toMatchObject({ ending: { reason: "inactivity" }, durationMs: 20_000 });
    expect([said.length, hangUp.mock.calls.length, vi.getTimerCount()]).toEqual([2, 1, 0]);
  });
  test("does not take a long sentence for silence", async () => {
    const { call, said } = await ringUp(await runtimeFor(plain));
    call.setSpeaking(true);
    await vi.advanceTimersByTimeAsync(40_000);
    call.setSpeaking(false);
    await vi.advanceTimersByTimeAsync(2900);
    expect(said).toEqual(["Hello."]);
    await vi.advanceTimersByTimeAsync(200);
    expect(said).toHaveLength(2);
  });
  test("cancels the model and the voice when it is talked over, and logs the words so far", async () => {
    const signals = [];
    const model = {
      complete: (prompt, signal, onText) =>
        prompt.mustUseTool
          ? obedientModel.complete(prompt)
          : (signals.push(signal), onText("Well, the"), never()),
    };
    const voice = { say() {}, stream: (_words, _line, signal) => (signals.push(signal), never()) };
    const { call } = await ringUp(await runtimeFor(plain), { model, voice });
    call.hear("Why?");
    await until(() => signals.length === 2);
    call.hear("go");
    const log = await call.ended;
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
    expect(log.transcript[2]).toMatchObject({ text: "Well, the", interrupted: true });
  });
  test("logs no line that the model had not begun", async () => {
    const model = { complete: (prompt) => (prompt.mustUseTool ? obedientModel.complete(prompt) : never()) };
    const { call } = await ringUp(await runtimeFor(plain), { model });
    call.hear("Why?");
    await until(() => call.waitingFor.type === "speech");
    call.hangUp();
    expect(texts(await call.ended)).toEqual(["Hello.", "Why?"]);
  });
  test("survives hooks that throw, and a hook may feed it", async () => {
    const onError = vi.fn();
    const boom = () => {
      throw new Error("boom");
    };
    const runtime = await runtimeFor(plain, { onError });
    const call = orThrow(
      await runtime.startCall({
        voice: { say: boom, listen: () => call.hear("go") },
        onEntry: boom,
        onLog: boom,
      }),
    );
    expect((await call.ended).ending.reason).toBe("agent_hangup");
    expect(onError).toHaveBeenCalledWith(new Error("boom"), call.id);
  });
});

describe("services", () => {
  test("one with no connector is a plain error, and the agent keeps the call", async () => {
    const { call, turn } = await ringUp(await runtimeFor(texting), CALLER);
    await turn("go");
    expect(call.waitingFor).toMatchObject({ type: "listen", step: "desk" });
    call.hangUp();
    expect((await call.ended).trace).toContainEqual(
      expect.objectContaining({ outcome: "error", label: "Nothing is connected that can do send_text." }),
    );
  });
  test("voicemail, tones and a text reach what is plugged in", async () => {
    vi.useRealTimers();
    const [sendText, sendTones] = [vi.fn(), vi.fn()];
    const project = projectOf([
      step("who", "voicemail", {}, { person: "tones" }),
      step("tones", "send-tones", { digits: "12#", delaySeconds: 0 }, { otherwise: "text" }),
      ...texting.flows[0].steps.slice(2),
    ]);
    const phone = { sendTones, detectVoicemail: async () => "person" };
    const { call } = await ringUp(await runtimeFor(project, { messaging: { sendText } }), {
      ...CALLER,
      direction: "outbound",
      phone,
    });
    expect((await call.ended).ending.reason).toBe("agent_hangup");
    expect(sendTones).toHaveBeenCalledWith("12#", "caller", expect.anything());
    expect(sendText).toHaveBeenCalledWith(
      { to: CALLER.callerNumber, from: null, text: "Hi" },
      expect.anything(),
    );
  });
  test("a chat continues by phone", async () => {
    const continueOnPhone = vi.fn();
    const runtime = await runtimeFor(deskThen([bye], {}, [tool("continue-on-phone")]), {
      messaging: { continueOnPhone },
    });
    await (
      await ringUp(runtime, { channel: "chat" })
    ).turn('use continue_on_phone {"phone_number": "+14155550132"}');
    expect(continueOnPhone.mock.calls[0][0]).toMatchObject({ to: "+14155550132", agent: "desk" });
  });

  const destinations = [{ id: "d", name: "Billing", live: "+14155550132", test: "+14155550100" }];
  async function transfer(overrides) {
    const done = [];
    const noted = (name, result) => async () => (done.push(name), result);
    const phone = {
      dial: noted("dial", "answered"),
      ...Object.fromEntries(["bridge", "drop", "leave", "hangUp"].map((name) => [name, noted(name)])),
      ...overrides,
    };
    const { call } = await ringUp(
      await runtimeFor(deskThen([step("t", "transfer", { destination: "d" })], { destinations })),
      { phone },
    );
    call.hear("go");
    await vi.advanceTimersByTimeAsync(30_001);
    call.hangUp();
    const { extracted } = await call.ended;
    return [...done, extracted.transfer_outcome];
  }
  test("a transfer dials, bridges and leaves", async () =>
    expect(await transfer({})).toEqual(["dial", "bridge", "leave", "connected"]));
  test("ringing out is no answer, and the leg is dropped", async () =>
    expect(await transfer({ dial: never })).toEqual(["drop", "hangUp", "no_answer"]));
  test("a bridge that fails leaves the caller with the agent", async () =>
    expect(await transfer({ bridge: () => Promise.reject(new Error("no")) })).toEqual([
      "dial",
      "drop",
      "hangUp",
      "error",
    ]));
});

describe("while recording is paused", () => {
  const library = [
    {
      id: "s",
      kind: "skill",
      name: "summary",
      config: { description: "Sums up", instructions: "Sum up.", when: "after" },
    },
  ];
  const project = deskThen(
    [
      step("stop", "stop-recording", {}, { done: "card" }),
      step(
        "card",
        "keypad",
        { prompt: fixed("Your card?"), length: "exact", digits: 8, variable: "card" },
        { complete: "resume" },
      ),
      step("resume", "resume-recording", {}, { done: "check" }),
      step("check", "branch", {}, { ok: "repeat" }, { conditions: [rule("ok", 'card != ""')] }),
      step("repeat", "say", { line: fixed("That was {{card}}, for order 555.") }, { next: "bye" }),
      bye,
    ],
    { library },
    [tool("use-tool", { item: "s" })],
  );
  async function pay(options) {
    const seen = [];
    const model = {
      complete: async (prompt) =>
        prompt.mustUseTool ? obedientModel.complete(prompt) : { text: JSON.stringify(prompt) },
    };
    const { call, turn } = await ringUp(await runtimeFor(project, { model, ...options }), {
      phone: { async setRecording() {} },
      onEntry: (entry) => seen.push(entry),
    });
    await turn("go");
    call.hear("My password is swordfish");
    for (const digit of "41119876") call.press(digit);
    return { log: await call.ended, seen };
  }
  test("nothing said or keyed reaches the log, the entries or an after-call skill", async () => {
    const { log, seen } = await pay();
    expect(JSON.stringify([log.trace, log.extracted, log.afterCall, seen])).not.toMatch(
      /swordfish|41119876|"keys"/,
    );
    expect([log.withheld, texts(log).at(-1)]).toEqual([["card"], "That was [hidden digits], for order 555."]);
    expect(log.afterCall).toEqual([{ skill: "summary", result: expect.stringContaining("for order 555") }]);
    expect(seen).toEqual(log.trace);
  });
  test("unless that is asked for", async () =>
    expect((await pay({ keepUnrecorded: true })).log.extracted).toEqual({ card: "41119876" }));
});

describe("saving and resuming", () => {
  test("a timer keeps its deadline", async () => {
    const runtime = await runtimeFor(plain);
    const { call, said } = await ringUp(runtime);
    await vi.advanceTimersByTimeAsync(4000);
    const saved = JSON.stringify(await call.suspend());
    await vi.advanceTimersByTimeAsync(3000);
    const say = vi.fn();
    const resumed = orThrow(runtime.resumeCall(saved, { voice: { say } }));
    await listening(resumed);
    await vi.advanceTimersByTimeAsync(2999);
    expect(say).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect([say.mock.calls.length, said.length, resumed.id]).toEqual([1, 1, call.id]);
  });
  test("another process carries on, and its timers fire", async () => {
    vi.useRealTimers();
    const [project, saved] = ["line.callboard.json", "call.json"].map((name) => join(folder, name));
    writeFileSync(
      project,
      saveProject(deskThen([bye], { settings: { silence: { remindAfterSeconds: 2 } } })),
    );
    const { call, turn } = await ringUp(await runtimeFor(project));
    await turn("Hi");
    writeFileSync(saved, JSON.stringify(await call.suspend()));
    const { stdout } = await promisify(execFile)(process.execPath, [
      "--import",
      "tsx",
      "runtime/session/resume-process.testing.ts",
      project,
      saved,
    ]);
    const log = JSON.parse(stdout);
    expect([log.callId, log.ending.reason, texts(log)]).toEqual([
      call.id,
      "inactivity",
      ["Hello.", "Hi", "I see.", "I see."],
    ]);
  });
  test("a text is sent only after the call is stored, and not again on resuming", async () => {
    let stored;
    let storedWhenSent;
    const sendText = vi.fn(() => ((storedWhenSent = stored), never()));
    const runtime = await runtimeFor(texting, { messaging: { sendText } });
    const { call } = await ringUp(runtime, {
      ...CALLER,
      onSave: async (saved) => void (await until(() => true), (stored = saved)),
    });
    call.hear("go");
    await until(() => storedWhenSent);
    await call.suspend();
    const resumed = orThrow(runtime.resumeCall(storedWhenSent, silent));
    await listening(resumed);
    resumed.hangUp();
    expect(JSON.stringify(await resumed.ended)).toContain("may have been done already");
    expect(sendText).toHaveBeenCalledOnce();
  });
  test("a text is not sent if the call cannot be stored", async () => {
    const sendText = vi.fn();
    const runtime = await runtimeFor(texting, { messaging: { sendText }, onError() {} });
    await (await ringUp(runtime, { ...CALLER, onSave: () => Promise.reject(new Error("full")) })).turn("go");
    expect(sendText).not.toHaveBeenCalled();
  });
  test("a question to the model is asked again", async () => {
    const runtime = await runtimeFor(plain);
    const { call } = await ringUp(runtime, { model: { complete: never } });
    call.hear("go");
    expect((await orThrow(runtime.resumeCall(await call.suspend(), silent)).ended).ending.reason).toBe(
      "agent_hangup",
    );
  });
  test("another version of the project is refused, but moved cards are no new version", async () => {
    const saved = await (await ringUp(await runtimeFor(plain))).call.suspend();
    const resume = async (project, given = saved) => (await runtimeFor(project)).resumeCall(given, silent);
    expect((await resume(texting)).message).toContain("another version of the project");
    await orThrow(
      await resume({ ...plain, layout: { positions: { desk: { x: 5, y: 5 } }, notes: [] } }),
    ).suspend();
    expect((await resume(plain, "{}")).message).toContain("not a saved call");
    expect((await resume(plain, { ...saved, state: {} })).message).toContain(
      "damaged: state.context is missing",
    );
    expect(
      (await resume(plain, { ...saved, state: { ...saved.state, value: "nowhere" } })).message,
    ).toContain("damaged");
  });
});
