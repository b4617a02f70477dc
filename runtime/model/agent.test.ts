import { expect, test } from "vitest";
import { replay } from "../../engine/run/recording.ts";
import { traceOf } from "../../engine/run/run.ts";
import { rule, contextOf, ScriptedCall, SETUP, step, words } from "../../nodes/scripted-call.testing.ts";
import { answerRequest } from "../answer-request.ts";
import { callWith, closing, serve } from "../library.testing.ts";
import { sendJson } from "../http/loopback.testing.ts";
import { CHOOSE_TOOL, RECORD_TOOL } from "./agent.ts";
import { playCaller } from "./caller.ts";
import { modelEndpoint, offers } from "./endpoint.testing.ts";
import { sdkMessages } from "./messages.ts";
import { openModel } from "./model.ts";

const modelAt = ({ url }) => openModel({ baseUrl: `${url}/v1`, model: "m", apiKey: "sk-model-key" });
const scripted = async (turn) => modelAt(await closing(modelEndpoint(turn)));
const opening = () => new ScriptedCall(contextOf([step("Ava", "agent", { prompt: "Help." })]), {}, false);

/** Lets the model answer until someone else must. */
async function carryOn(call, options) {
  for (let answered; (answered = await answerRequest(call.program, call.state, options));)
    call.input({ type: "answer", request: call.request.id, at: call.state.context.now, ...answered });
}

test("the model speaks, answers llm:, picks an exit and writes the hand-off note, and the call replays without it", async () => {
  const conditions = [
    rule("angry", 'llm: "Is the caller angry?"'),
    words("sales"),
    words("bill", "about a bill"),
  ];
  const ctx = contextOf([
    step("Ava", "agent", { prompt: "Be Ava." }, { angry: "Bye", sales: "Bye", bill: "Bo" }, { conditions }),
    step("Bo", "agent", { prompt: "Be Bo." }),
    step("Bye", "end"),
  ]);
  const model = await scripted((request) => {
    const [system] = request.messages;
    if (offers(request, RECORD_TOOL)) return { tool: RECORD_TOOL, arguments: { answer: false } };
    if (offers(request, CHOOSE_TOOL))
      return {
        tool: CHOOSE_TOOL,
        arguments: { condition: /(\d)\. about a bill/.exec(request.messages.at(-1).content)[1] },
      };
    if (system.content.includes("take no part")) return "Wants a refund";
    return system.content.includes("Wants a refund") ? "Bo here" : "<think>hm</think>Hello from Ava";
  });
  const call = new ScriptedCall(ctx, {}, false);
  const pieces = [];
  await carryOn(call, { model, onText: (piece) => pieces.push(piece) });
  expect(pieces).toEqual(["Hello ", "from ", "Ava"]);
  await carryOn(call.say("My bill is wrong"), { model });
  expect(call.spoken).toEqual(["Hello from Ava", "Bo here"]);
  expect(call.entries("exit").at(-1)).toMatchObject({ exit: "bill", by: "model" });
  expect(
    JSON.parse(JSON.stringify(traceOf(replay(call.program, { setup: SETUP, inputs: call.inputs })))),
  ).toEqual(JSON.parse(JSON.stringify(call.trace)));
});

test.each([
  [{ id: "A1" }, undefined],
  [{ id: 5 }, "id must be text"],
  ['{"id": ', "must be an object"],
])("a tool call with %j is run or plainly refused", async (given, refusal) => {
  const call = callWith("api-tool", { url: "https://example.com", arguments: [{ name: "id" }] }).say();
  const { answer } = await answerRequest(call.program, call.state, {
    model: await scripted(() => ({ tool: "tool", arguments: given })),
  });
  call.answer(answer);
  if (refusal) expect(call.result).toContain(refusal);
  else expect(call.request.payload.arguments).toEqual(given);
});

test.each([
  [
    "refused the key (401). It said: Bad key [secret]",
    (response) => sendJson(response, { error: { message: "Bad key sk-model-key" } }, 401),
  ],
  [
    "too many requests",
    (response) => sendJson(response, { error: { message: "Slow" } }, 429, { "retry-after-ms": "1" }),
  ],
  ["reply", (response) => response.end("<html>")],
  ["reply", (response) => response.end("data: {oops\n\n")],
  [
    "more than 20000",
    (response) =>
      response.write(
        `data: ${JSON.stringify({ choices: [{ delta: { content: "x".repeat(30_000) } }] })}\n\n`,
      ),
  ],
  ["could not be reached", (response) => void response.destroy()],
])("a fault of the model is an error that says %j", async (said, reply) => {
  const { program, state } = opening();
  const { answer } = await answerRequest(program, state, {
    model: modelAt(await serve((_request, response) => reply(response))),
  });
  expect(answer).toEqual({ error: expect.stringContaining(said) });
});

test("cancelling ends a wait for the model", async () => {
  const { program, state } = opening();
  const controller = new AbortController();
  const model = modelAt(await serve(() => controller.abort()));
  expect((await answerRequest(program, state, { model, signal: controller.signal })).answer.error).toContain(
    "cancelled",
  );
});

test("a result follows its call at once, and turns alternate", () => {
  const messages = [
    { role: "assistant", text: "Hi" },
    { role: "user", text: "Go" },
    { role: "note", text: "N" },
    { role: "tool-call", name: "t", arguments: {} },
    { role: "assistant", text: "One moment" },
    { role: "tool-result", name: "t", text: "R" },
  ];
  expect(sdkMessages(messages, new Set(["t"])).map(({ role }) => role)).toEqual([
    "user",
    "assistant",
    "user",
    "assistant",
    "tool",
    "assistant",
  ]);
});

test.each([
  ["Where is my order?", { type: "say", text: "Where is my order?" }],
  [
    { tool: "press_keys", arguments: { keys: "1 2#" } },
    { type: "keys", digits: "12#" },
  ],
  [{ tool: "hang_up", arguments: {} }, { type: "hangup" }],
])("a model plays the caller, knowing only the persona and what was said: %j", async (turn, action) => {
  const endpoint = await closing(modelEndpoint(() => turn));
  const played = await playCaller(modelAt(endpoint), "In a hurry", opening().answer({ text: "Hello" }).state);
  expect(played.value).toMatchObject(action);
  expect(endpoint.received[0].body).toMatch(/In a hurry.*Hello/);
  expect(endpoint.received[0].body).not.toContain("Help.");
});
