import { expect, test } from "vitest";
import { fixed, problemsOf, contextOf, ScriptedCall, step } from "../scripted-call.testing.ts";
import { callWithTools, tool, toolNames } from "../tool-call.testing.ts";

const flow = (config) =>
  contextOf(
    [
      step("desk", "agent", { goesStraightOn: true }, { next: "text" }),
      step("text", "send-text", { message: fixed("Hi"), ...config }, { sent: "sent", failed: "failed" }),
      step("sent", "end"),
      step("failed", "end"),
    ],
    { variables: [{ name: "mobile", input: true }] },
  );
const play = (config = {}, setup = {}) => new ScriptedCall(flow(config), setup);
const NUMBERS = { callerNumber: "+14155550101", agentNumber: "+14155550102" };

test("it goes to the caller, from the number that they called", () => {
  const call = play({}, NUMBERS);
  expect(call.request.payload).toEqual({ to: "+14155550101", from: "+14155550102", text: "Hi" });
  expect(call.outcome("sent").step).toBe("sent");
});
test("a refusal and a timeout both fail", () =>
  expect([play().outcome("failed").step, play().wait().step]).toEqual(["failed", "failed"]));
test.each([{ mode: "live" }, { channel: "chat" }, { callerNumber: "anonymous" }])(
  "with no number on %j nothing is sent",
  (setup) => expect(play({}, setup).step).toBe("failed"),
);
test("a number from a variable is tidied and held to the allowed countries; the designer's own is not", () => {
  const to = (mobile) => play({ to: "{{mobile}}" }, { channel: "chat", variables: { mobile } });
  expect(to("(415) 555-0132").request.payload.to).toBe("+14155550132");
  expect(to("+18765550132").step).toBe("failed");
  expect(play({ to: "+44 20 7946 0132" }).request.payload.to).toBe("+442079460132");
});
test("the model can write it, and a live call never sends a placeholder", () => {
  const written = () =>
    new ScriptedCall(
      flow({ message: { mode: "prompt", text: "Sum up" } }),
      { ...NUMBERS, mode: "live" },
      false,
    );
  expect(written().answer({ text: "See you" }).request.payload.text).toBe("See you");
  expect(written().answer({}).step).toBe("failed");
});
test("a message over 1,600 characters and an unusable number are errors", () =>
  expect(problemsOf(flow({ message: fixed("a".repeat(1601)), to: "sales" }))).toEqual([
    "too-long@text",
    "bad-format@text",
  ]));
test("the tool takes no number from the model, and needs one from the designer in a chat", () => {
  const tools = [tool("send-text", { message: fixed("Hi") })];
  expect(callWithTools(tools, NUMBERS).useTool("send_sms", { to: "+14155550199" }).request.payload.to).toBe(
    "+14155550101",
  );
  expect(toolNames(callWithTools(tools, { channel: "chat" }))).not.toContain("send_sms");
});
